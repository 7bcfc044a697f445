package conformance

import (
	"fmt"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/rulestest"
)

// BenchmarkManyFaults shows that the time for each fault does not grow with their number.
func BenchmarkManyFaults(b *testing.B) {
	const parameter = "{ position: { key: 'k#', value: '{{USER_PARAM}}', location: 'insert' }, z: { primitive: 'enum()', options: [ 'values(a)' ] } },"
	type many func(string) string
	for name, example := range map[string]func(many) rules.Example{
		"keys": func(each many) rules.Example { return sample.InMain(each("k#: 1,")) },
		"tools": func(each many) rules.Example {
			return schema.Beside(forecast).Edit("tools: {", "tools: {"+each("t#: {},"))
		},
		"parameters": func(each many) rules.Example {
			return schema.Changed("tests: [", "tests: ["+each("{ x#: 1 },")).Changed("/tides", each("/{k#}")).Edit("parameters: [", "parameters: ["+each(parameter))
		},
		"unfilled": func(each many) rules.Example {
			return schema.Changed("tests: [", "tests: ["+each("{ K#: 1 },")).Changed("/tides", each("/:k#")).Edit("parameters: [", "parameters: ["+each(strings.Replace(parameter, "USER_PARAM", "K#", 1)))
		},
		"slots": func(each many) rules.Example { return schema.Edit("/tides", each("/{{k#}}/{{SERVER_PARAM:K#}}")) },
		"enum": func(each many) rules.Example {
			return schema.Changed("string()", "enum("+each("v#,")+"a)").Edit(firstTest, each("{ port: 'x#' },"))
		},
		"code":         func(each many) rules.Example { return sample.InHook(each("globalThis.process; require( 'fs' );")) },
		"handlers":     func(each many) rules.Example { return withHandlers(schema, each("h#: {},")).Show("main") },
		"placeholders": func(each many) rules.Example { return skill.Edit("Call", each("{{tool:t#}}{{skill:s#}}{{input:i#}}")) },
	} {
		for _, n := range []int{5_000, 50_000} {
			b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) {
				o := linttest.Options(b, checks.All(), rulestest.Files(b, example(func(text string) string {
					var all strings.Builder
					for i := range n {
						all.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(i)))
					}
					return all.String()
				})))
				count := 0
				for b.Loop() {
					count = len(findings(b, o))
				}
				b.ReportMetric(float64(count), "findings")
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/finding")
			})
		}
	}
}

// BenchmarkPublicCatalog shows what these rules add to reading and parsing the files.
func BenchmarkPublicCatalog(b *testing.B) {
	o := lint.Options{Checks: checks.All(), Paths: []string{testenv.Catalog(b)}}
	b.Run("rules", func(b *testing.B) {
		for b.Loop() {
			findings(b, o)
		}
	})
	b.Run("parsing", func(b *testing.B) {
		o.Select = []string{"SRC"}
		for b.Loop() {
			findings(b, o)
		}
	})
}
