package request

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/rules"
)

var credentialsInURL = &rules.Rule{
	Code: "RUN040", Name: "credentials-in-url", Severity: rules.Error, Spec: chapter,
	Summary: "A tool's URL has a user name or a password.",
	Help:    "Send them in an `Authorization` header.",
	Why:     "`fetch` throws on every call. For basic authentication, let the key hold the Base64 of `user:password`." + hooks,
	Bad:     withKey.Edit(rootLine, "root: 'https://«{{TIDEWATCH_KEY}}:x»@api.tidewatch.example',"),
	Good:    withKey.Edit(rootLine, rootLine+"\nheaders: { Authorization: 'Basic {{TIDEWATCH_KEY}}' },"),
}

var queryInRoot = &rules.Rule{
	Code: "RUN041", Name: "query-in-root", Severity: rules.Error, Spec: chapter,
	Summary: "`root` has a query, and a tool's path is appended to it.",
	Help:    "Move the query into each tool's path, or into a parameter with a fixed value.",
	Why: "FlowMCP joins the two as text, so the bad example requests `/?format=json/ports/…`. " +
		"A query whose last value is empty or has a slash, as in `?route=/v2`, is taken to be how the server gets its path." + hooks,
	Bad:  sample.Schema.Edit(rootLine, "root: 'https://api.tidewatch.example«?format=json»',"),
	Good: sample.Schema.Edit(pathLine, "path: '/ports/{{port}}/tides?format=json',"),
}

var lostInFragment = &rules.Rule{
	Code: "RUN042", Name: "required-value-in-fragment", Severity: rules.Error, Spec: chapter,
	Summary: "A tool's path or a required value comes after a `#` in its URL.",
	Help:    "Remove the #, or write %23 if the server is to get it.",
	Why:     "A fragment is never sent. FlowMCP appends the query parameters last, so they are in it too." + hooks,
	Bad:     sample.Schema.Edit(pathLine, "path: '/«#/ports/{{port}}/tides»',"),
	Good:    sample.Schema.Show(pathLine),
}

var fragmentInURL = &rules.Rule{
	Code: "RUN043", Name: "fragment-in-url", Severity: rules.Warning, Spec: chapter,
	Summary: "A tool's URL has a `#`.",
	Help:    "Remove the #, or write %23 if the server is to get it.",
	Why:     "What follows it is never sent, and that includes each optional query parameter. Where a required value is lost, this is RUN042." + hooks,
	Bad:     sample.Schema.Edit(pathLine, "path: '/ports/{{port}}/tides?tag=«#spring»',"),
	Good:    sample.Schema.Edit(pathLine, "path: '/ports/{{port}}/tides?tag=%23spring',"),
}

var encodedTwice = &rules.Rule{
	Code: "RUN044", Name: "encoded-twice", Severity: rules.Warning, Spec: chapter,
	Summary: "A query parameter's key or value is percent-encoded already.",
	Help:    "Write the plain text, which FlowMCP encodes.",
	Why: "FlowMCP encodes each `%` again, so the server reads `time%2Cheight` where `time,height` was meant. " +
		"A default, an enum's values and the tests' values count too. A whole URL as a value does not, nor does a `%` that starts no escape." + hooks,
	Bad:  sample.InParameters("{ position: { key: 'fields', value: «'time%2Cheight'», location: 'query' }, z: { primitive: 'string()', options: [ 'optional()' ] } }"),
	Good: sample.InParameters("{ position: { key: 'fields', value: 'time,height', location: 'query' }, z: { primitive: 'string()', options: [ 'optional()' ] } }"),
}

var unescapedInsert = &rules.Rule{
	Code: "RUN045", Name: "unescaped-slot-value", Severity: rules.Warning, Spec: chapter,
	Summary: "A value for a slot has a character that ends its part of the URL.",
	Help:    "Send it as a query parameter, or build the URL in a `preRequest` with `encodeURIComponent`.",
	Why: "FlowMCP does not escape an insert, so `#` cuts the URL off, `?` ends the path, and `&` ends a value in the query. " +
		"This looks at a fixed value, a default, an enum's values and the tests' values. A `/` may be meant, and so may whole pairs such as `&unit=m`." + hooks,
	Bad:  sample.Schema.Edit("port: 'cuxhaven'", "port: «'#12'»"),
	Good: sample.Schema.Edit("port: 'cuxhaven'", "port: '%2312'"),
}
