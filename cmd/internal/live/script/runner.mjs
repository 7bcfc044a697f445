// flowvet's own runner: it reads one request from standard input, calls the tests on FlowMCP's runtime,
// and writes one reply. It judges nothing. flowvet embeds this file, and starts it under --permission.

import { AsyncLocalStorage } from 'node:async_hooks';
import { subscribe } from 'node:diagnostics_channel';
import { Socket } from 'node:net';
import process from 'node:process';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';

/**
 * @typedef {object} Setup What flowvet found for this schema. It is the script's one argument.
 * @property {string} runtime The runtime's entry module.
 * @property {string} file The schema, with links resolved.
 * @property {string} catalog
 * @property {string} lists The folder of shared lists, or empty.
 * @property {string[]} libraryBases The folders whose node_modules hold the libraries.
 * @property {number} timeoutMs For one call.
 *
 * @typedef {{ tool: string, test: number, input: object }} Call
 * @typedef {{ keys: string[], docs?: string, mock?: string, calls: Call[] }} RunnerRequest
 * @typedef {{ status: unknown, messages?: unknown, data?: unknown, dataAsString?: unknown }} Struct
 * @typedef {(call: Call) => Promise<Struct>} CallTool
 * @typedef {{ sharedLists?: object[], requiredLibraries?: string[], tools?: object, resources?: object }} Main
 * @typedef {(injected: { sharedLists: object, libraries: object }) => object} HandlersFactory
 *
 * @typedef {object} Runtime The part of flowmcp-core that is used.
 * @property {{
 *   fetch(call: object): Promise<Struct>,
 *   resolveSharedLists(lists: object): Promise<{ sharedLists: object }>,
 *   createHandlers(handlers: object): { handlerMap: object },
 * }} FlowMCP
 * @property {{ resolveExternal(libraries: object): Promise<{ libraries: object }> }} LibraryLoader
 */

const KiB = 1024;
const MiB = 1024 * KiB;
const retries = 3;
// With this exit code, flowvet shows standard error as the whole cause.
const explainedFailure = 70;
const errorCharacters = 900;
const shownBytes = 2 * KiB;
const errorBodyMs = 1000;
const largestBody = 64 * MiB;
const largestDocsPage = 2 * MiB;
const docsCharacters = 40 * KiB;
// Together the responses stay well under flowvet's limit of 4 MiB for a reply.
const allResponses = 2 * MiB;
const oneResponse = 256 * KiB;
const writeMethods = new Set(['PUT', 'PATCH', 'DELETE']);

/** @type {Setup} */
const setup = JSON.parse(process.argv[2] ?? '');
const plainFetch = globalThis.fetch;
const writeReply = process.stdout.write.bind(process.stdout);
const writeRemark = process.stderr.write.bind(process.stderr);
const exit = process.exit.bind(process);

/** @type {URL | undefined} The server that takes every request, if there is one. */
let mock;
/** @type {Set<unknown>} An error for each connection that would have gone past the mock. */
const refusedConnections = new Set();

/** One request, and the start of its answer. */
class Exchange {
    /** @type {Buffer} */
    answer = Buffer.alloc(0);
    /** @type {Promise<void>} Settles once the start of an error's body is read. */
    read = Promise.resolve();
    isHtml = false;

    /** @param {string} request The method, the address and the body. */
    constructor(request) {
        this.request = request;
    }

    /** @param {Uint8Array} chunk */
    keep(chunk) {
        if (this.answer.length < shownBytes) {
            this.answer = Buffer.concat([this.answer, chunk.subarray(0, shownBytes - this.answer.length)]);
        }
    }

    /** @param {Response} response A copy, as the runtime never reads the body of an error. */
    async readStart(response) {
        try {
            for await (const chunk of response.body?.values({ preventCancel: true }) ?? []) {
                this.keep(chunk);
                if (this.answer.length >= shownBytes) {
                    break;
                }
            }
        } catch {
            // What came before the body broke off is shown.
        }
        // Not awaited, as it settles only when the original has ended too.
        response.body?.cancel().catch(() => {});
    }

