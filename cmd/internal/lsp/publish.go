package lsp

import (
	"encoding/json"
	"hash/fnv"

	"github.com/flowvet/flowvet/rules"
)

const sourceName = "flowvet"

func (state *editorState) rangeOf(at rules.Location) textRange {
	return state.mapper(at.Path).textRange(at.Start.Offset, at.End.Offset)
}

func (state *editorState) diagnostic(f *rules.Finding) diagnostic {
	levels := [...]int{rules.Info: levelInfo, rules.Warning: levelWarning, rules.Error: levelError}
	d := diagnostic{Range: state.rangeOf(f.Location), Severity: levels[f.Severity], Code: f.Rule.Code, Source: sourceName, Message: f.Message}
	if f.Rule.Spec != "" {
		d.CodeDescription = &codeDescription{f.Rule.Spec}
	}
	for _, related := range f.Related {
		d.Related = append(d.Related, relatedPlace{location{state.uriIn(related.Path), state.rangeOf(related.Location)}, related.Message})
	}
	return d
}

// encode does the slow part of publishing, so that the job can do it.
func (c *checkedFile) encode(state *editorState, path string) {
	params := publishParams{URI: state.uriIn(path), Diagnostics: make([]diagnostic, 0, len(c.findings))}
	if doc, open := state.documents[path]; open && !doc.lost {
		params.Version = &doc.version
	}
	for i := range c.findings {
		params.Diagnostics = append(params.Diagnostics, state.diagnostic(&c.findings[i]))
	}
	for _, fault := range c.faults {
		at := state.mapper(path).textRange(fault.Span.Start, fault.Span.End)
		params.Diagnostics = append(params.Diagnostics, diagnostic{Range: at, Severity: levelError, Source: sourceName, Message: fault.Message})
	}
	c.uri = params.URI
	c.encoded, _ = json.Marshal(params) // strings and numbers cannot fail
}

// publish sends a file's diagnostics, unless the client has them already.
func (s *server) publish(path string, checked *checkedFile) {
	f, doc := s.files[path], s.documents[path]
	clean := len(checked.findings)+len(checked.faults) == 0
	if f.uri != checked.uri {
		s.withdraw(f)
	}
	if doc != nil {
		doc.findings, doc.fresh = checked.findings, true
	} else if clean {
		s.withdraw(f)
		return
	}
	hash := fnv.New64a()
	hash.Write(checked.encoded)
	if f.digest == hash.Sum64() {
		return
	}
	f.uri, f.digest = checked.uri, hash.Sum64()
	s.notify("textDocument/publishDiagnostics", json.RawMessage(checked.encoded))
	if doc == nil && len(checked.faults) > 0 {
		s.tell("flowvet is not using " + path + " until it is fixed: " + checked.faults[0].Message)
	}
}

func (s *server) withdraw(f *file) {
	if f.uri != "" {
		s.notify("textDocument/publishDiagnostics", publishParams{URI: f.uri, Diagnostics: []diagnostic{}})
	}
	f.uri, f.digest = "", 0
}

func (s *server) forget(path string) {
	if f := s.files[path]; f != nil {
		s.withdraw(f)
		delete(s.files, path)
	}
}
