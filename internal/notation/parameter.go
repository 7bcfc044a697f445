package notation

import "github.com/flowvet/flowvet/rules/source"

// Parameter is what FlowMCP does with one entry of a tool's parameters.
type Parameter struct {
	Key, Location string
	Fill
	Z        *source.Value
	HoldsKey bool // a declared key is sent in it
	Required bool // it is an input that a caller surely must give
	Placed   bool // false only for an insert that surely has no slot in the root or the path
}

// Parameters reads those of a tool or a query. If they are not complete, it may have more. The root
// is nil for a query.
func (k Keys) Parameters(root, tool *source.Value) (all []Parameter, isComplete bool) {
	const mostSearches = 64 // each reads the whole URL
	path, entries := tool.Get("path"), tool.Get("parameters").Elements()
	all, isComplete = make([]Parameter, 0, len(entries)), IsListed(tool, "parameters")
	for i, entry := range entries {
		position := entry.Get("position")
		key, value := position.Get("key"), position.Get("value").Text()
		if !key.Is(source.String) {
			isComplete = false
			continue
		}
		p := Parameter{Key: key.Str, Location: position.Get("location").Text(), Fill: k.Fill(value), Z: entry.Get("z"), Placed: true}
		p.HoldsKey = p.By == Server
		p.Required = p.IsInput() && NeedOf(entry.Get("z")) == Required
		if p.Location == "insert" {
			// What an insert puts into the URL is searched again for keys.
			p.HoldsKey = p.HoldsKey || k.InURL(value)
			p.Placed = i > mostSearches || !path.Known() || HasSlot(path.Text(), p.Key) || HasSlot(root.Text(), p.Key)
		}
		all = append(all, p)
	}
	return all, isComplete
}

// Need says whether a caller must give a parameter.
type Need uint8

// A need is unclear if only running the file would tell, or if z is malformed.
const (
	Unclear Need = iota
	Required
	Optional // it has optional() or a default
)

// NeedOf reads a parameter's z.
func NeedOf(z *source.Value) Need {
	need := Required
	if !IsListed(z, "options") {
		need = Unclear
	}
	for _, option := range z.Get("options").Elements() {
		switch name, _, ok := SplitCall(option.Text()); {
		case !ok:
			need = Unclear
		case name == "optional", name == "default":
			return Optional
		}
	}
	return need
}
