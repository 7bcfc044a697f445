package sample

// List is a shared list, beside the schema that makes its folder a catalog.
var List = File{Path: "_lists/sea-ports.mjs", Text: `export const list = {
    meta: {
        name: 'seaPorts',
        version: '1.0.0',
        description: 'Ports on the North Sea.',
        fields: [
            { key: 'slug', type: 'string', description: 'The name in a URL.' },
            { key: 'berths', type: 'number', optional: true, description: 'How many ships can moor.' }
        ],
        dependsOn: []
    },
    entries: [
        { slug: 'cuxhaven', berths: 12 },
        { slug: 'helgoland', berths: null },
        { slug: 'delfzijl' }
    ]
}
`}.Beside(Schema)

// Agent is an agent with the tool of [Schema].
var Agent = File{Path: "agents/pilot/agent.mjs", Text: `export const agent = {
    name: 'pilot',
    description: 'Plans when a ship can enter a port.',
    version: 'flowmcp/4.0.0',
    model: 'example/navigator-1',
    systemPrompt: 'You advise ship masters. Give every time in UTC.',
    tools: { 'tidewatch/tool/getTides': null },
    maxRounds: 5,
    tests: [
        { _description: 'High water', input: 'When is high water in Cuxhaven?', expectedTools: [ 'tidewatch/tool/getTides' ], expectedContent: [ 'UTC' ] },
        { _description: 'Low water', input: 'When is low water in Delfzijl?', expectedTools: [ 'tidewatch/tool/getTides' ], expectedContent: [ 'UTC' ] },
        { _description: 'Range', input: 'What is the range at Helgoland?', expectedTools: [ 'tidewatch/tool/getTides' ], expectedContent: [ 'metres' ] }
    ]
}
`}.Beside(Schema)

// AgentPrompt is a prompt of that agent.
var AgentPrompt = File{Path: "agents/pilot/prompts/arrival.mjs", Text: `export const prompt = {
    name: 'arrival',
    version: 'flowmcp-prompt/1.0.0',
    agent: 'pilot',
    description: 'How to choose an arrival time.',
    testedWith: 'example/navigator-1',
    dependsOn: [ 'tidewatch/tool/getTides' ],
    references: [],
    content: 'Call {{tool:tidewatch/getTides}} for {{input:port}}.'
}
`}.Beside(Schema, Agent)

// PromptContent is the text of a provider's prompt.
var PromptContent = File{Path: "providers/tidewatch/prompts/about.mjs", Text: "export const content = 'Start with {{tool:getTides}}.'\n"}.Beside(Schema)

// SchemaWithPrompt is [Schema] with the prompt that has that text.
var SchemaWithPrompt = Schema.Changed("    tools: {", `    prompts: {
        about: {
            name: 'about',
            version: 'flowmcp-prompt/1.0.0',
            namespace: "tidewatch",
            description: 'What the tide tools are for.',
            dependsOn: [ 'getTides' ],
            references: [],
            contentFile: './prompts/about.mjs'
        }
    },
    tools: {`).Beside(PromptContent)

// Registry is the registry of a catalog in the folder north-sea, with a list, a schema and an agent.
var Registry = File{Path: "north-sea/registry.json", Text: `{
    "name": "north-sea",
    "version": "1.0.0",
    "description": "Tides and ports of the North Sea.",
    "schemaSpec": "4.3.0",
    "shared": [{ "file": "_lists/sea-ports.mjs", "name": "seaPorts" }],
    "schemas": [
        {
            "file": "providers/tidewatch/tides.mjs",
            "namespace": "tidewatch", "name": "Tides", "requiredServerParams": [], "hasHandlers": false, "sharedLists": []
        }
    ],
    "agents": [{ "manifest": "agents/pilot/agent.mjs", "name": "pilot", "description": "Plans port calls." }]
}
`}.Beside(Schema.In("north-sea"), List.In("north-sea"), Agent.In("north-sea"))

// In returns the file alone, moved into a folder.
func (f File) In(folder string) File { return File{Path: folder + "/" + f.Path, Text: f.Text} }
