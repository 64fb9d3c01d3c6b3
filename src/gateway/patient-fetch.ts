import { EnvHttpProxyAgent, FormData, fetch, Request, Response } from 'undici';
import httpParser from 'undici/lib/llhttp/llhttp_simd-wasm.js';
import { compileUnoptimised } from '../store/wasm-optimiser.ts';
import { attempt } from '../text/attempt.ts';
import './light-headers.ts';

export type Proxies = { httpProxy?: string; httpsProxy?: string; noProxy?: string };

// The SDKs use these globals, which would otherwise load Node's own copy of undici beside this one.
Object.assign(globalThis, { FormData, Request, Response });

/**
 * Optimising undici's HTTP parser would take longer than all the rest of a turn. V8 gives undici this module when
 * it compiles the same bytes, for as long as the module is held. A processor with no SIMD gets another from undici.
 */
const held = new Set([attempt(() => compileUnoptimised(httpParser))]);
process.once('exit', () => held.clear());

/** A fetch with no time limits of its own, since the gateway watches for stalls. */
export function patientFetch({ httpProxy = '', httpsProxy = '', noProxy = '' }: Proxies = {}): typeof globalThis.fetch {
  const patient = { headersTimeout: 0, bodyTimeout: 0 };
  const dispatcher = new EnvHttpProxyAgent({ ...patient, httpProxy, httpsProxy, noProxy, proxyTunnel: false });
  const send: typeof fetch = (url, init) => fetch(url, { ...init, dispatcher });
  return send as unknown as typeof globalThis.fetch;
}
