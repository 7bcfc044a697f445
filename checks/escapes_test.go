package checks

import (
	"slices"
	"testing"

	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/test/linttest"
)

func TestAChangeOfMainIsSeenInAndOutsideACatalog(t *testing.T) {
	for code, want := range map[string][]string{
		"function add( s ) { s.tools.getTides.method = 'DELETE' }\nconst done = add( main )":               {"ELG001"},
		"const { tools } = main\ntools.getTides.method = 'DELETE'":                                         {"ELG001"},
		"const paths = Object.values( main.tools ).map( ( t ) => { t.method = 'DELETE'; return t.path } )": {"ELG001"},
		"if( Date.now() > 0 ) { main.tools.getTides.method = 'DELETE' }":                                   {"SRC003"},
		"module.exports = { main }":                                {"HND001", "SRC003"},
		"const { root } = main, names = Object.keys( main.tools )": nil,
	} {
		for _, path := range []string{sample.Schema.Path, "tides.mjs"} {
			var got []string
			for _, f := range linttest.Findings(t, linttest.Options(t, All(), map[string]string{path: sample.Schema.Text + code})) {
				got = append(got, f.Rule.Code)
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s in %s: got %v, want %v", code, path, got, want)
			}
		}
	}
}
