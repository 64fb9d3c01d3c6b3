import type { IncomingMessage, ServerResponse } from 'node:http';
import { capPhrase, formatAmount } from '../../budget/caps.ts';
import type { Account, Shortfall } from '../../budget/meter.ts';
import { promptTokens } from '../../budget/prices.ts';
import { formatUsd } from '../../text/amounts.ts';
import { digest } from '../../text/digest.ts';
import type { StoredAnswer } from '../caches/answer-store.ts';
import { keep, serve } from '../caches/answers.ts';
import { createLeaders } from '../caches/leaders.ts';
import type { Caller } from '../call.ts';
import type { Route } from '../directory.ts';
import { explain } from '../explain.ts';
import type { Gateway } from '../gateway.ts';
import type { Provider } from '../protocol.ts';
import { ProviderError } from '../provider-error.ts';
import { type Body, type Dialect, type Reading, Refusal } from './dialect.ts';
import { type HangUp, watchHangUp } from './hang-up.ts';
import { quoteReading } from './quote.ts';
import { type Relayed, relay, TurnedAway } from './relay.ts';
import type { Upstream } from './upstream.ts';

/** Who pays for a gateway's calls. Without `awaitBudget`, a cap that is reached is the client's error. */
export type ProxyAccount = Omit<Account, 'awaitBudget'> & Partial<Pick<Account, 'awaitBudget'>>;

export type Exchange = {
  incoming: IncomingMessage;
  outgoing: ServerResponse;
  dialect: Dialect;
  route: Route;
  body: Body;
};

/** A reply that does not stream is silent for as long as the provider may work on it. */
const longestSilenceMs = 3_600_000;
const maxRemembered = 10_000;

/** Takes a client's call through the exact cache, the shared rate limit and the meter. Retrying is the client's job. */
export function createProxyCall(gateway: Gateway, upstream: Upstream, account: ProxyAccount, webSearch = false) {
  const leaders = createLeaders<StoredAnswer>();
  /** How many tokens the conversation came to with each reply, for requests that go on from one. */
  const sizes = new Map<string, number>();

  async function forward(exchange: Exchange, reading: Reading, caller: Caller, hangUp: HangUp): Promise<Relayed> {
    const { incoming, outgoing, dialect, route, body } = exchange;
    const { connection } = route;
    const { choices = 1, after = '' } = reading;
    const quote = quoteReading(route, reading, Buffer.byteLength(JSON.stringify(body)), sizes.get(after));
    // The meter can bound what a model wrote before we hung up only for a single stream. Any other is seen to its end.
    const stoppable = body.stream === true && choices === 1 && !reading.terms.searches;
    let relayed: Relayed | undefined;
    let refused: TurnedAway | undefined;

    const complete: Provider['complete'] = async (_model, { maxOutputTokens }, listener) => {
      const sent = JSON.stringify(reading.send(maxOutputTokens / choices));
      hangUp.heeded = stoppable;
      refused = undefined;
      try {
        const signal = AbortSignal.any([listener.signal, account.signal]);
        relayed = await relay(
          await upstream(connection, incoming, sent, signal),
          { dialect, reading, connection, outgoing },
          listener,
        );
        return {
          message: { role: 'assistant', text: '', calls: [] },
          stop: 'end',
          usage: relayed.usage,
          usd: relayed.usd,
        };
      } catch (error) {
        if (error instanceof TurnedAway) refused = error;
        throw error;
      } finally {
        hangUp.heeded = true;
      }
    };
    async function refuse(shortfall: Shortfall): Promise<void> {
      // Some clients show words of their own for this error.
      account.warn(`a call was refused, as it did not fit ${capPhrase(shortfall.cap, account.jobCapPhrase)}`);
      throw overCap(dialect, shortfall, quote.unseen);
    }
    const awaitBudget = account.awaitBudget ?? refuse;
    const request = {
      system: '',
      messages: [],
      tools: [],
      maxOutputTokens: quote.outputTokens,
      quote: { ...quote, stallMs: body.stream === true ? undefined : longestSilenceMs },
    };
    try {
      await gateway.attempt({ ...route, provider: { ...route.provider, complete } }, request, {
        ...caller,
        awaitBudget,
      });
    } catch (error) {
      if (!(error instanceof ProviderError)) throw error;
      throw refused ?? new Refusal(error.fault === 'limited' ? 503 : 502, explain(connection, error));
    }
    if (relayed?.id && relayed.usage) sizes.set(relayed.id, promptTokens(relayed.usage) + relayed.usage.output);
    if (sizes.size > maxRemembered) sizes.delete(sizes.keys().next().value as string);
    return relayed as Relayed;
  }

  return async (exchange: Exchange): Promise<void> => {
    const { incoming, outgoing, dialect, route, body } = exchange;
    const reading = dialect.read(body, route);
    if (reading.terms.searches && !webSearch) {
      throw new Refusal(
        400,
        'No provider limits what a web search can cost, so a cap might not hold. Leave the tool out, or start the gateway with --web-search.',
      );
    }
    const hangUp = watchHangUp(outgoing, account.signal);
    const caller: Caller = {
      ...account,
      awaitBudget: async () => {},
      signal: hangUp.signal,
      agent: 'gateway',
      text() {},
      retrying() {},
    };
    const cached =
      reading.repeatable &&
      !reading.unseen &&
      !reading.after &&
      !/no-(cache|store)/.test(incoming.headers['cache-control'] ?? '');
    const key = cached && digest([route.connection.url, dialect.path, incoming.headers['anthropic-beta'], body]);

    try {
      let known = key ? gateway.answers.read(key) : undefined;
      while (key && !known && leaders.has(key)) known = await leaders.follow(key, caller.signal);
      if (known) {
        await serve(gateway.meter, route, caller, known, 'exact');
        const type = known.text.startsWith('{') ? 'application/json' : 'text/event-stream';
        return void outgoing.writeHead(200, { 'content-type': type, 'x-weft-cache': 'exact' }).end(known.text);
      }
      const lead = key ? leaders.lead(key, caller) : undefined;
      try {
        const { answer, last, usage, complete } = await forward(exchange, reading, caller, hangUp);
        if (key && complete && usage) {
          known = { at: Date.now(), text: answer.text.trimStart(), input: promptTokens(usage), output: usage.output };
          keep(gateway.answers, key, known, caller);
        }
        if (!outgoing.headersSent) outgoing.writeHead(answer.status, answer.headers);
        outgoing.end(last);
      } finally {
        lead?.end(known);
      }
    } finally {
      hangUp.end();
    }
  };
}

function overCap({ outOfMoney }: Dialect, { cap, limit, used, needed }: Shortfall, unseen?: string): Refusal {
  const whose = capPhrase(cap, "this gateway's budget");
  const why = unseen ? ` It names ${unseen}, so it counts as a full context window.` : '';
  const advice =
    cap === 'job' ? 'Start the gateway again with a larger --budget.' : `Raise it with: weft budget ${cap} AMOUNT`;
  return new Refusal(
    outOfMoney,
    `This call could cost ${formatUsd(needed)}, and ${formatUsd(used)} of ${whose} of ${formatAmount(cap, limit)} is used.${why} ${advice}`,
  );
}
