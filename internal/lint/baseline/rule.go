package baseline

import "github.com/flowvet/flowvet/rules"

// Check lists the baseline's rule among the others. No analyzer reports it.
var Check = &rules.Check{Rules: []*rules.Rule{Stale}}

// Stale is reported in the baseline, on an entry that no finding claims.
var Stale = &rules.Rule{
	Code: "SUP003", Name: "stale-baseline-entry", Severity: rules.Info,
	Summary: "A baseline entry matches no finding.",
	Help:    "Run `flowvet check --write-baseline FILE` again, or delete the entry.",
	Why:     "The problem was fixed, and the entry would hide it if it came back. Entries for files or rules that a run left out are not checked.",
	Bad:     example(`«{"file":"providers/tidewatch/gone.mjs","code":"SRC001","anchor":"","text":"}","count":1}»`),
	Good:    example(""),
}

func example(entry string) rules.Example {
	return rules.Example{
		Path: "flowvet-baseline.json", Text: `{"flowvetBaseline": 1, "findings": [` + entry + `]}`,
		With: map[string]string{".flowvet.yml": "baseline: flowvet-baseline.json\n"},
	}
}
