package grade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// The kinds of remark, each the code of its rule.
const (
	family   = "JDG"
	Stopped  = "JDG001"
	Capped   = "JDG002"
	LowScore = "JDG003"
	Hint     = "JDG004"
	Unscored = "JDG005"
)

// Remark is what a grading reports beside its grades. Its Message may quote a catalog, an API or an
// evaluator, and has yet to be made safe for a terminal.
type Remark struct {
	Code    string
	Message string
	Path    string // of the file that it concerns
	Part    string // a selection's About or skill, or a schema's tool; "" for the whole
	Field   string // a key, a member's id or a heading there
}

// aboutPart cannot be a skill's id, since it cannot be a folder's name.
const aboutPart = "/about"

// Remarks lists the stops, the caps, the low scores, the unscored questions and the hints.
func (o *Outcome) Remarks() []Remark {
	remarks := o.stops()
	switch {
	case o.Selection == nil:
		remarks = append(remarks, o.providerRemarks()...)
	case !o.Stop.Stopped():
		remarks = slices.Concat(remarks, o.selectionCaps(), remarksOn(o.gradedParts()...))
		if limit := o.Selection.Rollup.Limit; limit != nil {
			remarks = append(remarks, Remark{Code: Capped, Message: "the selection is " + limit.String()})
		}
	}
	return defused(remarks)
}

// defused keeps the messages from passing for progress lines.
func defused(remarks []Remark) []Remark {
	for i := range remarks {
		remarks[i].Message = evaluator.DefuseMarker(remarks[i].Message)
	}
	return remarks
}

func (o *Outcome) stops() []Remark {
	var remarks []Remark
	add := func(at Remark, name string, status any, why string) {
		at.Code, at.Message = Stopped, strings.TrimSuffix(fmt.Sprintf("%s is %s: %s", name, status, why), ": ")
		remarks = append(remarks, at)
	}
	if o.Stop.Reason == GateClosed {
		for _, held := range o.Selection.HeldAtGate() {
			add(Remark{Field: held.ID}, "the member "+source.Quote(held.ID), held.Status+", not stable", held.Why)
		}
	}
	if o.Stop.Stopped() && remarks == nil {
		return []Remark{{Code: Stopped, Field: "members", Message: o.Stop.Detail}}
	}
	for _, step := range o.In(evaluator.Excluded) {
		if o.Selection != nil {
			add(Remark{Part: partKey(step.Part)}, step.Name, step.Status, step.Why())
		}
	}
	for _, s := range o.Schemas {
		if s.Stop.Stopped() {
			add(Remark{Path: s.Path}, s.ID, s.Status, s.Stop.Detail)
		}
	}
	for _, n := range o.Namespaces {
		for _, part := range n.blocked {
			add(Remark{Path: part.Path}, n.PartName(part), part.Status, part.Detail)
		}
	}
	return remarks
}

// selectionCaps lists the caps that a selection's shape sets. Each is said once, however many entries record it.
func (o *Outcome) selectionCaps() []Remark {
	var remarks []Remark
	if namespaces := countNamespaces(o.Selection); grading.Threshold(namespaces) == grading.CappedAtB {
		remarks = append(remarks, Remark{Code: Capped, Field: "members",
			Message: fmt.Sprintf("capped at B: A needs %d distinct namespaces, and the members have %d", grading.HardThreshold, namespaces)})
	}
	for _, stop := range o.Selection.Stops {
		remarks = append(remarks, Remark{Code: Capped, Part: aboutPart, Field: stop.Detail, Message: "capped at B, with domainConformance not scored: " + stop.Detail})
	}
	return remarks
}

// graded is an entry with the place of its remarks.
type graded struct {
	*grading.Entry
	name, path, part string
	// hintAt gives the part and the field that a hint's target names. If it is nil, the hints are left out.
	hintAt func(target string) (part, field string)
}

// gradedParts lists a selection's entries, of this run or an earlier one.
func (o *Outcome) gradedParts() []graded {
	var parts []graded
	for _, step := range o.Steps {
		if entry := step.Entry(); entry != nil {
			hintAt := func(target string) (string, string) { return o.partNamed(target, step), target }
			parts = append(parts, graded{Entry: entry, name: step.Name, part: partKey(step.Part), hintAt: hintAt})
		}
	}
	return parts
}

func (o *Outcome) providerRemarks() []Remark {
	var remarks []Remark
	lastKey := func(target string) string { return target[strings.LastIndex(target, ".")+1:] }
	for _, s := range o.Schemas {
		for _, entry := range s.Entries() {
			g := graded{Entry: entry.Entry, name: s.ID, path: s.Path, part: entry.Record.Tool}
			if entry.Area == grading.SingleTest {
				g.name = "the tool " + g.part + " of " + s.ID
			} else { // the schema's entry has its tools' hints too
				g.hintAt = func(target string) (string, string) { return s.toolNamedIn(target), lastKey(target) }
			}
			remarks = append(remarks, remarksOn(g)...)
		}
	}
	hintAt := func(target string) (string, string) { return "", lastKey(target) }
	for _, n := range o.Namespaces {
		for _, part := range n.Parts() {
			if entry := part.Stored.Entry; part.Status.HasGrade() && entry.Record != nil {
				remarks = append(remarks, remarksOn(graded{Entry: entry, name: n.PartName(part), path: cmp.Or(part.Path, n.schemas[0].Path), hintAt: hintAt})...)
			}
		}
	}
	return remarks
}

