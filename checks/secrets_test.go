package checks

import (
	"fmt"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/test/linttest"
)

// Every output, the baseline and the language server are made from findings.
func TestNoFindingRepeatsAToken(t *testing.T) {
	body := strings.Repeat("q7K2m9X4b", 4) // built here, so that no scanner finds a token in this repository
	token := "ghp_" + body
	for padding := 0; padding < 130; padding += 13 { // so that each cut of a long text falls inside the token once
		pad := strings.Repeat("a", padding)
		for _, edit := range [][2]string{
			{"root: 'https://api.tidewatch.example',", "root: 'http://api.tidewatch.example/" + pad + "/" + token + "/',"},
			{"method: 'GET',", "/* " + token + " " + pad + " */ method: 'get', /* " + pad + " " + token + " */"},
			{"port: 'cuxhaven'", "'" + token + "': 1"},
			{"name: 'Tides',", "name: 'Tides' '" + pad + " " + token + "',"},
		} {
			file := sample.Schema.Changed(edit[0], edit[1])
			options := linttest.Options(t, All(), map[string]string{file.Path: file.Text})
			codes := map[string]bool{}
			for _, f := range linttest.Findings(t, options) {
				codes[f.Rule.Code] = true
				if shown := fmt.Sprint(f.Message, f.Excerpt, f.Anchor, f.Related, f.Fixes); strings.Contains(shown, body[:5]) || strings.Contains(shown, body[31:]) {
					t.Errorf("%s shows the token: %s", f.Rule.Code, shown)
				}
			}
			if !codes["SEC901"] || len(codes) < 2 {
				t.Errorf("%s: got %v; want SEC901 and another finding", edit[1], codes)
			}
		}
	}
}
