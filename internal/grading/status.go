package grading

import "slices"

// Status is the state of one node: a member, the About, a skill or the aggregate.
type Status string

// The five node statuses.
const (
	Pending  Status = "pending"
	Blocked  Status = "blocked"
	Graded   Status = "graded"
	Stable   Status = "stable"
	Rejected Status = "rejected"
)

// HasGrade reports whether a node in this state holds a grade from A to F.
func (s Status) HasGrade() bool { return s == Graded || s == Stable }

// RollupStatus is the state of a whole selection or namespace. It is never a node's.
type RollupStatus string

// The five rollup statuses.
const (
	RollupOperational RollupStatus = "operational"
	RollupPartial     RollupStatus = "partial"
	RollupBlocked     RollupStatus = "blocked"
	RollupPending     RollupStatus = "pending"
	RollupRejected    RollupStatus = "rejected"
)

// RollUp sums up the statuses of a selection's nodes.
func RollUp(nodes []Status) RollupStatus {
	switch {
	case slices.Contains(nodes, Rejected):
		return RollupRejected
	case !slices.ContainsFunc(nodes, Status.HasGrade):
		if slices.Contains(nodes, Blocked) {
			return RollupBlocked
		}
		return RollupPending
	case slices.ContainsFunc(nodes, func(s Status) bool { return s != Stable }):
		return RollupPartial
	default:
		return RollupOperational
	}
}

// The reasons that flowvet itself gives for a blocked node.
const (
	ReasonValidationFailed = "validation-failed"
	ReasonNoAbout          = "no-about"
)

// ReasonNotImported explains a pending member that has no folder in the island. FlowMCP's CLI matches this text.
const ReasonNotImported = "selection member, not imported"

// blockedReasons is the specification's closed set.
var blockedReasons = []string{
	ReasonValidationFailed, "fewer-than-three-tests", ReasonTooFewTests, ReasonNoAbout,
	ReasonAPIDown, "all-schemas-unparseable", "not-imported",
}

// Grade is a letter from A to F, or one of the two outcomes that are not letters.
type Grade string

// The grades, best first.
const (
	A             Grade = "A"
	B             Grade = "B"
	C             Grade = "C"
	D             Grade = "D"
	F             Grade = "F"
	GradeRejected Grade = "REJECTED"
	GradeNone     Grade = "n/a"
)

// IsLetter reports whether g is one of A, B, C, D and F.
func (g Grade) IsLetter() bool { return g == A || g == B || g == C || g == D || g == F }

// AtMost lowers a letter to limit. Other grades, and other limits, leave it as it is.
func (g Grade) AtMost(limit Grade) Grade {
	if g.IsLetter() && limit.IsLetter() && g < limit {
		return limit
	}
	return g
}

// Status is the state that a full grading with this grade gives its node.
func (g Grade) Status() Status {
	switch {
	case g == A || g == B:
		return Stable
	case g.IsLetter():
		return Graded
	case g == GradeRejected:
		return Rejected
	default:
		return Pending
	}
}

// Tier says what a grading looked at, which limits its grade.
type Tier string

// Provider-side gradings are autonomous, and selection-side ones group-bound.
const (
	Autonomous Tier = "autonomous"
	GroupBound Tier = "group-bound"
)

// MaxGrade is the best grade that the tier allows.
func (t Tier) MaxGrade() Grade {
	if t == Autonomous {
		return B
	}
	return A
}

// MaxGrade is the best grade that a selection of this size may claim.
func (r Reach) MaxGrade() Grade {
	switch r {
	case NotGradable:
		return GradeNone
	case CappedAtB:
		return B
	default:
		return A
	}
}
