// Package linttest runs lint on files that a test gives as text.
package linttest

import (
	"testing"

	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/ruledocs"
	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules"
)

// Options writes files, without their marks, to a new root and returns the options that check it.
func Options(tb testing.TB, checks []*rules.Check, files map[string]string) lint.Options {
	tb.Helper()
	plain := map[string]string{".git/HEAD": ""} // nothing above a repository counts
	for path, text := range files {
		plain[path] = ruledocs.Unmarked(text)
	}
	return lint.Options{Checks: checks, Paths: []string{testenv.Write(tb, tb.TempDir(), plain)}}
}

// Findings runs lint, and fails the test if a check fails.
func Findings(tb testing.TB, o lint.Options) []rules.Finding {
	tb.Helper()
	result, err := lint.Run(o)
	if err != nil {
		tb.Fatal(err)
	}
	if len(result.Errors) > 0 {
		tb.Fatal(result.Errors)
	}
	return result.Findings
}
