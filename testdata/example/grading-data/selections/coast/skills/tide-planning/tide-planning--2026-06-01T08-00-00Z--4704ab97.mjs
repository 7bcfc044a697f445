const content = `
## Tools

Read heights at {{input:port}} with {{tool:tidewatch/tool/getTides}} and streams with
{{tool:tidewatch/tool/getStreams}}. For one ship and one berth, continue with arrival-window.

## Limitations

Predictions leave out storm surge, which can move the water by more than a metre.
`

export const skill = {
    name: 'tide-planning',
    version: 'flowmcp/4.0.0',
    type: 'selection',
    level: 'L2',
    description: 'Explains which tools tell a harbour master about water depth and streams.',
    whenToUse: 'Use when the timing of a call depends on the tide.',
    requires: { tools: [ 'tidewatch/tool/getTides', 'tidewatch/tool/getStreams' ], resources: [], external: [] },
    input: [
        { key: 'port', type: 'string', description: 'UN/LOCODE of the port', required: true }
    ],
    output: 'The tides and streams that matter for the call.',
    content
}
