export const main = {
    namespace: 'pilotage',
    name: 'PilotStations',
    description: 'Boarding places, radio channels and notice periods of sea pilots.',
    version: '4.0.0',
    docs: [ 'https://pilotage.example/docs/api' ],
    termsOfService: 'https://pilotage.example/terms',
    tags: [ 'maritime', 'stations' ],
    root: 'https://api.pilotage.example/v1',
    requiredServerParams: [],
    tools: {
        getStation: {
            method: 'GET',
            path: '/stations/{{port}}',
            description: 'The pilot station that serves one port.',
            parameters: [
                { position: { key: 'port', value: '{{USER_PARAM}}', location: 'insert' }, z: { primitive: 'string()', options: [ 'length(5)' ] } }
            ],
            output: {
                mimeType: 'application/json',
                schema: {
                    type: 'object',
                    properties: {
                        channel: { type: 'number', description: 'VHF channel' },
                        noticeHours: { type: 'number', description: 'Notice that the station needs' }
                    }
                }
            },
            tests: [
                { _description: 'An estuary port', port: 'DECUX' },
                { _description: 'An island port', port: 'DEHGL' },
                { _description: 'A Dutch port', port: 'NLDZL' }
            ],
            meta: { isReadOnly: true, isConcurrencySafe: true, isDestructive: false, searchHint: 'pilot boarding notice', aliases: [], alwaysLoad: false }
        }
    }
}
