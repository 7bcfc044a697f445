// A stand-in for the part of FlowMCP's runtime that runner.mjs uses. It knows only GET, query
// parameters and headers. The same tests run on the real runtime when FLOWVET_RUNTIME is set.

import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

function buildRequest(main, tool, userParams, serverParams) {
    const fill = (key, text) => text.replace(/\{\{(?:SERVER_PARAM:)?(\w+)\}\}/, (_, name) => (name === 'USER_PARAM' ? userParams[key] : serverParams[name]));
    const url = new URL(main.root + tool.path);
    for (const { position } of tool.parameters) {
        url.searchParams.set(position.key, fill(position.key, position.value));
    }
    const headers = Object.entries(main.headers ?? {}).map(([key, text]) => [key, fill(key, text)]);
    return { url: url.href, headers: Object.fromEntries(headers) };
}

async function send({ url, headers }) {
    const response = await fetch(url, { headers });
    if (!response.ok) {
        throw new Error(`HTTP ${response.status}: ${response.statusText}`);
    }
    return response.json();
}

export const FlowMCP = {
    async fetch({ main, handlerMap, userParams, serverParams, routeName }) {
        const request = buildRequest(main, main.tools[routeName], userParams, serverParams);
        const { executeRequest, postRequest } = handlerMap[routeName] ?? {};
        try {
            let data = executeRequest ? (await executeRequest({ payload: { ...request, userParams, serverParams } })).response : await send(request);
            if (postRequest) {
                data = (await postRequest({ response: data })).response;
            }
            return { status: true, messages: [], data };
        } catch (error) {
            return { status: false, messages: [error.message], data: null };
        }
    },

    async resolveSharedLists({ sharedListRefs, listsDir }) {
        const sharedLists = {};
        for (const { ref } of sharedListRefs) {
            const file = `${ref.replace(/[A-Z]/g, '-$&').toLowerCase()}.mjs`;
            sharedLists[ref] = (await import(pathToFileURL(join(listsDir, file)))).list.entries;
        }
        return { sharedLists };
    },

    createHandlers: ({ handlersFn, sharedLists, libraries }) => ({ handlerMap: handlersFn({ sharedLists, libraries }) }),
};

function loadLibrary(name, bases, installHintBase) {
    for (const base of bases) {
        try {
            return createRequire(join(base, 'index.js'))(name);
        } catch (error) {
            if (error.code !== 'MODULE_NOT_FOUND' && error.code !== 'ERR_ACCESS_DENIED') {
                throw error;
            }
        }
    }
    throw new Error(`A library is missing: npm install --prefix ${installHintBase} ${name}`);
}

export const LibraryLoader = {
    resolveExternal: async ({ requiredLibraries, resolveBases, installHintBase }) => ({
        libraries: Object.fromEntries(requiredLibraries.map((name) => [name, loadLibrary(name, resolveBases, installHintBase)])),
    }),
};
