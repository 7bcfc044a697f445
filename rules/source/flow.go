package source

import "github.com/flowvet/flowvet/internal/flow"

func init() {
	flow.Of = func(file any) *flow.Module {
		if f, _ := file.(*File); f != nil {
			return f.flow
		}
		return nil
	}
}

// traceFlow records what the module's code reads of main.
func (e *evaluator) traceFlow() {
	e.file.flow = &flow.Module{}
	main := e.file.Exports.Get("main")
	for _, name := range e.file.Code.Names {
		switch {
		case main == nil || name.Value != main:
		case name.Member == "":
			e.file.flow.MainReads = append(e.file.flow.MainReads, nil)
		default:
			e.file.flow.MainReads = append(e.file.flow.MainReads, []string{name.Member})
		}
	}
}
