package source

import (
	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/flow"
	"github.com/flowvet/flowvet/rules/source/internal/fingerprint"
)

func init() {
	flow.FingerprintsOf = func(file any) flow.Fingerprints { return fingerprintsOf(file.(*File).Text) }
}

// fingerprintsOf reads a module without the fast path, which builds no syntax tree.
func fingerprintsOf(code string) (prints flow.Fingerprints) {
	byText := fingerprint.Text(code)
	defer func() {
		if recover() != nil { // the walk refuses what only the fast path could read
			prints = byText
		}
	}()
	f := &File{Text: code, Exports: &Value{Kind: Object}, memory: newBuilder(), flow: &flow.Module{}}
	reader := literalReader{builder: f.memory, text: code}
	reader.skipPreamble()
	scanned, problem := scanCode(code, reader.at)
	if problem != nil {
		return byText
	}
	program, problem := parseCode(patched(code, scanned.patches), reader.at)
	if problem != nil {
		return byText
	}
	m := &module{file: f, top: &scope{}, base: reader.at - 1}
	w := walker{module: m, scope: m.top}
	w.program(program)

	variables, byOffset := map[*binding]*fingerprint.Variable{}, map[int]*fingerprint.Variable{}
	add := func(b *binding, at int) {
		if variables[b] == nil {
			variables[b] = &fingerprint.Variable{Name: b.name, Offset: b.nameSpan.Start, Initial: b.initial, Reassigned: b.reassigned}
			byOffset[b.nameSpan.Start] = variables[b]
		}
		byOffset[at] = variables[b]
	}
	for b := m.top.latest; b != nil; b = b.earlier {
		add(b, b.nameSpan.Start)
	}
	for _, name := range f.Code.Names {
		if name.binding != nil {
			add(name.binding, name.Span.Start)
		}
	}
	var factory ast.Expression
	if b := m.top.lookup("handlers"); b != nil {
		factory = b.initial
	}
	return fingerprint.New(program, factory, m.base, byOffset)
}
