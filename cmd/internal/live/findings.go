package live

import (
	"fmt"
	"slices"

	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// The rules on live tests.
const (
	family           = "LIV"
	failingTest      = "LIV001"
	tooFewWorking    = "LIV002"
	oversizeResponse = "LIV003"
)

// Findings reports the trials through the driver, so that the config, suppression comments and the
// baseline apply as to any rule. Files that do not parse, and so were not tested, are reported too.
func Findings(o lint.Options, trials []*Trial) (*lint.Result, error) {
	byPath := map[string]*Trial{}
	// A long run leaves time for edits, and a result belongs to the text that was run.
	o.Overlay = map[string]string{}
	for _, trial := range trials {
		byPath[trial.Schema.Path] = trial
		o.Overlay[trial.Schema.Path] = trial.Schema.Text
	}
	if len(o.Select) == 0 {
		o.Select = []string{family, "SRC001", "SRC004"}
	}
	o.Reporter = &lint.Reporter{Codes: []string{failingTest, tooFewWorking, apiOutage, notTested, oversizeResponse}, Report: func(pass *lint.Pass) {
		if trial := byPath[pass.GivenPath]; trial != nil {
			trial.report(pass)
		} else if pass.Kind == catalog.Definition && slices.Contains(o.Paths, pass.GivenPath) {
			reportMissingMembers(pass)
		}
	}}
	o.Reporter.Codes = append(o.Reporter.Codes, responseRules...)
	return lint.Run(o)
}

func (t *Trial) report(pass *lint.Pass) {
	t.reportOmissions(pass)
	if t.Evidence == nil {
		return
	}
	for _, tool := range t.Schema.Tools {
		evidence := t.Evidence.Tools[tool.Name]
		if evidence == nil || evidence.LeftOut != "" {
			continue
		}
		name := source.Quote(tool.Name)
		for i, test := range evidence.Tests {
			at := tool.Tests[i].at
			if !test.Working && test.Rule == "" && (!test.Unanswered() || !evidence.Outage()) {
				pass.Reportf(failingTest, at, "test %d of %s fails: %s", test.Test, name, t.Evidence.describeFailure(tool.Name, test))
			}
			if size := describeOversize(test.ResponseBytes); size != "" {
				pass.Reportf(oversizeResponse, at, "test %d of %s returns %s", test.Test, name, size)
			}
		}
		t.Evidence.reportResponses(pass, tool)
		if evidence.Outage() {
			t.Evidence.reportOutage(pass, tool)
		} else if !evidence.MeetsBar() {
			pass.Reportf(tooFewWorking, tool.at, "tool %s has %s; expected at least %d%s",
				name, report.Count(evidence.Working, "working test"), evidence.Bar, explainShortfall(tool))
		}
	}
}

func describeOversize(size int64) string {
	mebibytes := float64(size) / (1 << 20)
	switch {
	case size > extremeResponse:
		return fmt.Sprintf("%.1f MiB; expected at most 1 MiB, and over 10 MiB lowers the tool's grade", mebibytes)
	case size > largeResponse:
		return fmt.Sprintf("%.1f MiB; expected at most 1 MiB", mebibytes)
	}
	return ""
}

func explainShortfall(tool Tool) string {
	if len(tool.Tests) < tool.Bar {
		return ", and its tests have " + report.Count(len(tool.Tests), "distinct input")
	}
	return ""
}
