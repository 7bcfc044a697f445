package rules

// Suppressions holds the rules about suppression comments, which the driver itself reports.
var Suppressions = &Check{Rules: []*Rule{malformedSuppression, unusedSuppression}}

var malformedSuppression = &Rule{
	Code: "SUP001", Name: "malformed-suppression", Severity: Warning,
	Summary: "A suppression comment has no reason, or names no rule that exists.",
	Help:    "Write it as `// flowvet-ignore CODE: reason`.",
	Why:     "The reason is what lets the next maintainer tell a decision from an oversight. Until the comment is fixed it suppresses nothing.",
	Bad:     suppressionExample("// «flowvet-ignore» SRC003\ndescription: [ 'Tide', 'tables.' ].join( ' ' ),"),
	Good:    suppressionExample("// flowvet-ignore SRC003: built from the port list\ndescription: [ 'Tide', 'tables.' ].join( ' ' ),"),
}

var unusedSuppression = &Rule{
	Code: "SUP002", Name: "unused-suppression", Severity: Info,
	Summary: "A suppression comment has nothing to suppress.",
	Help:    "Remove the code from the comment, or move the comment to the line that it is meant for.",
	Why:     "Left in place, it would hide a new fault on that line. A comment for a rule that is turned off is not judged.",
	Bad:     suppressionExample("// flowvet-ignore «SRC003»: built from the port list\ndescription: 'Tide tables.',"),
	Good:    suppressionExample("description: 'Tide tables.',"),
}

func suppressionExample(text string) Example {
	return Example{Path: "providers/tidewatch/tides.mjs", Text: text, Replaces: "…", Base: `const describe = () => 'Tide tables.'
export const main = {
namespace: 'tidewatch', name: 'Tides', version: '4.0.0', root: 'https://api.tidewatch.example',
…
tools: { getTides: { method: 'GET', path: '/tides', description: 'High and low water.', parameters: [] } }
}`}
}
