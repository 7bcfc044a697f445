package schemas

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/rules/source"
)

func TestEverySchemaCompiles(t *testing.T) {
	names, _ := fs.Glob(files, "*"+suffix)
	for _, name := range names {
		if compile(strings.TrimSuffix(name, suffix)) == nil {
			t.Error(name)
		}
	}
}

func TestEachFaultIsOnItsKeyOrValue(t *testing.T) {
	file := source.Parse(source.JSON, `{"rules": {"a/b ~ü%": 1e999}, "overrides": [{"filez": [], "x": 1}], "exclude": [""]}`)
	var got []string
	for _, fault := range Validate("config", file.Document) {
		got = append(got, file.Slice(fault.Span)+" "+fault.Message)
	}
	want := `1e999 rules["a/b ~ü%"] is Infinity; expected "error", "warning", "info" or "off"
{ overrides[0].files is missing
{ overrides[0].rules is missing
"filez" unknown key "filez" in overrides[0]; did you mean "files"?
"x" unknown key "x" in overrides[0]
"" exclude[0] is ""; expected a glob`
	if strings.Join(got, "\n") != want {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}
