/** The entry that Node itself is built from: undici's fetch, without its mocks, caches and interceptors. */
declare module 'undici/index-fetch.js' {
  export { EnvHttpProxyAgent, FormData, fetch, Headers, Request, Response } from 'undici';
}

declare module 'undici/lib/llhttp/llhttp_simd-wasm.js' {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
