package grading

import (
	"fmt"
	"slices"
	"strings"
)

// Cap is the strictest of the limits on an entry's grade, with the reasons for all of them.
type Cap struct {
	Grade   Grade    `json:"grade"`
	Reasons []string `json:"reasons"`
	Limits  []Limit  `json:"limits,omitempty"` // one for each reason; format 1 has none
}

// Limit is one reason why a grade can be no higher than some letter.
type Limit struct {
	Grade  Grade  `json:"grade"`
	Reason string `json:"reason"`
	Detail string `json:"detail"`
}

func (l Limit) String() string { return fmt.Sprintf("capped at %s: %s", l.Grade, l.Detail) }

// The reasons for a limit, beside the kinds of cascade stop.
const (
	CapBelowHardThreshold  = "below-hard-threshold"
	CapAutonomousTier      = "autonomous-tier"
	CapJudgedAnswers       = "judged-answers"
	CapWeakestPart         = "weakest-part"
	CapKeyQuestionUnscored = "key-question-unscored"
	CapKeyQuestionLow      = "key-question-low"
	CapLowestScore         = "lowest-score"
	CapMostlyUnscored      = "mostly-unscored"
)

// capOf sums up limits. It is nil if there are none.
func capOf(limits []Limit) *Cap {
	if len(limits) == 0 {
		return nil
	}
	strictest := &Cap{Grade: A, Limits: limits}
	for _, limit := range limits {
		strictest.Grade = strictest.Grade.AtMost(limit.Grade)
		strictest.Reasons = append(strictest.Reasons, limit.Reason)
	}
	return strictest
}

// SelectionLimits are those that a selection's shape sets, whatever the scores. A small selection limits
// every Area, and a cascade stop only the aggregate.
func SelectionLimits(area Area, namespaces int, stops []CascadeStop) []Limit {
	var limits []Limit
	if Threshold(namespaces) != Uncapped {
		limits = append(limits, Limit{B, CapBelowHardThreshold, fmt.Sprintf("A needs %d distinct namespaces, and the members have %d", HardThreshold, namespaces)})
	}
	if area == SelectionAggregate {
		for _, stop := range stops {
			limits = append(limits, Limit{B, stop.Kind, stop.Detail})
		}
	}
	return limits
}

// PartGrade is the grade of one part of a whole: a selection's About or skill, or a schema's tool.
type PartGrade struct {
	Name  string // such as "the About"
	Grade Grade
}

// WeakestPartLimit keeps a selection within one letter of its weakest part. Parts without a letter do not count.
func WeakestPartLimit(parts []PartGrade) (limit Limit, found bool) {
	return limitByParts(parts, map[Grade]Grade{C: B, D: C, F: D}, "a whole is at most one letter above its weakest part")
}

// WeakestToolLimit allows no letter more: B is a schema's highest grade, so a tool at C would leave it stable.
func WeakestToolLimit(tools []PartGrade) (limit Limit, found bool) {
	return limitByParts(tools, map[Grade]Grade{C: C, D: D, F: F}, "a schema is no better than its weakest tool")
}

// limitByParts finds the strictest limit, given the best grade that a part of each grade allows the whole.
func limitByParts(parts []PartGrade, allows map[Grade]Grade, rule string) (limit Limit, found bool) {
	for _, part := range parts {
		if grade, lowers := allows[part.Grade]; lowers && (!found || limit.Grade.AtMost(grade) != limit.Grade) {
			detail := fmt.Sprintf("%s has the grade %s, and %s", part.Name, part.Grade, rule)
			limit, found = Limit{grade, CapWeakestPart, detail}, true
		}
	}
	return limit, found
}

// keyQuestions are those that a selection's A cannot do without.
var keyQuestions = []string{QuestionDomainConformance, "Q-selection-aggregate-04"}

// keyToolQuestions ask whether what a tool says about itself is true and of use.
var keyToolQuestions = []string{QuestionOutputFits, "Q-single-test-04", questionDescription, "Q-single-test-10"}

// questionDescription is the one key question of a tool that takes no response to answer.
const questionDescription = "Q-single-test-05"

// DepthUntested is the testDepth of a tool with no working test, such as a write that is never called.
const DepthUntested = "unavailable"

