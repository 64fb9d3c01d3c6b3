import type { IncomingMessage } from 'node:http';
import type { Environment } from '../../store/home.ts';
import type { Connection } from '../connections.ts';
import { type Fetch, fetchAt } from '../transport.ts';

export type Upstream = (
  connection: Connection,
  incoming: IncomingMessage,
  body: string | undefined,
  signal: AbortSignal,
) => Promise<Response>;

/** What selects a feature goes on. What says who the client is to the provider, or how it is connected, does not. */
const passedOn =
  /^(anthropic-(version|beta)|openai-beta|user-agent|originator|(session|conversation)[-_]id|x-app|x-(claude|codex)-.*)$/;
const heldBack =
  /^(content-(length|encoding)|transfer-encoding|connection|keep-alive|set-cookie|location|access-control-.*)$/;

/** Makes a client's request again at the provider, with the real key. */
export function createUpstream(env: Environment): Upstream {
  const fetches = new Map<string, Promise<Fetch>>();
  return async ({ protocol, url, key }, incoming, body, signal) => {
    // The patient kind, since a reply that does not stream sends no headers until it is whole.
    const fetch = fetches.get(url) ?? fetchAt(url, true, env);
    fetches.set(url, fetch);
    const { pathname, search } = new URL(incoming.url ?? '', 'http://gateway');
    // OpenAI's base addresses end in /v1, and the others' do not.
    const path = protocol === 'responses' || protocol === 'chat' ? pathname.slice('/v1'.length) : pathname;
    const headers = {
      ...(protocol === 'anthropic' && { 'anthropic-version': '2023-06-01' }),
      ...Object.fromEntries(Object.entries(incoming.headers).filter(([name]) => passedOn.test(name))),
      ...(key && (protocol === 'anthropic' ? { 'x-api-key': key } : { authorization: `Bearer ${key}` })),
      'content-type': 'application/json',
    };
    // A redirect would take the key along.
    const request = { method: incoming.method, headers, body, signal, redirect: 'manual' as const };
    return (await fetch)(url.replace(/\/+$/, '') + path + search, request);
  };
}

/** A whole reply, ready to be sent to the client. */
export type Answer = { status: number; headers: Record<string, string>; text: string };

export const headersOf = (response: Response): Answer['headers'] =>
  Object.fromEntries([...response.headers].filter(([name]) => !heldBack.test(name)));

export async function answerOf(response: Response, { key }: Connection): Promise<Answer> {
  const { ok, status } = response;
  // The status of an error says that nothing was billed, whatever becomes of its text.
  const text = ok ? await response.text() : await response.text().catch(() => '');
  return { status, headers: headersOf(response), text: key && !ok ? text.replaceAll(key, '[key]') : text };
}
