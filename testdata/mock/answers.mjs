// The invented APIs of ../example/catalog.
import { createHash } from 'node:crypto'

/** @param {number} n */
const time = (n) => `2026-06-02T${10 + (n % 12)}:${10 + (n % 50)}:00Z`

/**
 * Each tool's path, and its answer for a number that stands for the request. Where a handler reshapes the answer, `result` is what it gives.
 * @type {{ tool: string, path: RegExp, answer: (n: number) => unknown, result?: (n: number) => unknown }[]}
 */
export const endpoints = [
    { tool: 'getWaves', path: /\/buoys\/nearest$/, answer: (n) => ({ time: time(n), hs_cm: n }), result: (n) => ({ time: time(n), height: n / 100 }) },
    { tool: 'listNotices', path: /\/notices$/, answer: (n) => [{ title: `Buoy ${n} is unlit`, until: time(n) }] },
    { tool: 'getStation', path: /\/stations\/\w+$/, answer: (n) => ({ channel: 6 + (n % 9), noticeHours: 1 + (n % 12) }) },
    { tool: 'searchBerths', path: /\/berths\/search$/, answer: (n) => [{ name: `Quay ${n}`, depth: 16 + (n % 5) }] },
    { tool: 'listOpenings', path: /\/openings$/, answer: (n) => [{ name: `Lock ${1 + (n % 4)}`, opens: time(n) }] },
    { tool: 'getWind', path: /\/wind$/, answer: (n) => [{ time: time(n), speed: 1 + (n % 7), gust: 3 + (n % 7) }] },
    { tool: 'getVisibility', path: /\/visibility$/, answer: (n) => [{ time: time(n), metres: 50 * n }] },
    { tool: 'getStreams', path: /\/streams$/, answer: (n) => [{ time: time(n), knots: n / 100, set: n }] },
    { tool: 'getTides', path: /\/tides$/, answer: (n) => [{ time: time(n), height: n / 100 }] },
]

/**
 * A number from 20 to 275, so that answers differ from request to request, but not from run to run.
 * @param {string} request
 */
export const numberOf = (request) => 20 + createHash('sha256').update(request).digest().readUInt8()
