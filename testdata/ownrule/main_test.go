package main

import (
	"testing"

	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/rulestest"
)

func TestTeamTag(t *testing.T) {
	for name, tags := range map[string]string{
		"missing":             "«[» 'tides' ]",
		"present":             "[ 'tides', 'reviewed' ]",
		"known only when run": "[ process.env.TAG ]",
	} {
		t.Run(name, func(t *testing.T) {
			rulestest.Expect(t, []*rules.Check{check}, "TEAM001", rules.Example{
				Path: "providers/tidewatch/tides.mjs",
				Text: "export const main = { tags: " + tags + " }",
			})
		})
	}
}
