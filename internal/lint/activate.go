package lint

import (
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/rules"
)

// Activate returns the checks with an analyzer for the one that has none and whose codes start with
// prefix. That is how a command reports what it has found out elsewhere through the driver, so that the
// config and suppression comments apply. A pass may have another path to a file than the caller gave: see [ForFile].
func Activate(checks []*rules.Check, prefix string, requires []*analysis.Analyzer, report func(*analysis.Pass, map[string]*rules.Rule)) []*rules.Check {
	checks = slices.Clone(checks)
	for i, check := range checks {
		if check.Analyzer != nil || len(check.Rules) == 0 || !strings.HasPrefix(check.Rules[0].Code, prefix) {
			continue
		}
		byCode := map[string]*rules.Rule{}
		for _, rule := range check.Rules {
			byCode[rule.Code] = rule
		}
		active := *check
		active.Analyzer = &analysis.Analyzer{
			Name: prefix, Doc: "reports an evaluator's judgment", Requires: requires,
			Run: func(pass *analysis.Pass) (any, error) {
				report(pass, byCode)
				return nil, nil
			},
		}
		checks[i] = &active
	}
	return checks
}

// ForFile gives a map's value for a pass's file, whose path there may lead through a link.
func ForFile[T any](byPath map[string]T, file *rules.File) (value T) {
	if value, ok := byPath[file.Path]; ok {
		return value
	}
	actual := paths.Real(file.Path)
	for path, value := range byPath {
		if filepath.Base(path) == filepath.Base(file.Path) && paths.Real(path) == actual {
			return value
		}
	}
	return value
}
