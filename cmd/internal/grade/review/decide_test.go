package review

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

const harbour = `export const main = {
    namespace: 'harbour',
    root: 'https://api.harbour.example',
    tools: {
        getTides: { method: 'GET', path: '/tides', description: 'Tides.' },
        addReading: { method: 'GET', path: '/readings', description: 'A reading.' }
    }
}
`

func prepared(t *testing.T, text string) *Schema {
	t.Helper()
	root := testenv.Write(t, t.TempDir(), map[string]string{
		".git/HEAD": "", ".flowvet.yml": "rules:\n  ELG: off\n", "providers/harbour/tides.mjs": text,
	})
	path := filepath.Join(root, "providers", "harbour", "tides.mjs")
	file := &rules.File{Resolver: catalog.NewResolver(nil)}
	file.Place, file.File = file.Resolver.Parse(path)
	s, err := Prepare(checks.All(), file, "")
	if err != nil || s == nil {
		t.Fatalf("no request for %s: %v", text, err)
	}
	return s
}

func TestASuppressionCommentChangesNoRequest(t *testing.T) {
	plain := prepared(t, harbour)
	for _, edit := range [][2]string{
		{"export", "// flowvet-ignore-file ELG011,ELG101: it only reads\nexport"},
		{"        addReading", "        // flowvet-ignore ELG011: it only reads\n        // flowvet-ignore ELG101: really\n        addReading"},
		{"reading.' }", "reading.' }  // flowvet-ignore ELG011: it only reads"},
		{"addReading", "/* flowvet-ignore ELG011: it only\n reads */ addReading"},
		{"addReading: ", "addReading: /* flowvet-ignore ELG011: it only reads */ "},
		{"\n", "\r\n"},
	} {
		s := prepared(t, strings.ReplaceAll(harbour, edit[0], edit[1]))
		if s.Digest != plain.Digest || built(t, s).Prompt != built(t, plain).Prompt {
			t.Errorf("%q changes the request:\n%s", edit[1], built(t, s).Prompt)
		}
	}
	if !strings.Contains(built(t, plain).Prompt, "ELG011") {
		t.Error("the config took a lead away")
	}
	if s := prepared(t, strings.Replace(harbour, "Tides.", "// flowvet-ignore ELG101: text", 1)); !strings.Contains(built(t, s).Prompt, "ELG101: text") || s.Digest == plain.Digest {
		t.Error("a string was taken for a comment")
	}
}

func TestDecide(t *testing.T) {
	verdict := func(number int, verdict string, tools ...string) []evaluator.Verdict {
		return []evaluator.Verdict{{QuestionID: fmt.Sprintf("Q-eligibility-%02d", number), Verdict: verdict, Reasoning: "Because.", Tools: tools}}
	}
	ignoring := func(codes string) string { return "// flowvet-ignore-file " + codes + "\n" + harbour }
	passes := verdict(1, evaluator.Pass)
	for name, c := range map[string]struct {
		text     string
		verdicts []evaluator.Verdict
		want     string // blocking, and warnings
	}{
		"passed":                {harbour, passes, "[] []"},
		"cannot tell":           {harbour, verdict(1, evaluator.CannotTell), "[] []"},
		"judged":                {harbour, verdict(1, evaluator.Fail, "getTides"), "[ELG101] []"},
		"judged and suppressed": {ignoring("ELG101: reads"), verdict(1, evaluator.Fail, "addReading"), "[] []"},
		"no reason":             {ignoring("ELG101"), verdict(1, evaluator.Fail, "addReading"), "[ELG101] []"},
		"the whole schema":      {harbour, verdict(1, evaluator.Fail), "[ELG101] []"},
		"another tool's comment": {
			strings.Replace(harbour, "        addReading", "        // flowvet-ignore ELG101: reads\n        addReading", 1),
			verdict(1, evaluator.Fail, "getTides", "addReading"), "[ELG101] []",
		},
		"an unknown tool": {harbour, append(verdict(5, evaluator.Fail, "gone"), passes...), "[ELG105] []"},
		"a preference":    {harbour, append(verdict(9, evaluator.Fail), passes...), "[] [ELG109]"},
		"no tools":        {"export const main = { namespace: 'harbour', resources: {} }", verdict(8, evaluator.Fail), "[ELG108] []"},
	} {
		decision, err := prepared(t, c.text).Decide(c.verdicts)
		if err != nil {
			t.Fatal(err)
		}
		var blocking, warnings []string
		for _, f := range decision.Blocking {
			blocking = append(blocking, f.Rule.Code)
			if !strings.HasSuffix(f.Message, "Because.") {
				t.Errorf("%s: %q lacks the reasoning", name, f.Message)
			}
		}
		for _, f := range decision.Warnings {
			warnings = append(warnings, f.Rule.Code)
		}
		if got := fmt.Sprint(blocking, warnings); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func built(t *testing.T, s *Schema) *evaluator.Request {
	t.Helper()
	request, err := s.Build()
	if err != nil {
		t.Fatal(err)
	}
	return request
}
