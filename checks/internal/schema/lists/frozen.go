package lists

import (
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/code"
	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/internal/js/builtin"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/rules/source"
)

const (
	// step is one property that is read by a name, a string or a number.
	step       = `(?:\.[\w$]+|\[\s*(?:'\w+'|"\w+"|\d+)\s*\])`
	assignment = step + `+\s*(?:[-+*/]?=[^=>]|\+\+|--)`
)

var (
	// arrayChange is a call that changes an array in place.
	arrayChange = `\s*\.(?:` + strings.Join(builtin.InPlaceMethods, "|") + `)\s*\(`

	changesAList  = expect.Pattern(`^` + step + `(?:` + arrayChange + `|` + assignment + `|\s*=[^=>])`)
	changesAlias  = expect.Pattern(`^(?:` + arrayChange + `|` + assignment + `)`)
	isOneListRead = expect.Pattern(`^sharedLists` + step + `$`)
)

const listChanged = "the handler changes a shared list, which FlowMCP has frozen; expected a change to a copy"

// reportChanges finds handlers that change a list directly, through a constant that holds one, or where the trace follows it.
func (c *checker) reportChanges() {
	factory := c.Exports.Get("handlers")
	if factory == nil {
		return
	}
	var reported []source.Span
	names := c.Code.In(factory.Span).Names
	injected := map[int]bool{} // where the factory's parameter is used
	for i := range names {
		name := &names[i]
		if name.Role != source.Bound {
			continue
		}
		changes := changesAlias
		if name.Text == "sharedLists" && name.Declaration == (source.Span{}) {
			injected[name.Span.Start] = true
			changes = changesAList
		} else if !injected[name.Declaration.Start] || !c.isConstantOfAList(name) {
			continue
		}
		if change := changes().FindString(c.Text[name.Span.End:]); change != "" {
			reported = append(reported, source.Span{Start: name.Span.Start, End: name.Span.End + len(change)})
			c.Reportf(frozen, name.Span, listChanged)
		}
	}
	for _, f := range code.Of(c.Pass).Events {
		at := f.Span
		if f.Kind == flow.ListChanged && !slices.ContainsFunc(reported, func(other source.Span) bool { return other.Contains(at) }) {
			c.Reportf(frozen, at, listChanged)
		}
	}
}

// isConstantOfAList reports whether a name is declared as in `const ports = sharedLists.seaPorts`.
func (c *checker) isConstantOfAList(name *source.Name) bool {
	before := c.Text[:name.Declaration.Start]
	for _, token := range []string{"=", name.Text, "const"} {
		var found bool
		if before, found = strings.CutSuffix(strings.TrimRight(before, " \t\r\n"), token); !found {
			return false
		}
	}
	return isOneListRead().MatchString(c.Slice(name.Declaration))
}
