package checks

import "github.com/flowvet/flowvet/internal/reuse"

func init() {
	for _, check := range All() {
		if check.Analyzer != nil {
			reuse.MarkBuiltIn(check.Analyzer)
		}
	}
}
