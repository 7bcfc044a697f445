package grading

import (
	"cmp"
	"fmt"
)

// Skill is the node of one of a selection's skills.
type Skill struct {
	ID string `json:"-"`
	Node
	Level string `json:"level,omitzero"`
}

// Nodes is the state of each part of a selection.
type Nodes struct {
	Members   []MemberNode
	About     Node
	Skills    []Skill
	Aggregate Node
}

// Summary counts what an index holds.
type Summary struct {
	Members       int    `json:"members"`
	MembersStable int    `json:"membersStable"`
	Namespaces    int    `json:"namespaces"`
	About         Status `json:"about"`
	Skills        int    `json:"skills"`
}

// Blocker is one thing that stands in the way of a grade.
type Blocker struct {
	Node   string `json:"node"`
	Reason string `json:"reason"`
	Detail string `json:"message,omitzero"`
}

// Reasons that only a blocker has, beside those of nodes and cascade stops.
const (
	BlockerBelowSoftThreshold = "below-soft-threshold"
	BlockerGateClosed         = "gate-closed"
)

// NodeDomainConformance is the node of a blocker that is a cascade stop.
const NodeDomainConformance = "selectionAggregate.domainConformance"

// Rollup is the live part of a selection's index.
type Rollup struct {
	Nodes
	Status   RollupStatus
	Grade    Grade
	Limit    *Limit // why Grade is below the aggregate's, if it is
	Summary  Summary
	Blockers []Blocker
}

// NewRollup sums up a selection. lock may be nil. No node claims more than the
// namespaces allow, today's or the lock's, whatever its entry says.
func NewRollup(nodes Nodes, lock *Lock, stops []CascadeStop) Rollup {
	r := Rollup{Summary: Summary{Members: len(nodes.Members), Skills: len(nodes.Skills)}}
	var ids []string
	var statuses []Status
	note := func(name string, node Node) {
		statuses = append(statuses, node.Status)
		if node.Status == Blocked || node.Status == Rejected || node.Reason == ReasonNotImported {
			r.Blockers = append(r.Blockers, Blocker{Node: name, Reason: node.Reason, Detail: node.Detail})
		}
	}
	for _, m := range nodes.Members {
		ids = append(ids, m.ID)
		note("members."+m.ID, m.Node)
		if m.Status == Stable {
			r.Summary.MembersStable++
		}
	}
	r.Summary.Namespaces = CountNamespaces(ids)
	counted := r.Summary.Namespaces
	if lock != nil {
		counted = min(counted, lock.Namespaces())
	}
	reach := Threshold(counted)

	r.Members = nodes.Members
	r.About = nodes.About.within(reach)
	note("about", r.About)
	for _, skill := range nodes.Skills {
		skill.Node = skill.within(reach)
		r.Skills = append(r.Skills, skill)
		note("skills."+skill.ID, skill.Node)
	}
	r.Aggregate = nodes.Aggregate.within(reach)
	note("selectionAggregate", r.Aggregate)

	r.Blockers = append(r.Blockers, cascadeBlockers(counted, lock, stops)...)
	r.Status, r.Grade, r.Summary.About = RollUp(statuses), cmp.Or(r.Aggregate.Grade, GradeNone), r.About.Status
	// The aggregate's entry may be older than a part's, or from a tool or a rubric without this cap.
	limit, weak := WeakestPartLimit(r.PartGrades())
	if r.Status == RollupRejected && r.Grade.IsLetter() {
		r.Grade = GradeNone
	} else if weak && r.Grade.AtMost(limit.Grade) != r.Grade {
		r.Grade, r.Limit = limit.Grade, &limit
	}
	return r
}

// PartGrades lists the grades of the About and the skills.
func (n Nodes) PartGrades() []PartGrade {
	parts := []PartGrade{{PartName(""), n.About.Grade}}
	for _, skill := range n.Skills {
		parts = append(parts, PartGrade{PartName(skill.ID), skill.Grade})
	}
	return parts
}

// PartName names a selection's skill, or with no id its About, in a message.
func PartName(skillID string) string {
	if skillID == "" {
		return "the About"
	}
	return "the skill " + skillID
}

func (n Node) within(reach Reach) Node {
	if reach == NotGradable && n.Status.HasGrade() {
		return Node{Status: Pending, Reason: fmt.Sprintf("under %d namespaces, no grade counts", SoftThreshold)}
	}
	n.Grade = n.Grade.AtMost(reach.MaxGrade())
	return n
}

func cascadeBlockers(namespaces int, lock *Lock, stops []CascadeStop) []Blocker {
	var blockers []Blocker
	if lock != nil && !lock.GateOpen() {
		blockers = append(blockers, Blocker{Node: "lockSnapshot", Reason: BlockerGateClosed,
			Detail: fmt.Sprintf("%d of %d frozen members are stable", len(lock.Members)-len(lock.Blocking()), len(lock.Members))})
	}
	if Threshold(namespaces) == NotGradable {
		blockers = append(blockers, Blocker{Node: "selectionAggregate", Reason: BlockerBelowSoftThreshold,
			Detail: fmt.Sprintf("grading needs %d distinct namespaces, and the members have %d", SoftThreshold, namespaces)})
	}
	for _, stop := range stops {
		blockers = append(blockers, Blocker{Node: NodeDomainConformance, Reason: stop.Kind, Detail: stop.Detail})
	}
	return blockers
}

// HighestReachable is the best grade that a selection can get as it stands.
func HighestReachable(namespaces int, stops []CascadeStop) Grade {
	best := Threshold(namespaces).MaxGrade()
	for _, limit := range SelectionLimits(SelectionAggregate, namespaces, stops) {
		best = best.AtMost(limit.Grade)
	}
	return best
}
