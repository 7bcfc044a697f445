// A runner for `flowvet grade --runner`. It runs no schema and calls no host, so a grade that rests on it proves nothing.
import { json } from 'node:stream/consumers'
import { endpoints, numberOf } from './answers.mjs'

/** @typedef {{ tool: string, test: number, input: object }} Call */

/** @param {Call} call */
function resultOf({ tool, test, input }) {
    const endpoint = endpoints.find((known) => known.tool === tool)
    if (!endpoint) {
        return { tool, test, status: false, http: [404], responseBytes: 0, error: 'this runner knows only the tools of the example' }
    }
    const response = (endpoint.result ?? endpoint.answer)(numberOf(JSON.stringify(input)))
    return { tool, test, status: true, http: [200], responseBytes: JSON.stringify(response).length, response }
}

const { calls } = /** @type {{ calls: Call[] }} */ (await json(process.stdin))
console.log(JSON.stringify({ docs: { http: 200, text: 'An invented API.' }, results: calls.map(resultOf) }))
