export const main = {
    namespace: 'navwarn',
    name: 'NavigationalWarnings',
    description: 'Navigational warnings in force, as a waterways authority publishes them.',
    version: '4.0.0',
    docs: [ 'https://navwarn.example/docs/api' ],
    termsOfService: 'https://navwarn.example/terms',
    tags: [ 'maritime', 'notices' ],
    root: 'https://api.navwarn.example/v1',
    requiredServerParams: [],
    tools: {
        listNotices: {
            method: 'GET',
            path: '/notices',
            description: 'Warnings in force in the approach to one port.',
            parameters: [
                { position: { key: 'port', value: '{{USER_PARAM}}', location: 'query' }, z: { primitive: 'string()', options: [ 'length(5)' ] } }
            ],
            output: {
                mimeType: 'application/json',
                schema: {
                    type: 'array',
                    items: {
                        type: 'object',
                        properties: {
                            title: { type: 'string', description: 'Subject of the warning' },
                            until: { type: 'string', description: 'UTC time at which it ends' }
                        }
                    }
                }
            },
            tests: [
                { _description: 'An estuary port', port: 'DECUX' },
                { _description: 'An island port', port: 'DEHGL' },
                { _description: 'A Dutch port', port: 'NLDZL' }
            ],
            meta: { isReadOnly: true, isConcurrencySafe: true, isDestructive: false, searchHint: 'navigational warnings in force', aliases: [], alwaysLoad: false }
        }
    }
}