// remarksOn lists what each entry's scores call for, and then all their hints from high priority to low.
func remarksOn(entries ...graded) []Remark {
	var remarks []Remark
	for _, g := range entries {
		remarks = append(remarks, g.scoreRemarks()...)
	}
	return append(remarks, hintRemarks(entries)...)
}

// hintRemarks merges the hints that say the same thing. Each of their places gets the same message.
func hintRemarks(entries []graded) []Remark {
	type given struct {
		grading.Hint
		by graded
	}
	var hints []given
	for _, g := range entries {
		for _, hint := range g.Record.ImprovementHints {
			if g.hintAt != nil {
				hints = append(hints, given{hint, g})
			}
		}
	}
	hintOf := func(h given) grading.Hint { return h.Hint }
	var remarks []Remark
	for _, group := range grading.GroupHints(hints, hintOf) {
		var names []string
		for _, h := range group {
			if !slices.Contains(names, h.by.name) {
				names = append(names, h.by.name)
			}
		}
		hint := grading.JoinHints(group, hintOf)
		message := fmt.Sprintf("%s priority, %s, %s: %s", hint.Priority, strings.Join(names, " and "), evaluator.OneLine(hint.TargetField), evaluator.OneLine(hint.Suggestion))
		for _, h := range group {
			part, field := h.by.hintAt(h.TargetField)
			if remark := (Remark{Code: Hint, Message: message, Path: h.by.path, Part: part, Field: field}); !slices.Contains(remarks, remark) {
				remarks = append(remarks, remark)
			}
		}
	}
	return remarks
}

func (g graded) scoreRemarks() []Remark {
	var remarks []Remark
	add := func(code, field, format string, args ...any) {
		remarks = append(remarks, Remark{Code: code, Message: g.name + " " + fmt.Sprintf(format, args...), Path: g.path, Part: g.part, Field: field})
	}
	for _, limit := range g.Limits() {
		ofShape := slices.Contains([]string{grading.CapBelowHardThreshold, grading.StopNoAbout, grading.StopInvalidAbout}, limit.Reason)
		if !ofShape && limit.Grade != g.Tier.MaxGrade() { // the summary says once that no provider gets more
			add(Capped, "", "is %s", limit)
		}
	}
	for _, answer := range g.Gradings {
		question, _ := g.Area.Question(answer.QuestionID)
		what, why := g.Area.Describe(answer.QuestionID), evaluator.OneLine(answer.Reasoning)
		_, scored := answer.Score.Points()
		switch byEvaluator := answer.Determinism == grading.NonDeterministic; {
		case !byEvaluator && g.Area.IsSelection(): // selectionCaps says what code has found
		case answer.Score.IsLow():
			add(LowScore, question.Field, "scores %s on %s: %s", answer.Score, what, why)
		case !scored && byEvaluator:
			add(Unscored, question.Field, "has no score on %s, as the evaluator answered %q: %s", what, answer.Score, why)
		case answer.NAReason == grading.NABlockedByPrecondition:
			add(Unscored, question.Field, "has no score on %s: %s", what, why)
		}
	}
	return remarks
}

// partNamed follows a hint of the aggregate that points at the About or at a skill.
func (o *Outcome) partNamed(target string, from *Step) string {
	if from.Area != grading.SelectionAggregate {
		return partKey(from.Part)
	}
	words := wordsOf(target)
	if len(words) > 0 && strings.EqualFold(words[0], "about") {
		return aboutPart
	}
	for _, step := range o.Steps {
		if step.SkillID != "" && (target == step.SkillID || len(words) > 1 && words[0] == "skills" && words[1] == step.SkillID) {
			return step.SkillID
		}
	}
	return ""
}

// partKey is what [Remark.Part] holds for a part of a selection.
func partKey(part island.Part) string {
	if part.Area == grading.AboutSelection {
		return aboutPart
	}
	return part.SkillID
}

// wordsOf splits a target such as "members[2].schemaId".
func wordsOf(target string) []string {
	return strings.FieldsFunc(target, func(r rune) bool { return strings.ContainsRune(" .,:/#[]`'\"", r) })
}

func describeFindings(findings []rules.Finding) string {
	described := make([]string, len(findings))
	for i, f := range findings {
		described[i] = fmt.Sprintf("%s at line %d, %s", f.Rule.Code, f.Start.Line, f.Message)
	}
	return listOf(described)
}

// listOf keeps a list short enough for one line of output.
func listOf(items []string) string {
	const shown = 2
	if len(items) > shown {
		return fmt.Sprintf("%s; and %d more", strings.Join(items[:shown], "; "), len(items)-shown)
	}
	return strings.Join(items, "; ")
}