    /**
     * @param {number} limit In characters, for each text.
     * @returns {Promise<{ request: string, answer: string }>}
     */
    async show(limit) {
        await Promise.race([this.read, sleep(errorBodyMs)]);
        const text = this.answer.toString();
        return { request: this.request.slice(0, limit), answer: (this.isHtml ? visibleText(text) : text).slice(0, limit) };
    }
}

/** The requests of one call. */
class Traffic {
    /** @type {number[]} In the order of their answers, with 0 for a request that got none. */
    statuses = [];
    pending = 0;
    /** @type {{ complete: boolean }[]} Of the answers with success. One that broke off, or is being waited for, is not complete. */
    bodies = [];
    networkError = '';
    retryAfter = '';
    /** @type {Exchange | undefined} The request that was last sent or answered. */
    last;
    ended = new AbortController();

    /**
     * @param {number} status
     * @param {string | null | undefined} retryAfter
     */
    answered(status, retryAfter) {
        this.pending -= 1;
        this.statuses.push(status);
        this.retryAfter = retryAfter ?? '';
    }

    /** @param {unknown} error */
    failed(error) {
        this.answered(0, null);
        this.networkError = describe(error instanceof Error && error.cause ? error.cause : error);
    }

    /**
     * Whether the API still owes the call an answer, or the rest of one. A call that succeeded with
     * one whole answer may leave others behind, as it does when it takes the fastest of several hosts.
     * @param {boolean} succeeded
     * @returns {boolean}
     */
    unanswered(succeeded) {
        const partial = this.bodies.filter((body) => !body.complete).length;
        return this.pending + partial > 0 && (!succeeded || this.statuses.length <= partial);
    }
}

/** @type {AsyncLocalStorage<Traffic>} A request that outlives its call must not count for the next one. */
const currentTraffic = new AsyncLocalStorage();

/**
 * @param {unknown} error
 * @returns {string}
 */
function describe(error) {
    if (error instanceof AggregateError && error.errors.length > 0) {
        return describe(error.errors[0]);
    }
    return error instanceof Error ? error.message : String(error);
}

/** @type {typeof fetch} */
async function watchedFetch(input, init) {
    const original = input instanceof Request ? input : undefined;
    const method = (init?.method ?? original?.method ?? 'GET').toUpperCase();
    if (writeMethods.has(method)) {
        throw new Error(`flowvet does not send a ${method}, as it changes data`);
    }
    const traffic = currentTraffic.getStore() ?? new Traffic();
    const ownSignal = init?.signal ?? original?.signal;
    const signal = AbortSignal.any(ownSignal ? [traffic.ended.signal, ownSignal] : [traffic.ended.signal]);
    // A malformed address or header throws here: that is the schema's fault, and no silence of the API.
    const request = new Request(input, { ...init, signal });
    const body = typeof init?.body === 'string' || init?.body instanceof URLSearchParams ? ` ${init.body}` : '';
    const exchange = new Exchange(`${method} ${request.url}${body}`);
    traffic.last = exchange;
    traffic.pending += 1;
    try {
        const response = await plainFetch(mock ? await toMock(request, mock) : request);
        traffic.answered(response.status, response.headers.get('retry-after'));
        exchange.isHtml = /html/i.test(response.headers.get('content-type') ?? '');
        if (!response.ok) {
            exchange.read = exchange.readStart(response.clone());
        }
        return watchBody(response, traffic, exchange);
    } catch (error) {
        // If the mock redirects to another host, the call fails, and the schema is not at fault.
        refusedConnections.delete(error instanceof Error && error.cause);
        traffic.failed(error);
        throw error;
    } finally {
        traffic.last = exchange;
    }
}

/**
 * @param {Request} request
 * @param {URL} server
 * @returns {Promise<Request>}
 */
async function toMock(request, server) {
    const { host, pathname, search } = new URL(request.url);
    const headers = new Headers(request.headers);
    headers.set('x-forwarded-host', host);
    const { method, redirect, signal } = request;
    const body = request.body ? await request.arrayBuffer() : null;
    return new Request(server.origin + server.pathname.replace(/\/$/, '') + pathname + search, { method, headers, body, redirect, signal });
}

