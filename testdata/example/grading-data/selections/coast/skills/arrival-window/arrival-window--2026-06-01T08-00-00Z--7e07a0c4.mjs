const content = `
## Steps

1. Find berths at {{input:port}} for {{input:draught}} metres with {{tool:portregister/tool/searchBerths}}.
2. Add the heights from {{tool:tidewatch/tool/getTides}}, and keep the hours with a metre under the keel.
3. Drop the hours in which {{tool:seawind/tool/getWind}} shows gusts above 35 knots.

## Limitations

The margins are defaults. The rules of the port come first.
`

export const skill = {
    name: 'arrival-window',
    version: 'flowmcp/4.0.0',
    type: 'selection',
    level: 'L3',
    description: 'Finds the hours in which one ship can safely reach a berth.',
    whenToUse: 'Use when a harbour master must give a ship an arrival time.',
    requires: { tools: [ 'portregister/tool/searchBerths', 'tidewatch/tool/getTides', 'seawind/tool/getWind' ], resources: [], external: [] },
    input: [
        { key: 'port', type: 'string', description: 'UN/LOCODE of the port', required: true },
        { key: 'draught', type: 'number', description: 'Draught of the ship in metres', required: true }
    ],
    output: 'The next two arrival windows, each with its limiting factor.',
    content
}
