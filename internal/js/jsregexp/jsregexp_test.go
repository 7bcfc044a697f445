package jsregexp

import "testing"

type regexpCase struct{ Pattern, Flags string }

var valid = []regexpCase{
	{`^[A-Z]{2}\d+$`, ""}, {`(?<=a)b(?!c)`, ""}, {`(?<year>\d{4})-\k<year>`, "gi"}, {`[\w-.]`, ""}, {`a{,2}}]`, ""}, {`\p{L}+`, "u"}, {`\p{`, ""},
	{`[^]`, ""}, {`[]`, ""}, {`\_\-\8`, ""}, {`(?=a)*`, ""}, {`[\u{1F600}-\u{1F64F}]`, "u"}, {`[😀-🙏]`, "u"}, {`[[a-z]--[aeiou]]`, "v"}, {`a+?`, ""}, {`\k<a>`, ""},
}

var invalid = []regexpCase{
	{`[a-z`, ""}, {`(a`, ""}, {`a)`, ""}, {`*a`, ""}, {`a**`, ""}, {`a++`, ""}, {`^+`, ""}, {`a{3,1}`, ""}, {`[z-a]`, ""}, {`a\`, ""}, {`(?i)a`, ""}, {`(?i:a)`, ""},
	{`(?P<a>b)`, ""}, {`(?>a)`, ""}, {`(?<a>.)|(?<a>.)`, ""}, {`(?<a>.)\k<b>`, ""}, {`(?<=a)*`, ""}, {`[😀-🙏]`, ""}, {`[\w-.]`, "u"}, {`\_`, "u"}, {`\1`, "u"},
	{`a{`, "u"}, {`a`, "gg"}, {`a`, "x"}, {`a`, "uv"}, {`{1}`, ""},
}

func TestCheck(t *testing.T) {
	for _, c := range valid {
		if err := Check(c.Pattern, c.Flags); err != nil {
			t.Errorf("/%s/%s: %v", c.Pattern, c.Flags, err)
		}
	}
	for _, c := range invalid {
		if Check(c.Pattern, c.Flags) == nil {
			t.Errorf("/%s/%s passes", c.Pattern, c.Flags)
		}
	}
}
