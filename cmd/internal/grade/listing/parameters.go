package listing

import (
	"cmp"
	"slices"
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
			keyed = append(keyed, key+" from the key "+fill.Name)
		case fill.By == notation.MissingKey:
			keyed = append(keyed, key+" from the key "+fill.Name+" (not declared, so it is sent empty)")
		case fill.By == notation.Caller || tool.MayBuildRequest() || tool.Method == nil:
			t.addInput(key, p, "")
		default:
			t.addInput(key, p, "has no effect: "+Line(p.Value.Str[fill.At.Start:fill.At.End])+" is no declared key, so it is sent empty")
		}
	}
	if notation.IsPartial(tool.Value) || notation.IsPartial(tool.Value.Get("parameters")) {
		t.Inputs = append(t.Inputs, Item{Name: "more " + unknown})
	}
	if supplied := slices.Concat(fixed, keyed); len(supplied) > 0 {
		t.Supplied = "fixed: " + Line(strings.Join(supplied, ", "))
	}
}

func (t *Tool) addInput(key string, p view.Parameter, remark string) {
	var limits []string
	for _, option := range p.Z.Get("options").Elements() {
		if option.Text() != "optional()" {
			limits = append(limits, text(option))
		}
	}
	name := key + "?"
	switch notation.NeedOf(p.Z) {
	case notation.Required:
		name = key
	case notation.Unclear:
		remark = join(", ", "perhaps required", remark)
	default:
	}
	if remark != "" {
		remark = "(" + remark + ")"
	}
	t.Inputs = append(t.Inputs, Item{
		Name:        name,
		Type:        strings.TrimSuffix(cmp.Or(text(p.Z.Get("primitive")), text(p.Z.Get("type")), "any"), "()"),
		Limits:      join(" ", Line(strings.Join(limits, " ")), remark),
		Description: descriptionOf(p.Entry, p.Z, p.Entry.Get("position")),
	})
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