/**
 * Keeps libraries that do not use fetch, and redirects, from reaching a real host. Node's HTTP and TLS also connect through this method.
 * @param {URL} server
 */
function connectOnlyTo(server) {
    const allowed = `${server.hostname.replaceAll(/[[\]]/g, '')} ${server.port || (server.protocol === 'https:' ? 443 : 80)}`;
    Socket.prototype.connect = new Proxy(Socket.prototype.connect, {
        apply(connect, /** @type {Socket} */ socket, args) {
            const [options] = args.flat();
            if (!options?.path && `${options?.host} ${options?.port}` === allowed) {
                return Reflect.apply(connect, socket, args);
            }
            const error = new Error('under --mock, flowvet connects to no other host');
            refusedConnections.add(error);
            process.nextTick(() => socket.destroy(error));
            return Object.assign(socket, { connecting: true });
        },
    });
}

/**
 * Notes a body that breaks off or stalls, and keeps an endless one from filling the memory.
 * @param {Response} response
 * @param {Traffic} traffic
 * @param {Exchange} exchange
 * @returns {Response}
 */
function watchBody(response, traffic, exchange) {
    if (!response.ok || !response.body) {
        return response;
    }
    const reader = response.body.getReader();
    const body = { complete: true }; // a tool need not read it
    traffic.bodies.push(body);
    let size = 0;
    const stream = new ReadableStream(
        {
            async pull(controller) {
                body.complete = false;
                const chunk = await reader.read();
                body.complete = true;
                if (chunk.done) {
                    controller.close();
                    return;
                }
                size += chunk.value.byteLength;
                if (size > largestBody) {
                    throw new Error(`the HTTP response is over ${largestBody / MiB} MiB`);
                }
                exchange.keep(chunk.value);
                controller.enqueue(chunk.value);
            },
            cancel: (reason) => reader.cancel(reason),
        },
        { highWaterMark: 0 },
    );
    const copy = new Response(stream, response);
    return Object.defineProperties(copy, { url: { value: response.url }, redirected: { value: response.redirected } });
}

/**
 * @typedef {{ request: import('node:http').ClientRequest, response?: import('node:http').IncomingMessage, error?: unknown }} HttpEvent
 * @param {string} name
 * @param {(event: HttpEvent) => void} listener
 */
function onHttp(name, listener) {
    subscribe(`http.client.${name}`, (event) => listener(/** @type {HttpEvent} */ (event)));
}

/** Libraries such as ethers use node:http, and not fetch. */
function watchNodeHttp() {
    /** @type {WeakMap<object, Traffic>} */
    const trafficOf = new WeakMap();
    onHttp('request.created', ({ request }) => {
        const traffic = currentTraffic.getStore() ?? new Traffic();
        trafficOf.set(request, traffic);
        traffic.last = new Exchange(`${request.method} ${request.protocol}//${request.getHeader('host') ?? request.host}${request.path}`);
        traffic.pending += 1;
        traffic.ended.signal.addEventListener('abort', () => request.on('error', () => {}).destroy());
    });
    onHttp('response.finish', ({ request, response }) => {
        const traffic = trafficOf.get(request);
        traffic?.answered(response?.statusCode ?? 0, response?.headers['retry-after']);
        if (response?.statusCode === 200) {
            traffic?.bodies.push(response);
        }
    });
    onHttp('request.error', ({ request, error }) => trafficOf.get(request)?.failed(error));
}

/**
 * @template T
 * @param {Promise<T>} work
 * @param {() => string} describeLateness
 * @returns {Promise<T>}
 */
async function inTime(work, describeLateness) {
    const done = new AbortController();
    const late = sleep(setup.timeoutMs, undefined, { signal: done.signal }).then(() => {
        throw new Error(`${describeLateness()} within ${setup.timeoutMs / 1000} s`);
    });
    try {
        return await Promise.race([work, late]);
    } finally {
        done.abort();
    }
}

/**
 * Loads the schema as `flowmcp call` does.
 * @param {Runtime} runtime
 * @param {string[]} keys
 * @returns {Promise<CallTool>}
 */
