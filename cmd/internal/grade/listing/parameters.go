package listing

import (
	"cmp"
	"strings"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// readParameters tells the caller's parameters from those that the schema or a key fills.
func (t *Tool) readParameters(tool view.Tool, keys notation.Keys) {
	var fixed, keyed []string
	for _, p := range tool.Parameters {
		key, value := cmp.Or(text(p.Key), unknown), text(p.Value)
		switch fill := keys.Fill(p.Value.Text()); {
		case !p.Value.Known():
			t.addInput(key, p, "its value is not known, so it may be fixed")
		case fill.By == notation.Caller && value != notation.UserParam:
			t.addInput(key, p, "sent as "+value)
		case fill.By == notation.Fixed:
			fixed = append(fixed, key+"="+value)
		case fill.By == notation.Server:
			keyed = append(keyed, key+" from "+fill.Name)
		case fill.By == notation.MissingKey:
			keyed = append(keyed, key+" from "+fill.Name+" (not declared, so it is sent empty)")
		case fill.By == notation.Caller || tool.MayBuildRequest() || tool.Method == nil:
			t.addInput(key, p, "")
		default:
			t.addInput(key, p, "has no effect: "+Line(p.Value.Str[fill.At.Start:fill.At.End])+" is no declared key, so it is sent empty")
		}
	}
	if notation.IsPartial(tool.Value) || notation.IsPartial(tool.Value.Get("parameters")) {
		t.Details = append(t.Details, "more parameters: "+unknown)
		t.Inputs = append(t.Inputs, unknown)
	} else if len(t.Inputs) == 0 {
		t.Details = append(t.Details, "the caller gives no parameter")
	}
	if fixed != nil {
		t.Details = append(t.Details, "fixed, not the caller's: "+Line(strings.Join(fixed, ", ")))
	}
	if keyed != nil {
		t.Details = append(t.Details, "server key, not the caller's: "+Line(strings.Join(keyed, ", ")))
	}
}

func (t *Tool) addInput(key string, p view.Parameter, remark string) {
	var limits []string
	for _, option := range p.Z.Get("options").Elements() {
		if option.Text() != "optional()" {
			limits = append(limits, text(option))
		}
	}
	name, need := key+"?", "optional"
	switch notation.NeedOf(p.Z) {
	case notation.Required:
		name, need = key, "required"
	case notation.Unclear:
		need = "perhaps optional"
	default:
	}
	t.Inputs = append(t.Inputs, name)
	kind := strings.TrimSuffix(cmp.Or(text(p.Z.Get("primitive")), text(p.Z.Get("type"))), "()")
	facts := join(", ", kind, need, Line(strings.Join(limits, " ")), remark)
	t.Details = append(t.Details, join(" - ", "param "+key+": "+facts, descriptionOf(p.Entry, p.Z, p.Entry.Get("position"))))
}

// descriptionOf takes the first description, since schemas put a parameter's in one of several places.
func descriptionOf(holders ...*source.Value) string {
	for _, holder := range holders {
		if description := text(holder.Get("description")); description != "" {
			return description
		}
	}
	return ""
}
