const content = `
## Topics

For water depth, streams and timing, continue with tide-planning.

## Limitations

North Sea ports only. Nothing here replaces official charts or the word of the pilot.
`

export const skill = {
    name: 'port-call',
    version: 'flowmcp/4.0.0',
    type: 'selection',
    level: 'L1',
    description: 'Points a harbour master to the right topic for a port call.',
    whenToUse: 'Use first, when a question is about a ship entering or leaving a North Sea port.',
    requires: { tools: [], resources: [], external: [] },
    input: [],
    output: 'The topic to continue with.',
    content
}
