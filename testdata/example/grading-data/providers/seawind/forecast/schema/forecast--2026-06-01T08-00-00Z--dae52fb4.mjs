export const main = {
    namespace: 'seawind',
    name: 'MarineForecast',
    description: 'Wind and gust forecasts for coastal waters. The free tier allows 1,000 calls a day.',
    version: '4.0.0',
    docs: [ 'https://seawind.example/docs/api' ],
    termsOfService: 'https://seawind.example/terms',
    tags: [ 'maritime', 'forecast' ],
    root: 'https://api.seawind.example/v1',
    requiredServerParams: [ 'SEAWIND_API_KEY' ],
    headers: { 'X-Api-Key': '{{SERVER_PARAM:SEAWIND_API_KEY}}' },
    tools: {
        getWind: {
            method: 'GET',
            path: '/wind',
            description: 'Hourly wind forecast at one port.',
            parameters: [
                { position: { key: 'port', value: '{{USER_PARAM}}', location: 'query' }, z: { primitive: 'string()', options: [ 'length(5)' ] } },
                { position: { key: 'unit', value: '{{USER_PARAM}}', location: 'query' }, z: { primitive: 'enum(knots,beaufort)', options: [ 'default(knots)' ] } }
            ],
            output: {
                mimeType: 'application/json',
                schema: {
                    type: 'array',
                    items: {
                        type: 'object',
                        properties: {
                            time: { type: 'string', description: 'UTC time' },
                            speed: { type: 'number', description: 'Mean wind speed' },
                            gust: { type: 'number', description: 'Highest gust' }
                        }
                    }
                }
            },
            tests: [
                { _description: 'An estuary port', port: 'DECUX', unit: 'knots' },
                { _description: 'An island port', port: 'DEHGL', unit: 'beaufort' },
                { _description: 'A Dutch port', port: 'NLDZL' }
            ],
            meta: { isReadOnly: true, isConcurrencySafe: true, isDestructive: false, searchHint: 'wind gust forecast', aliases: [], alwaysLoad: false }
        },
        getVisibility: {
            method: 'GET',
            path: '/visibility',
            description: 'Hourly visibility forecast at one port.',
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
                            time: { type: 'string', description: 'UTC time' },
                            metres: { type: 'number', description: 'Expected visibility' }
                        }
                    }
                }
            },
            tests: [
                { _description: 'An estuary port', port: 'DECUX' },
                { _description: 'An island port', port: 'DEHGL' },
                { _description: 'A Dutch port', port: 'NLDZL' }
            ],
            meta: { isReadOnly: true, isConcurrencySafe: true, isDestructive: false, searchHint: 'fog visibility forecast', aliases: [], alwaysLoad: false }
        }
    }
}