// keyToolLimits keep a tool from being stable if a key question failed or was skipped, however well it does on the others.
func (e *Entry) keyToolLimits() (limits []Limit) {
	const highestFailingScore = 2
	var failed, skipped []string
	for _, g := range e.JudgedAnswers() {
		switch points, counts := g.Score.Points(); {
		case !slices.Contains(keyToolQuestions, g.QuestionID):
		case counts && points <= highestFailingScore:
			failed = append(failed, e.Area.Describe(g.QuestionID))
		case !counts && (e.Record.TestDepth != DepthUntested || g.QuestionID == questionDescription):
			skipped = append(skipped, e.Area.Describe(g.QuestionID))
		}
	}
	if failed != nil {
		limits = append(limits, Limit{C, CapKeyQuestionLow, fmt.Sprintf("the evaluator gave %d or less on %s", highestFailingScore, strings.Join(failed, " and "))})
	}
	if skipped != nil {
		limits = append(limits, Limit{C, CapKeyQuestionUnscored, "the evaluator did not score " + strings.Join(skipped, " or ")})
	}
	return limits
}

// scoreLimits lists the limits that an entry's tier, answers and parts set, whether or not they lower its grade.
func (e *Entry) scoreLimits(parts []PartGrade) []Limit {
	var limits []Limit
	if e.EffectiveTier() == Autonomous {
		limits = append(limits, Limit{B, CapAutonomousTier, "a provider's grading is autonomous, and only a selection's can reach A"})
	}
	var asked, scored float64
	var lowest, unscoredKeys []string
	judged := e.JudgedAnswers()
	for _, g := range judged {
		asked += g.Weight
		points, counts := g.Score.Points()
		switch {
		case counts:
			scored += g.Weight
			if band(points) == F && e.Area.IsSelection() {
				lowest = append(lowest, e.Area.Describe(g.QuestionID))
			}
		case slices.Contains(keyQuestions, g.QuestionID):
			unscoredKeys = append(unscoredKeys, e.Area.Describe(g.QuestionID))
		}
	}
	if alone, err := Aggregate(weighted(judged), GroupBound, ""); err == nil && alone.Grade != "" {
		limits = append(limits, Limit{alone.Grade, CapJudgedAnswers, fmt.Sprintf("the judged answers alone average %s, and answers by code never lift a grade", FormatMean(alone.Score))})
	}
	partLimit := WeakestPartLimit
	if e.Area == ToolsAggregateSchema {
		partLimit = WeakestToolLimit
	}
	if limit, found := partLimit(parts); found {
		limits = append(limits, limit)
	}
	limits = append(limits, e.keyToolLimits()...)
	if unscoredKeys != nil {
		limits = append(limits, Limit{B, CapKeyQuestionUnscored, "the evaluator did not score " + strings.Join(unscoredKeys, " or ")})
	}
	if lowest != nil {
		limits = append(limits, Limit{C, CapLowestScore, "the evaluator gave the lowest score on " + strings.Join(lowest, " and ")})
	}
	const roundingError = 1e-9
	if scored < asked/2-roundingError {
		limits = append(limits, Limit{C, CapMostlyUnscored, fmt.Sprintf("the evaluator scored %.0f%% of the weight that it was asked, which is less than half", 100*scored/asked)})
	}
	return limits
}

// Settle gives an entry that has its answers and its record the grade and status that follow from them.
// It records the fixed limits, and each other one that is below the grade of the mean.
func (e *Entry) Settle(fixed []Limit, parts []PartGrade) error {
	e.Record.Cap = nil
	uncapped, err := e.Compute()
	if err != nil {
		return err
	}
	lowering := slices.DeleteFunc(e.scoreLimits(parts), func(limit Limit) bool { return uncapped.Raw.AtMost(limit.Grade) == uncapped.Raw })
	e.Record.Cap = capOf(slices.Concat(fixed, lowering))
	result, err := e.Compute()
	e.AggregateGrade, e.Grade = result.Grade, result.Grade
	e.NormalizedScore, e.Status = result.Score, result.Grade.Status()
	return err
}

// Limits lists the limits that the entry records.
func (e *Entry) Limits() []Limit {
	if e.Record == nil || e.Record.Cap == nil {
		return nil
	}
	return e.Record.Cap.Limits
}

// HeldDownByOldParts reports whether the entry was capped for a weak part that has a better grade by now.
func (e *Entry) HeldDownByOldParts(parts []PartGrade) bool {
	current, stillWeak := WeakestPartLimit(parts)
	return slices.ContainsFunc(e.Limits(), func(recorded Limit) bool {
		return recorded.Reason == CapWeakestPart && (!stillWeak || current.Grade.AtMost(recorded.Grade) != current.Grade)
	})
}

// JudgedAnswers lists the answers that the evaluator gave.
func (e *Entry) JudgedAnswers() []Grading {
	return slices.DeleteFunc(slices.Clone(e.Gradings), func(g Grading) bool { return g.Determinism != NonDeterministic })
}

// Unscored lists the answers in which the evaluator gave no score.
func (e *Entry) Unscored() []Grading {
	return slices.DeleteFunc(e.JudgedAnswers(), func(g Grading) bool {
		_, counts := g.Score.Points()
		return counts
	})
}
