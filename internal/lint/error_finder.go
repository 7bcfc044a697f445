package lint

import (
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"github.com/flowvet/flowvet/internal/lint/config"
	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

// ErrorFinder returns a function that lists a file's errors under the wanted rules. It reads through
// the caller's resolver, so that checking many files one by one parses each of them once.
//
// The config's severities and the file's suppressions apply. Its excludes and baseline do not: those
// only keep a report short, and must not open a gate.
func ErrorFinder(checks []*rules.Check, r *catalog.Resolver, wanted func(*rules.Rule) bool) func(path string) ([]rules.Finding, error) {
	known := sync.OnceValue(func() []*rules.Rule { return rules.Of(checks) })
	return func(path string) ([]rules.Finding, error) {
		configured := path
		if config.Nearest(r, filepath.Dir(path)) == "" {
			configured = paths.Real(path) // behind a link, the config may lie above the target
		}
		c, err := config.Find(r, filepath.Dir(configured), known())
		if err != nil {
			return nil, err
		}
		settings := c.Settings(c.Variant(configured))
		for _, rule := range known() {
			if !wanted(rule) {
				settings.Severities[rule.Code] = rules.Off
			}
		}
		driver := rules.Driver{Checks: checks, Settings: func(string) *rules.Settings { return settings }}
		result, err := driver.Run(r, &catalog.Found{Files: []catalog.Place{r.Locate(path)}})
		if err != nil {
			return nil, err
		}
		return slices.DeleteFunc(result.Findings, func(f rules.Finding) bool { return f.Severity != rules.Error }), errors.Join(result.Errors...)
	}
}
