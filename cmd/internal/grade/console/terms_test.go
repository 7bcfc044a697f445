package console

import (
	"strings"
	"testing"
)

func TestGlossaryExplainsEachUsedTermOnce(t *testing.T) {
	var out strings.Builder
	glossary := &Glossary{Out: &out}
	for range 2 {
		Line(glossary, "  tides  graded C, blocked, in the aggregate of providers/island")
		glossary.Explain()
	}
	if got := out.String(); strings.Count(got, "not good enough yet") != 1 || strings.Count(got, ":  ") != 1 {
		t.Errorf("want one explanation, of graded:\n%s", got)
	}
}
