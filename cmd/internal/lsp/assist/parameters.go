package assist

import (
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

func (c *Cursor) parameters(tool *source.Value) []notation.Parameter {
	all, _ := c.serverKeys().Parameters(c.mainField("root"), tool)
	return all
}

// inputs are the values that a tool takes from its caller.
func (c *Cursor) inputs(tool *source.Value) (items []Item) {
	for _, p := range c.parameters(tool) {
		if p.IsInput() && !hasLabel(items, p.Key) {
			items = append(items, describeParameter(tool, p))
		}
	}
	return items
}

func hasLabel(items []Item, label string) bool {
	return slices.ContainsFunc(items, func(item Item) bool { return item.Label == label })
}

func describeParameter(tool *source.Value, p notation.Parameter) Item {
	z := []string{p.Z.Get("primitive").Text()}
	for _, option := range p.Z.Get("options").Elements() {
		z = append(z, option.Text())
	}
	if p.Required {
		z = append(z, "required")
	}
	item := Item{Label: p.Key, Detail: strings.Join(slices.DeleteFunc(z, func(text string) bool { return text == "" }), ", ")}
	for _, entry := range tool.Get("parameters").Elements() {
		if item.Doc == "" && entry.Get("position", "key").Text() == p.Key {
			item.Doc = entry.Get("description").Text()
		}
	}
	return item
}

func (c *Cursor) testValues(key string) (items []Item) {
	for _, p := range c.parameters(c.enclosingTool()) {
		if p.Key != key || !p.IsInput() {
			continue
		}
		z := notation.ConstraintOf(p.Z)
		if z.Type == "boolean" {
			return booleans()
		}
		for _, choice := range choices(z) {
			items = append(items, Item{Label: choice})
		}
		break
	}
	return items
}

func choices(z notation.Constraint) []string {
	if !z.HasChoices() {
		return nil
	}
	return slices.DeleteFunc(slices.Collect(z.EachChoice()), func(choice string) bool { return choice == "" })
}

// calls are primitives or options. In one that takes an argument, the cursor goes between the parentheses.
func calls(kind string, names ...string) []Item {
	items := explained(kind, names...)
	for i, name := range names {
		items[i].Label = name + "()"
		if name == "enum" || kind == "option" && name != "optional" {
			items[i].Label, items[i].Text, items[i].After = name+"(…)", name+"(", ")"
			items[i].takesArgument = true
		}
	}
	return items
}

// options hides those that the type does not allow, and those that the list has.
func (c *Cursor) options() []Item {
	list := c.token.parent
	z := notation.ConstraintOf(c.value(list.parent))
	taken := map[string]bool{}
	for _, option := range c.value(list).Items {
		name, _, _ := notation.SplitCall(option.Text())
		taken[name] = taken[name] || option.Span != c.token.Span
	}
	// FlowMCP never reads a default as an array or an object.
	taken["default"] = taken["default"] || z.Type == "array" || z.Type == "object"
	items := calls("option", notation.Options...)
	for i, name := range notation.Options {
		items[i].isHidden = taken[name] || !notation.OptionApplies(name, z.Type)
	}
	// A default that looks like a number or a boolean becomes one, which no enum accepts.
	defaults := slices.DeleteFunc(choices(z), func(choice string) bool { return notation.Scalar(choice).Kind != source.String })
	if z.Type == "boolean" {
		defaults = []string{"true", "false"}
	}
	for _, value := range defaults {
		items = append(items, Item{Label: "default(" + value + ")", Doc: meanings["option.default"], isHidden: taken["default"]})
	}
	return items
}

// valuePlaceholders are those of a parameter's value or a header.
func (c *Cursor) valuePlaceholders(takesInput bool) []Item {
	var items []Item
	if takesInput {
		items = explained("placeholder", notation.UserParam)
	}
	for _, key := range c.serverKeys().Names {
		doc := meanings["placeholder.key"]
		items = append(items, Item{Label: "{{SERVER_PARAM:" + key + "}}", Doc: doc, isHidden: c.inQuery()}, Item{Label: "{{" + key + "}}", Doc: doc, isHidden: true})
	}
	if span, ok := c.placeholder(); ok {
		return c.replacing(span, items)
	}
	if strings.HasSuffix(c.text[c.token.Start:c.offset], " ") { // as after "Bearer"
		return c.replacing(source.Span{Start: c.offset, End: c.offset}, items)
	}
	return c.asValues(items)
}

// urlPlaceholders are those of a root or a path, where a key has no prefix.
func (c *Cursor) urlPlaceholders() (items []Item) {
	span, ok := c.placeholder()
	if !ok {
		return nil
	}
	tool := c.enclosingTool()
	for _, p := range c.parameters(tool) {
		if p.Location == "insert" {
			item := describeParameter(tool, p)
			item.Label = "{{" + p.Key + "}}"
			items = append(items, item)
		}
	}
	for _, key := range c.serverKeys().Names {
		items = append(items, Item{Label: "{{" + key + "}}", Doc: meanings["placeholder.key"]})
	}
	return c.replacing(span, items)
}

// openSlots are the slots of the tool's URL that no other parameter fills.
func (c *Cursor) openSlots() (items []Item) {
	tool := c.enclosingTool()
	if tool == nil || c.inQuery() {
		return nil
	}
	for _, slot := range notation.Slots(c.mainField("root").Text() + tool.Get("path").Text()) {
		if !slot.Certain || slot.Form == notation.SingleBraces || c.serverKeys().Has(slot.Key) || hasLabel(items, slot.Key) {
			continue
		}
		isFilled := slices.ContainsFunc(c.parameters(tool), func(p notation.Parameter) bool { return p.Key == slot.Key })
		items = append(items, Item{Label: slot.Key, Doc: meanings["placeholder.slot"], isHidden: isFilled && slot.Key != c.token.text})
	}
	return items
}
