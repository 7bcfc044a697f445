package review

import (
	"errors"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

// fileSet runs one family of rules on given texts, with no config.
type fileSet struct {
	checks   []*rules.Check
	texts    map[string]string
	resolver *catalog.Resolver
	settings *rules.Settings
}

func newFileSet(checks []*rules.Check, texts map[string]string, codePrefix string) *fileSet {
	settings := &rules.Settings{Severities: map[string]rules.Severity{}}
	for _, rule := range rules.Of(checks) {
		if !strings.HasPrefix(rule.Code, codePrefix) {
			settings.Severities[rule.Code] = rules.Off
		}
	}
	return &fileSet{checks: checks, texts: texts, resolver: catalog.NewResolver(texts), settings: settings}
}

// run checks some of the files, with judge as the analyzer of the judged rules.
func (f *fileSet) run(paths []string, judge func(*analysis.Pass, map[string]*rules.Rule)) ([]rules.Finding, error) {
	found := &catalog.Found{}
	for _, path := range paths {
		found.Files = append(found.Files, f.resolver.Locate(path))
	}
	driver := rules.Driver{
		Checks:   lint.Activate(f.checks, judgedCodes, requires, judge),
		Settings: func(string) *rules.Settings { return f.settings },
	}
	result, err := driver.Run(f.resolver, found)
	if err != nil {
		return nil, err
	}
	return result.Findings, errors.Join(result.Errors...)
}
