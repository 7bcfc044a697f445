package live

import "slices"

// Clearance says whether the tools that the rules suspect of writing may be called.
type Clearance bool

// Only an evaluator's finding that no tool writes clears them.
const (
	NotCleared Clearance = false
	Cleared    Clearance = true
)

// Plan is the calls that may be made for one schema.
type Plan struct {
	Schema  *Schema
	Calls   []Call // none if the schema is barred
	LeftOut []LeftOut
}

// LeftOut is a tool that is not called.
type LeftOut struct {
	Tool   string
	Reason string
	// Exempt is set for a justified write. Any other tool that is left out keeps its schema from being green.
	Exempt bool
}

// Plan lists each distinct test of each tool that is no write.
func (s *Schema) Plan(suspects Clearance) *Plan {
	plan := &Plan{Schema: s}
	if s.Barred != "" {
		return plan
	}
	for _, tool := range s.Tools {
		if reason := whyNotCalled(tool, suspects); reason != "" {
			plan.LeftOut = append(plan.LeftOut, LeftOut{Tool: tool.Name, Reason: reason, Exempt: tool.Write == JustifiedWrite})
			continue
		}
		for _, test := range tool.Tests {
			plan.Calls = append(plan.Calls, Call{Tool: tool.Name, Test: test.Number, Input: test.sent})
		}
	}
	return plan
}

func whyNotCalled(tool Tool, suspects Clearance) string {
	switch {
	case tool.Write == JustifiedWrite:
		return "it is a justified write (ELG020)"
	case tool.Write == ProvenWrite:
		return "it changes data (ELG001)"
	case tool.Write == SuspectedWrite && suspects == NotCleared:
		return "it may change data (ELG011)"
	}
	return ""
}

func (p *Plan) leftOut(tool string) *LeftOut {
	if i := slices.IndexFunc(p.LeftOut, func(l LeftOut) bool { return l.Tool == tool }); i >= 0 {
		return &p.LeftOut[i]
	}
	return nil
}
