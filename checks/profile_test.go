package checks

import (
	"testing"

	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/internal/test/testenv"
)

// BenchmarkPublicCatalog runs in this process, so that -cpuprofile shows which rule is slow.
func BenchmarkPublicCatalog(b *testing.B) {
	o := lint.Options{Checks: All(), Paths: []string{testenv.Catalog(b)}}
	b.ReportAllocs()
	for b.Loop() {
		linttest.Findings(b, o)
	}
}
