package resources

import "github.com/flowvet/flowvet/rules"

const (
	sqlLine        = "sql: 'SELECT name FROM ports WHERE code = ?',"
	aboutLine      = "description: 'One port by its code.',"
	positionPart   = "position: { key: 'code', value: '{{USER_PARAM}}' }"
	zPart          = "z: { primitive: 'string()', options: [ 'length(5)' ] }"
	outputLine     = "output: { mimeType: 'application/json', schema: { type: 'array' } },"
	rejectedAtLoad = "FlowMCP rejects the schema when it loads it, although `schema-check` passes it."
)

var noSQL = &rules.Rule{
	Code: "RES007", Name: "missing-sql", Severity: rules.Error, Spec: chapter,
	Summary: "A query is not an object with an `sql` string.",
	Help:    "Write the statement in `sql`, with a ? for each parameter.",
	Why:     rejectedAtLoad,
	Bad:     database.Edit(sqlLine, "sql: «''»,"),
	Good:    database.Show(sqlLine),
}

var noQueryDescription = &rules.Rule{
	Code: "RES008", Name: "missing-query-description", Severity: rules.Error, Spec: chapter,
	Summary: "A query's `description` is missing, or is not a string.",
	Help:    "Say which rows the query returns.",
	Why:     rejectedAtLoad,
	Bad:     database.Edit(aboutLine, "description: «null»,"),
	Good:    database.Show(aboutLine),
}

var noParameters = &rules.Rule{
	Code: "RES009", Name: "missing-query-parameters", Severity: rules.Error, Spec: chapter,
	Summary: "A query's `parameters` is missing, or is not an array.",
	Help:    "List the parameters in the order of their ?, or write [].",
	Why:     rejectedAtLoad,
	Bad:     database.Edit("parameters: [ { "+positionPart+", "+zPart+" } ],", "parameters: «{» code: 'string' },"),
	Good:    database.Show("parameters: [ { " + positionPart + ", " + zPart + " } ],"),
}

var badOutput = &rules.Rule{
	Code: "RES010", Name: "missing-query-output", Severity: rules.Error, Spec: chapter,
	Summary: "A query has no `output` with a `mimeType` and a `schema`.",
	Help:    "Describe the rows, as for a tool.",
	Why:     rejectedAtLoad,
	Bad:     database.Edit(outputLine, "output: «{» mimeType: 'application/json' },"),
	Good:    database.Show(outputLine),
}

var wrongCount = &rules.Rule{
	Code: "RES014", Name: "query-parameter-count", Severity: rules.Error, Spec: chapter,
	Summary: "The number of a query's parameters differs from the number of `?` in its SQL.",
	Help:    "Give each ? a parameter, in the same order.",
	Why:     "SQLite rejects every call. A `?` in a string or a comment is not counted, and a statement with numbered or named parameters is not checked. In the examples the query has one parameter.",
	Bad:     database.Edit(sqlLine, "sql: «'SELECT name FROM ports WHERE code = ? OR alias = ?'»,"),
	Good:    database.Edit(sqlLine, `sql: "SELECT coalesce( name, '?' ) FROM ports WHERE code = ?",`),
}

var location = &rules.Rule{
	Code: "RES015", Name: "location-in-query", Severity: rules.Error, Spec: chapter, Fixable: true,
	Summary: "A query's parameter has a `location`.",
	Help:    "Remove `location`.",
	Why:     "A query's parameters are bound by their order. " + rejectedAtLoad,
	Bad:     database.Edit(positionPart, "position: { key: 'code', value: '{{USER_PARAM}}', «location»: 'query' }"),
	Good:    database.Show(positionPart),
}

var serverParam = &rules.Rule{
	Code: "RES016", Name: "server-param-in-query", Severity: rules.Error, Spec: chapter,
	Summary: "A query's parameter uses `{{SERVER_PARAM:…}}`.",
	Help:    "Use {{USER_PARAM}} or a fixed value.",
	Why:     "A resource is local and gets no server parameters, so nothing fills it.",
	Bad:     database.Edit(positionPart, "position: { key: 'code', value: '«{{SERVER_PARAM:HOME_PORT}}»' }"),
	Good:    database.Show(positionPart),
}

var badQueryName = &rules.Rule{
	Code: "RES018", Name: "malformed-query-name", Severity: rules.Error, Spec: chapter,
	Summary: "A query's name is not in camelCase.",
	Help:    "Use letters and digits, starting with a lower-case letter.",
	Why:     rejectedAtLoad,
	Bad:     database.Edit("byCode: {", "«by_code»: {"),
	Good:    database.Show("byCode: {"),
}

var notScalar = &rules.Rule{
	Code: "RES019", Name: "non-scalar-query-parameter", Severity: rules.Error, Spec: chapter,
	Summary: "A query's parameter is an `array()` or an `object()`.",
	Help:    "Use one parameter for each value.",
	Why:     "SQLite binds only a single value to a `?`.",
	Bad:     database.Edit(zPart, "z: { primitive: «'array()'», options: [] }"),
	Good:    database.Show(zPart),
}

var notRows = &rules.Rule{
	Code: "RES021", Name: "query-output-not-array", Severity: rules.Warning, Spec: chapter,
	Summary: "A query's output schema is not of the type array.",
	Help:    "Set the type to array, and describe a row in `items`.",
	Why:     "A query returns a list of rows, even if it finds one." + stillLoads,
	Bad:     database.Edit(outputLine, "output: { mimeType: 'application/json', schema: { type: «'object'» } },"),
	Good:    database.Show(outputLine),
}

var notSelect = &rules.Rule{
	Code: "RES029", Name: "write-to-read-only", Severity: rules.Error, Spec: chapter,
	Summary: "A read-only resource's query does not start with SELECT or WITH.",
	Help:    "Only read, or make the resource file-based.",
	Why:     "An http resource is read-only, and so is an sqlite one unless it is file-based. " + rejectedAtLoad,
	Bad:     database.Edit(sqlLine, "sql: «'DELETE FROM ports WHERE code = ?'»,"),
	Good:    database.Edit(sqlLine, "sql: 'with found as ( select * from ports where code = ? ) select name from found',"),
}
