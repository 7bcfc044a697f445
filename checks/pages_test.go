package checks

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/lint/ruledocs"
	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules"
)

var update = flag.Bool("update", false, "rewrite the rule pages, and the list of the public catalog's findings")

const generated = "<!-- Generated from the rules by `go test ./checks -update`. -->\n\n"

func TestRulePagesAreCurrent(t *testing.T) {
	families := map[string][]*rules.Rule{}
	for _, rule := range rules.Of(All()) {
		name := strings.ToLower(rule.Family()) + ".md"
		families[name] = append(families[name], rule)
	}
	dir := testenv.Repo(t, "docs/rules")
	for name, family := range families {
		want := familyPage(family)
		if *update {
			testenv.Write(t, dir, map[string]string{name: want})
		} else if got, _ := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
			t.Errorf("docs/rules/%s is stale; run go test ./checks -update", name)
		}
	}
	pages, _ := filepath.Glob(filepath.Join(dir, "*.md"))
	for _, page := range pages {
		if name := filepath.Base(page); families[name] == nil && name != "README.md" {
			t.Errorf("docs/rules/%s has no rules", name)
		}
	}
}

func familyPage(family []*rules.Rule) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s# %s rules\n\n| Code | Name | Default | Fault |\n|---|---|---|---|\n", generated, family[0].Family())
	for _, r := range family {
		fmt.Fprintf(&b, "| [%s](#%s) | %s | %s | %s |\n", r.Code, strings.ToLower(r.Code), r.Name, ruledocs.Traits(r), strings.ReplaceAll(r.Summary, "|", `\|`))
	}
	for _, r := range family {
		fmt.Fprintf(&b, "\n## %s\n\n`%s`, %s\n\n%s", r.Code, r.Name, ruledocs.Traits(r), ruledocs.Markdown(r))
	}
	return b.String()
}
