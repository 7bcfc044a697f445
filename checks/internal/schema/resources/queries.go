package resources

import (
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// dynamicSQL stands for a statement that the caller supplies.
const dynamicSQL = "{{DYNAMIC_SQL}}"

func query(c *expect.Checker, q *view.Tool, readOnly bool) {
	if !expect.IsCamelCase(q.Name) {
		c.Reportf(badQueryName, q.NameSpan, "a query is named %s; expected %s", source.Quote(q.Name), expect.CamelCase)
	}
	o := expect.Named("query", q)
	if !c.Is(noSQL, o, source.Object) {
		return
	}
	c.Required(noQueryDescription, o, "description", source.String)
	sql, parameters := c.NonBlank(noSQL, o, "sql"), c.Required(noParameters, o, "parameters", source.Array)
	if sql != nil && strings.TrimSpace(sql.Str) != dynamicSQL {
		if readOnly && !isSelect(sql.Str) {
			c.Reportf(notSelect, sql.Span, "the resource is read-only, and sql is %s; expected a SELECT or WITH statement", sql)
		}
		if n, ok := countBindParameters(sql.Str); ok && parameters != nil && !parameters.Open && n != len(parameters.Items) {
			c.Reportf(wrongCount, sql.Span, `%s has %d "?" in its sql and %d in parameters; expected as many of each`, o, n, len(parameters.Items))
		}
	}
	for _, p := range q.Parameters {
		parameter(c, p)
	}
	output := expect.Describe("output", c.Required(badOutput, o, "output", source.Object))
	c.NonEmpty(badOutput, output, "mimeType")
	if schema := c.Required(badOutput, output, "schema", source.Object); schema.Get("type").Text() != "array" {
		c.Wrong(notRows, expect.Describe("the output schema", schema), "type", `"array", as a query returns rows`)
	}
}

func parameter(c *expect.Checker, p view.Parameter) {
	if p.Location != nil {
		field := p.Entry.Get("position").Field("location")
		c.Fixf(location, field.KeySpan, c.RemoveField("remove location", field), "a query's parameter has a location; remove it, as parameters are bound by position")
	}
	for held := range notation.Placeholders(p.Value.Text()) {
		if held.IsServerParam() {
			c.Reportf(serverParam, c.Within(p.Value, held.Start, held.End), "a query's parameter uses a server parameter; expected {{USER_PARAM}} or a fixed value")
		}
	}
	if kind := notation.ConstraintOf(p.Z).Type; kind == "array" || kind == "object" {
		c.Wrong(notScalar, expect.Describe("z", p.Z), "primitive", "string(), number(), boolean() or enum(…) for a query")
	}
}

func isSelect(sql string) bool {
	sql = strings.TrimSpace(sql)
	end := 0
	for end < len(sql) && (notation.IsAlphanumeric(sql[end]) || sql[end] == '_') {
		end++
	}
	return strings.EqualFold(sql[:end], "SELECT") || strings.EqualFold(sql[:end], "WITH")
}

// countBindParameters counts the ? outside strings, quoted names and comments. It gives up on a statement
// with numbered or named parameters, which may repeat.
func countBindParameters(sql string) (n int, ok bool) {
	for i := 0; i < len(sql); i++ {
		closer := ""
		switch c, rest := sql[i], sql[i+1:]; {
		case c == '\'' || c == '"' || c == '`':
			closer = sql[i : i+1]
		case c == '[':
			closer = "]"
		case c == '-' && strings.HasPrefix(rest, "-"):
			closer = "\n"
		case c == '/' && strings.HasPrefix(rest, "*"):
			closer = "*/"
			i++
		case c == '?' && (rest == "" || rest[0] < '0' || rest[0] > '9'):
			n++
		case c == '?' || c == ':' || c == '@' || c == '$' || c == '{':
			return 0, false
		}
		if closer != "" {
			length := strings.Index(sql[i+1:], closer)
			if length < 0 {
				return n, closer == "\n"
			}
			i += length + len(closer)
		}
	}
	return n, true
}