async function loadSchema(runtime, keys) {
    const serverParams = Object.fromEntries(keys.map((name) => [name, process.env[name]]));
    /** @type {{ main: Main, handlers?: HandlersFactory }} */
    const { main, handlers } = await import(pathToFileURL(setup.file).href);
    const handlerMap = handlers ? await loadHandlers(runtime, main, handlers) : {};
    return (call) => runtime.FlowMCP.fetch({ main, handlerMap, serverParams, userParams: structuredClone(call.input), routeName: call.tool });
}

/**
 * @param {Runtime} runtime
 * @param {Main} main
 * @param {HandlersFactory} factory
 * @returns {Promise<object>}
 */
async function loadHandlers({ FlowMCP, LibraryLoader }, main, factory) {
    const sharedListRefs = main.sharedLists ?? [];
    const { sharedLists } = await FlowMCP.resolveSharedLists({ sharedListRefs, listsDir: setup.lists });
    const { libraries } = await LibraryLoader.resolveExternal({
        requiredLibraries: main.requiredLibraries ?? [],
        resolveBases: setup.libraryBases,
        installHintBase: setup.catalog,
    });
    const hooks = factory({ sharedLists, libraries });
    const routeNames = Object.keys(hooks ?? {});
    return FlowMCP.createHandlers({ handlersFn: () => hooks, sharedLists, libraries, routeNames, resources: main.resources }).handlerMap;
}

/**
 * @param {string} retryAfter Seconds, a date, or empty.
 * @param {number} attempt From 0.
 * @returns {number} Milliseconds.
 */
function pauseBeforeRetry(retryAfter, attempt) {
    const asked = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
    return Number.isNaN(asked) ? 1000 * 2 ** attempt : Math.max(0, asked);
}

/**
 * @param {() => Promise<Struct>} callOnce
 * @param {Traffic} traffic
 * @returns {Promise<Struct>}
 */
async function withRetries(callOnce, traffic) {
    const deadline = performance.now() + setup.timeoutMs;
    for (let attempt = 0; ; attempt += 1) {
        const struct = await callOnce();
        const pause = pauseBeforeRetry(traffic.retryAfter, attempt);
        const status = traffic.statuses.at(-1);
        const mayRetry = status === 429 || (status === 503 && traffic.retryAfter !== '');
        if (!mayRetry || attempt === retries || performance.now() + pause >= deadline) {
            return struct;
        }
        await sleep(pause, undefined, { signal: traffic.ended.signal });
    }
}

/**
 * A response over the limit is sent as a string: the start of its JSON text.
 * @param {Struct} struct
 * @param {number} limit In bytes.
 * @returns {{ responseBytes: number, response: unknown }}
 */
function cutResponse(struct, limit) {
    let text;
    try {
        text = JSON.stringify(struct.data) ?? 'null';
    } catch {
        text = JSON.stringify(struct.dataAsString ?? null); // the runtime's text for a cycle or a BigInt
    }
    const bytes = Buffer.from(text);
    // Escaping can double a text's size.
    const response = bytes.length <= limit ? JSON.parse(text) : bytes.subarray(0, limit / 2 - 2).toString();
    return { responseBytes: bytes.length, response };
}

/**
 * @param {CallTool} callTool
 * @param {Call} call
 * @param {number} responseLimit
 * @returns {Promise<object>}
 */
async function runTest(callTool, call, responseLimit) {
    const traffic = new Traffic();
    const started = performance.now();
    /** @type {Struct} */
    let struct;
    try {
        const work = currentTraffic.run(traffic, () => withRetries(() => callTool(call), traffic));
        struct = await inTime(work, () => (traffic.unanswered(false) ? 'the API gave no answer' : 'the call did not end'));
    } catch (error) {
        struct = { status: false, messages: [describe(error)] };
    }
    const status = Boolean(struct.status);
    const http = traffic.unanswered(status) ? [...traffic.statuses, 0] : [...traffic.statuses];
    const result = { tool: call.tool, test: call.test, status, http, durationMs: Math.round(performance.now() - started) };
    const cause = traffic.statuses.at(-1) === 0 ? ` (${traffic.networkError})` : '';
    const textLimit = Math.min(errorCharacters, responseLimit / 18);
    const shown = await traffic.last?.show(textLimit);
    traffic.ended.abort();
    if (status) {
        return { ...result, ...shown, ...cutResponse(struct, responseLimit) };
    }
    const error = [struct.messages ?? []].flat().map(describe).join(' ') + cause;
    return { ...result, ...shown, responseBytes: 0, error: error.slice(0, textLimit) };
}

