import { Agent, EnvHttpProxyAgent, fetch } from 'undici';

export type Proxies = { httpProxy?: string; httpsProxy?: string; noProxy?: string };

/** A fetch with no time limits of its own, since the gateway watches for stalls. */
export function patientFetch(proxies?: Proxies): typeof globalThis.fetch {
  const patient = { headersTimeout: 0, bodyTimeout: 0 };
  const dispatcher = proxies
    ? new EnvHttpProxyAgent({ ...patient, ...proxies, proxyTunnel: false })
    : new Agent(patient);
  const send: typeof fetch = (url, init) => fetch(url, { ...init, dispatcher });
  return send as unknown as typeof globalThis.fetch;
}
