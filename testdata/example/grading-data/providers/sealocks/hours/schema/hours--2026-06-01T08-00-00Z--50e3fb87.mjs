export const main = {
    namespace: 'sealocks',
    name: 'LockHours',
    description: 'Operating hours and closures of sea locks and movable bridges.',
    version: '4.0.0',
    docs: [ 'https://sealocks.example/docs/api' ],
    termsOfService: 'https://sealocks.example/terms',
    tags: [ 'maritime', 'hours' ],
    root: 'https://api.sealocks.example/v1',
    requiredServerParams: [],
    tools: {
        listOpenings: {
            method: 'GET',
            path: '/ports/{{port}}/openings',
            description: 'When the locks and bridges of one port operate.',
            parameters: [
                { position: { key: 'port', value: '{{USER_PARAM}}', location: 'insert' }, z: { primitive: 'string()', options: [ 'length(5)' ] } }
            ],
            output: {
                mimeType: 'application/json',
                schema: {
                    type: 'array',
                    items: {
                        type: 'object',
                        properties: {
                            name: { type: 'string', description: 'Name of the lock or bridge' },
                            opens: { type: 'string', description: 'UTC time of the next opening' }
                        }
                    }
                }
            },
            tests: [
                { _description: 'An estuary port', port: 'DECUX' },
                { _description: 'An island port', port: 'DEHGL' },
                { _description: 'A Dutch port', port: 'NLDZL' }
            ],
            meta: { isReadOnly: true, isConcurrencySafe: true, isDestructive: false, searchHint: 'lock bridge opening hours', aliases: [], alwaysLoad: false }
        }
    }
}
