package tools_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks/internal/schema/tools"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/rules"
)

func TestNamesThatClashOnceTheyAreCut(t *testing.T) {
	for _, length := range []int{58, 61, 62, 70} {
		files := map[string]string{}
		for _, namespace := range []string{"kilnone", "kilntwo"} {
			files["providers/"+namespace+"/a.mjs"] = "export const main = { namespace: '" + namespace + "', tools: { " + strings.Repeat("a", length) + ": {} } }"
		}
		findings := linttest.Findings(t, linttest.Options(t, []*rules.Check{tools.Names}, files))
		isRepeat := func(f rules.Finding) bool { return f.Rule.Code == "RUN006" }
		if len(findings) != 2 || !slices.ContainsFunc(findings, isRepeat) {
			t.Errorf("a name of %d letters: got %d findings, want one on each side", length, len(findings))
		}
	}
}
