package source

import (
	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/fingerprint"
	"github.com/flowvet/flowvet/internal/js/flow"
)

func init() {
	flow.FingerprintsOf = func(file any) flow.Fingerprints { return fingerprintsOf(file.(*File)) }
}

// fingerprintsOf reads a module without the fast path, which builds no syntax tree.
func fingerprintsOf(file *File) (prints flow.Fingerprints) {
	code := file.Text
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
	var declared []*binding
	m := &module{file: f, top: &scope{}, base: reader.at - 1, onDeclare: func(b *binding) { declared = append(declared, b) }}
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
	var factory ast.Expression
	handlers := file.Exports.Field("handlers")
	for _, b := range declared {
		add(b, b.nameSpan.Start)
		if handlers != nil && b.nameSpan == handlers.KeySpan {
			factory = b.initial
		}
	}
	for _, name := range f.Code.Names {
		if name.binding != nil {
			add(name.binding, name.Span.Start)
		}
	}
	return fingerprint.New(program, factory, m.base, byOffset)
}
