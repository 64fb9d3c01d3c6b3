import { Headers } from 'undici/lib/web/fetch/headers.js';

// The SDKs use this global, which would otherwise load the whole of Node's fetch.
Object.assign(globalThis, { Headers });
