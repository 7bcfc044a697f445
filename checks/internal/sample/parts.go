package sample

import (
	"strings"

	"github.com/flowvet/flowvet/rules"
)

// gap marks where an example's text goes.
const gap = "GAP"

var (
	toolWithGap       = Schema.Changed("output:", gap+"\n            output:")
	parametersWithGap = Schema.Changed("parameters: [", "parameters: [\n"+gap+",")
	moduleWithGap     = File{Path: Schema.Path, Text: Schema.Text + gap + "\n"}
	hookWithGap       = moduleWithGap.Changed(gap, "export const handlers = () => ( { getTides: { postRequest: async ( { response } ) => {\n"+gap+"\nreturn { response }\n} } } )")
)

// InMain shows more fields of [Schema]'s main.
func InMain(fields string) rules.Example { return Schema.Edit("requiredServerParams: [],", fields) }

// InTool shows more fields of its tool.
func InTool(fields string) rules.Example { return toolWithGap.Edit(gap, fields) }

// InParameters shows another parameter of its tool.
func InParameters(parameter string) rules.Example { return parametersWithGap.Edit(gap, parameter) }

// InZ shows another parameter of its tool, whose z has the given fields.
func InZ(fields string) rules.Example {
	return InParameters("{\n    position: { key: 'unit', value: '{{USER_PARAM}}', location: 'query' },\n    z: { " + fields + " }\n}")
}

// InPosition is [InZ] for the fields of position.
func InPosition(fields string) rules.Example {
	return InParameters("{\n    position: { " + fields + " },\n    z: { primitive: 'string()', options: [ 'optional()' ] }\n}")
}

// AfterMain shows code at the end of its module.
func AfterMain(code string) rules.Example { return moduleWithGap.Edit(gap, code) }

// InHook shows statements in a handler of its tool, where response is in scope.
func InHook(statements string) rules.Example { return hookWithGap.Edit(gap, statements) }

// InResources shows the resources of its main.
func InResources(resources string) rules.Example {
	return InMain("resources: {\n    " + strings.ReplaceAll(resources, "\n", "\n    ") + "\n},")
}

// Database is [Schema] with an SQLite resource.
var Database = Schema.Changed("    tools: {", `    resources: {
        ports: {
            source: 'sqlite',
            mode: 'in-memory',
            origin: 'global',
            name: 'ports.db',
            database: 'ports.db',
            description: 'The ports that have a gauge.',
            queries: {
                byCode: {
                    sql: 'SELECT name FROM ports WHERE code = ?',
                    description: 'One port by its code.',
                    parameters: [ { position: { key: 'code', value: '{{USER_PARAM}}' }, z: { primitive: 'string()', options: [ 'length(5)' ] } } ],
                    output: { mimeType: 'application/json', schema: { type: 'array' } },
                    tests: [ { _description: 'Cuxhaven', code: 'DECUX' } ]
                }
            }
        }
    },
    tools: {`)

// ProviderSkill is a skill of [Database]'s namespace.
var ProviderSkill = File{Path: "providers/tidewatch/skills/tide-report.mjs", Text: `export const skill = {
    name: 'tide-report',
    version: 'flowmcp/4.0.0',
    type: 'namespace',
    description: 'Reports the tides at one port.',
    whenToUse: 'Use when asked about high water.',
    requires: { tools: [ 'getTides' ], resources: [] },
    input: [ { key: 'port', type: 'string', description: 'The name of the port.', required: true } ],
    output: 'A table of times and heights.',
    content: 'Call {{tool:getTides}} for {{input:port}}.'
}
`}.Beside(Database)

// SelectionModule is a selection in the form of the schemas specification.
var SelectionModule = File{Path: "selections/coast/port-call.mjs", Text: `export const selection = {
    namespace: 'coast',
    name: 'port-call',
    version: 'flowmcp/4.0.0',
    description: 'What a port call needs.',
    whenToUse: 'Use before a ship is due.',
    tools: [ 'tidewatch/tool/getTides' ],
    skills: [],
    resources: [],
    prompts: []
}
`}.Beside(Database)
