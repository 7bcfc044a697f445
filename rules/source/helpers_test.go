package source

import (
	"fmt"
	"strings"
	"testing"
)

func valueOf(t *testing.T, expression string) *Value {
	t.Helper()
	return mainOf(t, "export const main = "+expression)
}

func mainOf(t *testing.T, text string) *Value {
	t.Helper()
	f := Parse(Module, text)
	if f.Broken() {
		t.Fatalf("%s: %v", text, f.Problems)
	}
	return f.Exports.Field("main").Value
}

// canonical is empty for a value that has no hash.
func canonical(v *Value) string {
	text, _ := appendCanonical(nil, v)
	return string(text)
}

func dump(f *File) string {
	var b strings.Builder
	for v := range f.Exports.All() {
		fmt.Fprintln(&b, v.Kind, v.Span, v.Open, v.Bool, v.Num, v.Str, len(v.Items))
		for _, field := range v.Fields {
			fmt.Fprintln(&b, " ", field.Key, field.KeySpan, field.End)
		}
	}
	for _, n := range f.Code.Names {
		fmt.Fprintln(&b, n.Text, n.Span, n.Role, n.Called, n.Member, n.Declaration, n.Value)
	}
	fmt.Fprintln(&b, f.Comments, f.Problems, f.Code.Strings, f.Code.Imports, f.Code.Awaits)
	return b.String()
}
