// Package eligibility finds endpoints that may not be part of a gradable schema: the static ELG
// rules. An error needs structural proof or the author's own admission; all else is a suspicion.
package eligibility

import (
	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Check reports ELG001 to ELG020.
var Check = &rules.Check{
	Analyzer: &analysis.Analyzer{
		Name: "eligibility", Doc: "finds endpoints that are not eligible",
		Requires: []*analysis.Analyzer{rules.Input, view.Analyzer}, Run: run,
	},
	Rules: []*rules.Rule{
		provenWrite, provenOAuth, provenMixed, provenUndocumented, foreignKey,
		suspectedWrite, suspectedOAuth, suspectedMixed, suspectedAdmin, suspectedUndocumented, suspectedPaid, mismatchedKey,
		justifiedWrite,
	},
	Kinds: []catalog.Kind{catalog.Schema},
}

type checker struct {
	*rules.File
	*view.Schema
	pass      *analysis.Pass
	endpoints []*endpoint
	keys      []*source.Value // the declared server parameters that are credentials
	steps     int
	summaries map[source.Span]*codeSummary
}

// signal is a piece of evidence, and the rule that it is strong enough for.
type signal struct {
	rule    *rules.Rule
	at      source.Span
	message string
}

func run(pass *analysis.Pass) (any, error) {
	c := &checker{File: rules.FileOf(pass), Schema: view.Of(pass), pass: pass, summaries: map[source.Span]*codeSummary{}}
	if !c.Main.Is(source.Object) {
		return nil, nil
	}
	c.readEndpoints()
	about := newProse(c.File.File, c.Main.Get("description"))
	c.report(c.oauthOfSchema(about))
	c.report(c.undocumentedSchema(about))
	c.report(paidOnly(about))
	for _, e := range c.endpoints {
		c.report(weighJustification(e, c.signOfWrite(e)))
		c.report(c.oauthOf(e))
		c.report(c.administration(e))
		c.report(saysUndocumented(e.prose))
		c.report(paidOnly(e.prose))
	}
	c.mixedAccess()
	c.keyDomains()
	return nil, nil
}

func (c *checker) report(s *signal) {
	if s != nil {
		s.rule.Reportf(c.pass, s.at, "%s", s.message)
	}
}

// strongest returns the first proof among signals, else the first suspicion, else nil.
func strongest(signals ...*signal) (found *signal) {
	for _, s := range signals {
		if s != nil && (found == nil || s.rule.Severity > found.rule.Severity) {
			found = s
		}
	}
	return found
}