/**
 * @param {string} html
 * @returns {string}
 */
function visibleText(html) {
    // An unclosed element runs to the end, which keeps the time linear.
    return html
        .replaceAll(/<(script|style|svg)\b.*?(?:<\/\1\s*>|$)|<!--.*?(?:-->|$)/gis, ' ')
        .replaceAll(/<[^<>]*>/g, ' ')
        .replaceAll(/\s+/g, ' ')
        .trim();
}

/**
 * @param {Response} response
 * @returns {Promise<string>}
 */
async function readDocsText(response) {
    const type = response.headers.get('content-type') ?? 'text/plain';
    if (!response.body || !/text|json|xml|yaml/i.test(type)) {
        return '';
    }
    const chunks = [];
    let size = 0;
    for await (const chunk of response.body) {
        chunks.push(chunk);
        size += chunk.byteLength;
        if (size > largestDocsPage) {
            break;
        }
    }
    const page = Buffer.concat(chunks).toString();
    return (/html/i.test(type) ? visibleText(page) : page).slice(0, docsCharacters);
}

/**
 * @param {string} address
 * @returns {Promise<{ http: number, text: string }>}
 */
async function fetchDocs(address) {
    const docs = { http: 0, text: '' };
    try {
        const response = await plainFetch(address, { signal: AbortSignal.timeout(setup.timeoutMs) });
        docs.http = response.status;
        docs.text = await readDocsText(response);
    } catch {
        // What was learnt so far is the result: no answer, or a status without text.
    }
    return docs;
}

/**
 * @param {string} message
 * @returns {never}
 */
function giveUp(message) {
    process.removeAllListeners('exit');
    // The runtime advises a rebuild, which would not help.
    const remark = /cannot load native addon/i.test(message) ? 'A library needs a native addon, which could leave the sandbox; test this schema with --runner.' : message;
    writeRemark(`${remark.slice(0, errorCharacters)}\n`);
    return exit(explainedFailure);
}

/** Keeps what a schema prints out of the reply, and says so when it ends the process. */
function guardProcess() {
    process.stdout.write = () => true;
    process.stderr.write = () => true;
    process.on('uncaughtException', (error) => giveUp(`The schema threw an error that nothing caught: ${describe(error)}`));
    process.on('exit', () => giveUp('The schema ended the process.'));
    // A loop that never yields stops these signs of life, and flowvet then ends the process.
    setInterval(() => writeRemark('\n'), 500);
}

async function run() {
    const request = /** @type {RunnerRequest} */ (await json(process.stdin));
    guardProcess();
    watchNodeHttp();
    globalThis.fetch = watchedFetch;
    if (request.mock) {
        mock = new URL(request.mock);
        connectOnlyTo(mock);
    }
    /** @type {Runtime} */
    const runtime = await import(pathToFileURL(setup.runtime).href).catch((error) => giveUp(`FlowMCP's runtime does not load: ${describe(error)}`));
    const callTool = await inTime(loadSchema(runtime, request.keys), () => 'it did not finish').catch((error) => giveUp(`The schema does not load: ${describe(error)}`));
    const responseLimit = Math.min(oneResponse, Math.floor(allResponses / request.calls.length));
    const results = [];
    for (const call of request.calls) {
        results.push(await runTest(callTool, call, responseLimit));
    }
    const docs = request.docs ? await fetchDocs(request.docs) : undefined;
    process.removeAllListeners('exit');
    // A schema may have left timers behind, so the process does not end by itself.
    writeReply(JSON.stringify({ docs, results, mock: request.mock, unmocked: refusedConnections.size > 0 }), () => exit(0));
}

await run();
