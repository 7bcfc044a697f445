export const main = {
    namespace: 'tidewatch',
    name: 'TideTables',
    description: 'Predicted high and low water for North Sea ports, above chart datum.',
    version: '4.0.0',
    docs: [ 'https://tidewatch.example/docs/api' ],
    termsOfService: 'https://tidewatch.example/terms',
    tags: [ 'maritime', 'tides' ],
    root: 'https://api.tidewatch.example/v1',
    requiredServerParams: [],
    tools: {
        getTides: {
            method: 'GET',
            path: '/ports/{port}/tides',
            description: 'High and low water at one port for the coming days.',
            parameters: [
                { position: { key: 'port', value: '{{USER_PARAM}}', location: 'insert' }, z: { primitive: 'string()', options: [ 'length(5)' ] } },
                { position: { key: 'days', value: '{{USER_PARAM}}', location: 'query' }, z: { primitive: 'number()', options: [ 'min(1)', 'max(14)', 'default(2)' ] } }
            ],
            output: {
                mimeType: 'application/json',
                schema: {
                    type: 'array',
                    items: {
                        type: 'object',
                        properties: {
                            time: { type: 'string', description: 'UTC time of the turn' },
                            height: { type: 'number', description: 'Metres above chart datum' }
                        }
                    }
                }
            },
            tests: [
                { _description: 'An estuary port', port: 'DECUX', days: 1 },
                { _description: 'An island port', port: 'DEHGL', days: 14 },
                { _description: 'A Dutch port', port: 'NLDZL' }
            ],
            meta: { isReadOnly: true, isConcurrencySafe: true, isDestructive: false, searchHint: 'high low water times', aliases: [], alwaysLoad: false }
        }
    }
}
