import type { Charge } from '../budget/entries.ts';
import type { Meter } from '../budget/meter.ts';
import { promptTokens, type Usage, worstCase } from '../budget/prices.ts';
import type { Call, Caller } from './call.ts';
import type { Route } from './directory.ts';
import { promptBound, promptOverheadTokens } from './prompt-bound.ts';
import type { ModelRequest, OwnQuote } from './protocol.ts';
import { classify, wasTurnedAway } from './provider-error.ts';
import { watchStream } from './watch-stream.ts';

/**
 * What a call cost, by its reported usage or by the provider's own word. Each lever's saving is one step on the way
 * down from the large tier with no cache, so that they add up.
 */
export function chargeFor({ model, tariff }: Route, usage: Usage, caller: Caller, statedUsd?: number): Charge {
  const usd = tariff(usage);
  const unbatched = usage.batch ? tariff({ ...usage, batch: false }) : usd;
  const plain = { ...usage, input: promptTokens(usage), cacheRead: 0, cacheWrite: 0, cacheWriteHour: 0, batch: false };
  const uncached = tariff(plain);
  const routing = (caller.largeTariff?.(plain) ?? uncached) - uncached;
  const saved = Object.entries({ routing, prefix: uncached - unbatched, batch: unbatched - usd }).filter(
    ([, amount]) => amount !== 0,
  );
  return {
    model: model.name,
    billing: model.billing,
    agent: caller.agent,
    usd: statedUsd ?? usd,
    usage,
    ...(saved.length > 0 && { saved: Object.fromEntries(saved) }),
  };
}

export function quoteFor({ model, tariff }: Route, request: ModelRequest, batch?: boolean): OwnQuote {
  // The window is no bound on the bill: for most providers it is an assumption, and a low one.
  const bound = promptBound(request, model);
  return {
    promptTokens: bound,
    costOf: (output) => worstCase(tariff, bound, output, { fast: request.fast && model.fast, batch }),
    outputTokens: Math.min(request.maxOutputTokens, model.maxOutputTokens),
  };
}

/** One attempt at a call: reserve its worst case, make it, and settle however it ends. */
export function meteredCall(meter: Meter, stallMs: number): Call {
  return async (route, request, caller) => {
    const { model, tariff, provider } = route;
    const quote = request.quote ?? quoteFor(route, request);
    const { promptTokens: bound, costOf } = quote;
    const reservation = await meter.reserve({ ...quote, model: model.name }, caller);
    const maxOutputTokens = reservation.outputTokens;
    const stream = watchStream(caller, quote.stallMs ?? (model.billing === 'local' ? stallMs * 5 : stallMs));

    function settleUnreported(whole: boolean): Usage {
      const usage = stream.estimate(Math.ceil((bound - promptOverheadTokens) / 3), maxOutputTokens);
      const charge = chargeFor(route, usage, caller);
      const output = Math.min(maxOutputTokens, stream.mostOutput(whole));
      const atMostUsd = Math.max(charge.usd, stream.knowsPrompt() ? tariff({ ...usage, output }) : costOf(output));
      meter.settle(reservation, { ...charge, estimated: true, atMostUsd }, caller);
      return usage;
    }

    if (caller.signal.aborted) {
      stream.end();
      meter.release(reservation);
      throw caller.signal.reason;
    }
    const reply = await provider
      .complete(model, { ...request, maxOutputTokens }, stream.listener)
      .catch((error) => {
        if (stream.mayBeBilled() || !wasTurnedAway(error)) settleUnreported(false);
        else meter.release(reservation);
        throw stream.listener.signal.aborted ? stream.listener.signal.reason : classify(error);
      })
      .finally(stream.end);
    if (!reply.usage) return { ...reply, usage: settleUnreported(true) };
    meter.settle(reservation, chargeFor(route, reply.usage, caller, reply.usd), caller);
    // Ollama leaves what it had cached out of its count.
    const counted =
      route.connection.protocol === 'ollama'
        ? undefined
        : { model: model.name, tokens: promptTokens(reply.usage) + reply.usage.output };
    return { ...reply, message: { ...reply.message, counted }, usage: reply.usage };
  };
}
