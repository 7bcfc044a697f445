// A server for `flowvet test --mock`, on this machine only: node server.mjs [PORT]
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { endpoints, numberOf } from './answers.mjs'

const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? '/', 'http://127.0.0.1')
    const endpoint = endpoints.find(({ path }) => path.test(pathname))
    const n = numberOf(request.url + (await text(request)))
    response.writeHead(endpoint ? 200 : 404, { 'Content-Type': 'application/json' })
    response.end(JSON.stringify(endpoint ? endpoint.answer(n) : { error: 'no such endpoint' }))
})

server.listen(Number(process.argv[2] ?? 4010), '127.0.0.1', () => {
    const { port } = /** @type {import('node:net').AddressInfo} */ (server.address())
    console.log(`http://127.0.0.1:${port}`)
})
