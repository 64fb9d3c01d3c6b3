import type { Environment } from '../store/home.ts';
import { type Connection, isLoopback } from './connections.ts';
import type { Proxies } from './patient-fetch.ts';

export type Fetch = typeof globalThis.fetch;

/** curl takes a bare `host:port`, so people set one. */
const withScheme = (proxy?: string) => (!proxy || proxy.includes('://') ? proxy : `http://${proxy}`);

/** A server of the user's own on this machine is never reached through a proxy. */
export function proxiesFor(url: string, ownServer: boolean, env: Environment): Proxies | undefined {
  const httpProxy = withScheme(env.http_proxy || env.HTTP_PROXY);
  const httpsProxy = withScheme(env.https_proxy || env.HTTPS_PROXY);
  const proxied = Boolean(httpProxy || httpsProxy) && !(ownServer && isLoopback(url));
  return proxied ? { httpProxy, httpsProxy, noProxy: env.no_proxy || env.NO_PROXY } : undefined;
}

/**
 * Node's own fetch ignores the proxy variables, and gives up after five minutes without headers, which a model on
 * the user's own machine can need for a long prompt.
 */
export async function fetchAt(url: string, ownServer: boolean, env: Environment): Promise<Fetch> {
  const { patientFetch } = await import('./patient-fetch.ts');
  return patientFetch(proxiesFor(url, ownServer, env));
}

const isOwnServer = ({ protocol, name }: Connection) => protocol === 'chat' || name === 'ollama';

export const fetchFor = (connection: Connection, env: Environment): Promise<Fetch> =>
  fetchAt(connection.url, isOwnServer(connection), env);

/** For a provider's SDK. A call is a plain POST; proxies, redirects, uploads and listings take a whole fetch. */
export async function modelFetchFor(connection: Connection, env: Environment): Promise<Fetch> {
  const { postText } = await import('./post-text.ts');
  const proxies = proxiesFor(connection.url, isOwnServer(connection), env);
  // Any other form of entry in NO_PROXY is left for undici to read.
  const direct = !proxies || proxies.noProxy?.split(/[,\s]/).includes(new URL(connection.url).hostname);
  let whole: Promise<Fetch> | undefined;
  return async (url, init = {}) => {
    if (direct && typeof init.body === 'string') {
      const reply = await postText(String(url), init);
      if (reply.status < 300 || reply.status >= 400) return reply;
      await reply.text();
    }
    whole ??= fetchFor(connection, env);
    return (await whole)(url, init);
  };
}

/** Request options that give an SDK its body ready made. To encode one itself, it would load the whole of fetch. */
export const asJson = (body: object, headers?: Record<string, string>) => ({
  body: JSON.stringify(body),
  headers: { 'content-type': 'application/json', ...headers },
});
