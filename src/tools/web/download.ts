import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import type { LookupFunction } from 'node:net';
import { Agent, type Dispatcher, EnvHttpProxyAgent, fetch, type Response } from 'undici';
import { rootCause } from '../../gateway/provider-error.ts';
import { proxiesFor } from '../../gateway/transport.ts';
import type { Environment } from '../../store/home.ts';
import { formatDuration } from '../../text/amounts.ts';
import { codeOf, messageOf, UserError } from '../../text/user-error.ts';
import { isPrivateAddress, looksPrivate } from './private-address.ts';
import { parseAddress } from './web-address.ts';

export type Download = { url: string; aliases: string[]; contentType: string; bytes: Buffer };

export type Errand = {
  env: Environment;
  signal: AbortSignal;
  /** Throws where this address, the first or one that a redirect names, may not be fetched. */
  admit(url: URL, hop: { isPrivate: boolean; redirected: boolean }): void;
  resolve?(hostname: string): Promise<LookupAddress[]>;
  timeoutMs?: number;
};

const maxBytes = 5 * 2 ** 20;
const maxRedirects = 10;
const headers = {
  'user-agent': 'Mozilla/5.0 (compatible; Weft)',
  accept: 'text/html, text/markdown, text/plain;q=0.9, */*;q=0.5',
};

/** One GET, within limits of size and time, with every address on the way put to `admit`. */
export async function download(first: URL, errand: Errand): Promise<Download> {
  const { timeoutMs = 30_000 } = errand;
  const timeout = AbortSignal.timeout(timeoutMs);
  const signal = AbortSignal.any([errand.signal, timeout]);
  const aliases: string[] = [];
  for (let url = first; aliases.length <= maxRedirects; ) {
    let dispatcher: Dispatcher | undefined;
    try {
      dispatcher = await dispatcherFor(url, aliases.length > 0, { ...errand, signal });
      const response = await fetch(url, { dispatcher, signal, headers, redirect: 'manual' });
      const location = [301, 302, 303, 307, 308].includes(response.status) && response.headers.get('location');
      if (!location) {
        if (!response.ok) throw new UserError(`${url} answered HTTP ${response.status}.`);
        const contentType = response.headers.get('content-type') ?? '';
        return { url: url.href, aliases, contentType, bytes: await bodyOf(response, url) };
      }
      aliases.push(url.href);
      url = parseAddress(new URL(escaped(location), url).href);
    } catch (error) {
      errand.signal.throwIfAborted();
      if (timeout.aborted) throw new UserError(`${url} was not read within ${formatDuration(timeoutMs)}.`);
      if (!(error instanceof TypeError)) throw error;
      const cause = rootCause(error);
      const reason = codeOf(cause) ?? messageOf(cause);
      if (/SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)/.test(reason))
        throw new UserError(
          `The certificate of ${url.host} is not trusted. NODE_EXTRA_CA_CERTS can name its authority.`,
        );
      throw new UserError(`${url} cannot be reached (${reason}).`);
    } finally {
      await dispatcher?.destroy();
    }
  }
  throw new UserError(`${first} redirects more than ${maxRedirects} times.`);
}

/** A header's bytes arrive as one character each, which a URL would encode as UTF-8 a second time. */
const escaped = (header: string) =>
  header.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);

/** The name is resolved once, and the connection goes to the addresses that were judged, so it cannot change between. */
async function dispatcherFor(url: URL, redirected: boolean, errand: Errand): Promise<Dispatcher> {
  const { env, signal, admit, resolve = (name) => lookup(name, { all: true }) } = errand;
  admit(url, { isPrivate: false, redirected });
  const name = url.hostname.replace(/^\[|\]$/g, '');
  const aborted = new Promise<[]>((settle) => signal.addEventListener('abort', () => settle([])));
  // Behind a proxy, public names often resolve only there.
  const addresses = await Promise.race([resolve(name).catch(() => []), aborted]);
  signal.throwIfAborted();
  const [first] = addresses;
  const isPrivate = first ? addresses.some(({ address }) => isPrivateAddress(address)) : looksPrivate(url);
  if (isPrivate) admit(url, { isPrivate, redirected });

  const pinned: LookupFunction = (_name, { all }, done) => {
    if (!first) done(Object.assign(new Error(`${name} was not found`), { code: 'ENOTFOUND' }), '');
    else if (all) done(null, addresses);
    else done(null, first.address, first.family);
  };
  const connect = { lookup: pinned };
  const proxies = proxiesFor(url.href, true, env);
  return proxies ? new EnvHttpProxyAgent({ ...proxies, connect, proxyTunnel: false }) : new Agent({ connect });
}

/** Counted after decompression, since a small answer can unpack to any size. */
async function bodyOf(response: Response, url: URL): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > maxBytes) throw new UserError(`${url} is over the limit of 5 MiB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
