package conformance

import (
	"fmt"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/lint/fix"
	"github.com/flowvet/flowvet/internal/test/linttest"
)

// namespaceOf gives n schemas of one namespace, each with a tool of its own.
func namespaceOf(n int, f sample.File) map[string]string {
	files := map[string]string{}
	for i := range n {
		files[fmt.Sprintf("providers/tidewatch/gauge-station-%d.mjs", i)] = f.Changed("getTides", fmt.Sprint("getTides", i)).Text
	}
	return files
}

// BenchmarkFixOfANamespace shows that the time for each file does not grow with their number.
func BenchmarkFixOfANamespace(b *testing.B) {
	for _, n := range []int{100, 400, 1600} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			o := linttest.Options(b, checks.All(), namespaceOf(n, schema.Changed("'GET'", "'get'")))
			found := linttest.Findings(b, o)
			for b.Loop() {
				if changes, err := fix.All(o, found); err != nil || len(changes) != n {
					b.Fatalf("%d files are fixed: %v", len(changes), err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*n), "µs/file")
		})
	}
}

// BenchmarkMisspelledMembers shows the same of the members for which a name is suggested.
func BenchmarkMisspelledMembers(b *testing.B) {
	for _, n := range []int{500, 2000, 8000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			var members []string
			for i := range n {
				members = append(members, fmt.Sprintf(`{ "schemaId": "tidewatch.gauge-statoin-%d" }`, i))
			}
			files := namespaceOf(n, schema)
			files[sample.Definition.Path] = sample.Definition.Changed(`{ "schemaId": "tidewatch.tides" }`, strings.Join(members, ",\n")).Text
			o := linttest.Options(b, checks.All(), files)
			o.Paths[0] += "/" + sample.Definition.Path
			for b.Loop() {
				linttest.Findings(b, o)
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*n), "µs/member")
		})
	}
}
