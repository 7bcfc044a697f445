export const main = {
    namespace: 'portregister',
    name: 'BerthRegister',
    description: 'Berths, their depths and their equipment, from a public port register.',
    version: '4.0.0',
    docs: [ 'https://portregister.example/docs/api' ],
    termsOfService: 'https://portregister.example/terms',
    tags: [ 'maritime', 'berths' ],
    root: 'https://api.portregister.example/v1',
    requiredServerParams: [],
    tools: {
        searchBerths: {
            method: 'POST',
            path: '/berths/search',
            description: 'Find berths in a port that take a ship of a given draught.',
            parameters: [
                { position: { key: 'port', value: '{{USER_PARAM}}', location: 'body' }, z: { primitive: 'string()', options: [ 'length(5)' ] } },
                { position: { key: 'draught', value: '{{USER_PARAM}}', location: 'body' }, z: { primitive: 'number()', options: [ 'min(0)', 'max(25)' ] } }
            ],
            output: {
                mimeType: 'application/json',
                schema: {
                    type: 'array',
                    items: {
                        type: 'object',
                        properties: {
                            name: { type: 'string', description: 'Name of the berth' },
                            depth: { type: 'number', description: 'Metres below chart datum' }
                        }
                    }
                }
            },
            tests: [
                { _description: 'An estuary port', port: 'DECUX', draught: 9.5 },
                { _description: 'An island port', port: 'DEHGL', draught: 3 },
                { _description: 'A Dutch port', port: 'NLDZL', draught: 7 }
            ],
            meta: { isReadOnly: true, isConcurrencySafe: true, isDestructive: false, searchHint: 'berth depth search', aliases: [], alwaysLoad: false }
        }
    }
}
