package lint

import (
	"fmt"

	"github.com/flowvet/flowvet/rules"
)

// Omissions describes each field that a team's checks leave out, and without which they stay silent.
func Omissions(checks []*rules.Check) []string {
	var omissions []string
	for _, check := range checks {
		if check.Analyzer == nil {
			continue
		}
		if len(check.Kinds) == 0 {
			omissions = append(omissions, fmt.Sprintf("the check %s has no Kinds, so it runs on no file; list some, such as catalog.Schema", check.Analyzer.Name))
		}
		if len(check.Rules) == 0 {
			omissions = append(omissions, fmt.Sprintf("the check %s has no Rules, so it never runs; list the rules that it reports", check.Analyzer.Name))
		}
	}
	for _, rule := range rules.Of(checks) {
		if rule.Severity == rules.Off && !rule.OptIn {
			omissions = append(omissions, fmt.Sprintf("the rule %s has no Severity, so it is off by default; set one, or set OptIn if that is meant", rule.Code))
		}
	}
	return omissions
}
