package lint

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/flowvet/flowvet/internal/lint/config"
	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

// Gate checks single files for a decision. Suppression comments apply. Excludes and baselines do not:
// those only keep a report short, and must not open a gate.
type Gate struct {
	Resolver *catalog.Resolver
	Checks   []*rules.Check
	Wanted   func(*rules.Rule) bool // nil for every rule
	Reporter *Reporter              // optional
}

// Errors lists a file's errors, under the severities of its config.
func (g Gate) Errors(path string) ([]rules.Finding, error) {
	findings, err := g.Configured(path)
	return slices.DeleteFunc(findings, func(f rules.Finding) bool { return f.Severity != rules.Error }), err
}

// Configured lists a file's findings, under the severities of its config.
func (g Gate) Configured(path string) ([]rules.Finding, error) {
	configured := path
	if config.Nearest(g.Resolver, filepath.Dir(path)) == "" {
		configured = paths.Real(path) // behind a link, the config may lie above the target
	}
	c, err := config.Find(g.Resolver, filepath.Dir(configured), rules.Of(g.Checks))
	if err != nil {
		return nil, err
	}
	return g.check(path, c.Settings(c.Variant(configured)))
}

// Findings lists a file's findings, whatever its config says.
func (g Gate) Findings(path string) ([]rules.Finding, error) {
	return g.check(path, &rules.Settings{Severities: map[string]rules.Severity{}})
}

func (g Gate) check(path string, settings *rules.Settings) ([]rules.Finding, error) {
	for _, check := range g.Checks {
		for _, rule := range check.Rules {
			if g.Wanted != nil && !g.Wanted(rule) {
				settings.Severities[rule.Code] = rules.Off
			}
		}
	}
	driver := rules.Driver{Checks: g.Reporter.addTo(g.Checks, filepath.Clean), Settings: func(string) *rules.Settings { return settings }}
	result, err := driver.Run(g.Resolver, &catalog.Found{Files: []catalog.Place{g.Resolver.Locate(path)}})
	if err != nil {
		return nil, err
	}
	return result.Findings, errors.Join(result.Errors...)
}
