package cli

import (
	"regexp"
	"strings"
	"testing"
)

func TestReleasedGradesOfFilesWithAByteOrderMarkHold(t *testing.T) {
	p := unpackReleased(t, "6c979d8/marked.txtar")
	expectStable := func(names string, args ...string) {
		t.Helper()
		output := p.flowvet(append([]string{"status"}, args...)...)
		for name := range strings.FieldsSeq(names) {
			if !regexp.MustCompile(name + ` +stable`).MatchString(output) {
				t.Errorf("%s is not stable:\n%s", name, output)
			}
		}
	}
	const ofNamespace = "navwarn.notices tools-aggregate-namespace namespace-skills.read-notices about-namespace"
	expectStable("navwarn.notices about-selection selection-skills-L1.port-call", "coast")
	expectStable(ofNamespace, "providers/navwarn")
	p.flowvet("export", "providers")
	expectStable(ofNamespace, "providers/navwarn", "--grading-data", "none")

	// The newer rubric is asked, on the review and the tests that the release stored.
	p.flowvet("grade", "providers/navwarn", "--evaluator", "evaluator -fault crash -on eligibility")
	p.flowvet("export", "providers")
	expectStable(ofNamespace, "providers/navwarn", "--grading-data", "none")
	p.expectHistoryKept()
}
