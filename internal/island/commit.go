package island

import (
	"regexp"

	"github.com/flowvet/flowvet/internal/grading"
)

// results gives the namespace's flowvet object. A stale result stays in it, since its answers may carry over.
func (n *Namespace) results(v View) *Results {
	results := &Results{
		FormatVersion: ResultsVersion, Schemas: map[string]SchemaResults{}, Skills: map[string]*grading.Committed{},
		Description: grading.Commit(n.Description.Stored), About: grading.Commit(n.About.Stored), Aggregate: grading.Commit(n.Aggregate.Stored),
	}
	for _, m := range n.Schemas {
		// Another tool's entry on one of its tools may overrule a schema's own, which must not be committed then.
		if overruled := m.Ref != "" && m.Ref != m.Own.Ref; !overruled && grading.Commit(m.Own.Stored) != nil {
			results.Schemas[m.Unit().Schema] = v.schemaResults(m)
		}
	}
	for _, skill := range n.Skills {
		if result := grading.Commit(skill.Stored); result != nil {
			results.Skills[skill.SkillID] = result
		}
	}
	return results
}

func (s *Selection) results() *Results {
	results := &Results{
		FormatVersion: ResultsVersion, Skills: map[string]*grading.Committed{},
		About: grading.Commit(s.About.Stored), Aggregate: grading.Commit(s.Aggregate.Stored),
	}
	for _, skill := range s.Skills {
		if result := grading.Commit(skill.Stored); result != nil {
			results.Skills[skill.SkillID] = result
		}
	}
	return results
}

func (v View) schemaResults(m MemberState) SchemaResults {
	unit := m.Unit()
	results := SchemaResults{Result: grading.Commit(m.Own.Stored), Tools: map[string]*grading.Committed{}}
	digest := results.Result.Digest
	if results.Result.Status == grading.Blocked {
		results.Result.LastGrading = v.lastGrading(unit, grading.ToolsAggregateSchema, digest)
	}
	for _, tool := range m.Tools {
		if result := v.lastGrading(Unit{unit.Namespace, unit.Schema, tool.Name}, grading.SingleTest, digest); result != nil {
			results.Tools[tool.Name] = result
		}
	}
	if e, found := v.testsFor(m, results.Result); found && e.Decode(&results.Tests) == nil {
		results.Tests.CommittedHead = CommittedHead{File: e.Name, EvidenceHead: e.EvidenceHead}
	}
	if e, found := v.verdictsFor(m, results); found && e.Decode(&results.Eligibility) == nil {
		results.Eligibility.CommittedHead = CommittedHead{File: e.Name, EvidenceHead: e.EvidenceHead}
	}
	return results
}

// lastGrading finds the newest grading of the text with this digest that no veto has followed.
func (v View) lastGrading(unit Unit, area grading.Area, digest string) *grading.Committed {
	for stored := range v.History(unit, area) {
		if entry := stored.Entry; entry != nil && entry.IsVeto() {
			break
		} else if entry.RestsOn(digest) && !entry.Blocked {
			return grading.Commit(stored)
		}
	}
	return nil
}

// testsFor finds the tests that a result rests on. Newer ones that met an outage have changed no result.
func (v View) testsFor(m MemberState, result *grading.Committed) (Evidence, bool) {
	for e := range v.Evidence(m, Pretests) {
		if e.Name == result.Pretest && e.Digest == result.Digest {
			return e, true
		}
	}
	return v.NewestEvidence(m, Pretests, result.Digest)
}

// verdictsFor finds the review that a schema's results rest on. A review has a digest of its own, which only
// `grade` can compute, so this goes by the one that is committed for the same text, and else by the order of the steps.
func (v View) verdictsFor(m MemberState, results SchemaResults) (newest Evidence, found bool) {
	unit, reviewedBy := m.Unit(), results.Result.GradedAt
	if old := v.namespaceProof(unit.Namespace).schema(unit.Schema); old.Eligibility != nil && old.Result.Digest == results.Result.Digest &&
		!results.Result.GradedAt.After(old.Result.GradedAt) {
		return v.NewestEvidence(m, Verdicts, old.Eligibility.Digest)
	}
	if results.Tests != nil && results.Result.Status != grading.Blocked {
		reviewedBy = results.Tests.CheckedAt
	}
	for e := range v.Evidence(m, Verdicts) {
		if !e.CheckedAt.After(reviewedBy) {
			return e, true
		} else if !found {
			newest, found = e, true
		}
	}
	return newest, found
}

var (
	answerOrTest = regexp.MustCompile(`\{\n\s*"(questionId|test)": [^{}]*\}`)
	lineBreak    = regexp.MustCompile(`\n\s*`)
)

// oneLineEach puts each answer and each test on one line, so that a diff shows a score beside its question.
// No string of JSON holds a line break, so this changes only white space.
func oneLineEach(data []byte) []byte {
	return answerOrTest.ReplaceAllFunc(data, func(object []byte) []byte { return lineBreak.ReplaceAll(object, []byte(" ")) })
}
