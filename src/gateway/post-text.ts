import { type IncomingMessage, request as overHttp } from 'node:http';
import { json, text } from 'node:stream/consumers';
import './light-headers.ts';

const connectMs = 10_000;

/**
 * Posts a model call over Node's own HTTP client, and gives as much of a `Response` as the SDKs read. Loading a whole
 * fetch would be a tenth of a headless turn, and its web streams a fifth of each call after that.
 */
export async function postText(url: string, { headers, body, signal }: RequestInit): Promise<Response> {
  const request = url.startsWith('https:') ? (await import('node:https')).request : overHttp;
  const sent = {
    'user-agent': 'Weft',
    ...Object.fromEntries(headers instanceof Headers ? headers : new Headers(headers)),
  };
  const options = { method: 'POST', headers: sent, signal: signal ?? undefined, timeout: connectMs };
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    const call = request(url, options, resolve).on('error', reject);
    // Once there is a connection the wait has no limit here, since the gateway watches for stalls.
    call.on('timeout', () => {
      if (call.socket?.connecting) call.destroy(Object.assign(new Error('it timed out'), { syscall: 'connect' }));
    });
    call.end(body);
  });
  const { statusCode: status = 0, statusMessage: statusText } = reply;
  return {
    url,
    status,
    statusText,
    ok: status >= 200 && status < 300,
    headers: new Headers(reply.headers as Record<string, string>),
    body: reply,
    text: () => text(reply),
    json: () => json(reply),
  } as unknown as Response;
}
