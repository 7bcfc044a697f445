package listing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/rules/source"
)

const userParam = "{{USER_PARAM}}"

// readParameters follows the runtime: a value with {{USER_PARAM}} is the caller's. In any other, the
// first {{NAME}} takes the declared key of that name, or else an empty string.
func (t *Tool) readParameters(tool view.Tool, keys []string) {
	var fixed, keyed []string
	for _, p := range tool.Parameters {
		key, value := cmp.Or(text(p.Key), unknown), text(p.Value)
		name, hasPlaceholder := firstPlaceholder(p.Value.Text())
		switch {
		case !p.Value.Known():
			t.addInput(key, p, "its value is not known, so it may be fixed")
		case strings.Contains(p.Value.Text(), userParam) && value != userParam:
			t.addInput(key, p, "sent as "+value)
		case value == userParam:
			t.addInput(key, p, "")
		case !hasPlaceholder:
			fixed = append(fixed, key+"="+value)
		case slices.Contains(keys, name):
			keyed = append(keyed, key+" from "+name)
		case strings.Contains(value, "{{SERVER_PARAM:"):
			keyed = append(keyed, key+" from "+name+" (not declared, so it is sent empty)")
		case tool.MayHave("preRequest") || tool.MayHave("executeRequest") || tool.Method == nil:
			t.addInput(key, p, "")
		default:
			t.addInput(key, p, "has no effect: "+Line("{{"+name+"}}")+" is no declared key, so it is sent empty")
		}
	}
	if isPartial(tool.Value) || isPartial(tool.Value.Get("parameters")) {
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

func firstPlaceholder(value string) (name string, found bool) {
	_, rest, opened := strings.Cut(value, "{{")
	name, _, closed := strings.Cut(rest, "}}")
	return strings.TrimPrefix(strings.TrimSpace(name), "SERVER_PARAM:"), opened && closed
}

func (t *Tool) addInput(key string, p view.Parameter, remark string) {
	need, limits := "required", []string{}
	for _, option := range p.Z.Get("options").Elements() {
		switch option := text(option); {
		case option == "optional()":
			need = "optional"
		case strings.HasPrefix(option, "default("):
			need, limits = "optional", append(limits, option)
		default:
			limits = append(limits, option)
		}
	}
	if isPartial(p.Z) || isPartial(p.Z.Get("options")) {
		need = "perhaps optional"
	}
	name := key
	if need != "required" {
		name += "?"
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
