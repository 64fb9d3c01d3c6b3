import { setTimeout as sleep } from 'node:timers/promises';
import type { Allowance, Hold } from '../budget/allowance.ts';
import type { Charge, Ledger, Spender } from '../budget/ledger.ts';
import { noUsage, type Usage, worstCase } from '../budget/prices.ts';
import { type Directory, explain, type Route } from './directory.ts';
import type { Message, Model, ModelRequest, Reply } from './protocol.ts';
import { classify, ProviderError } from './provider-error.ts';
import { watchStream } from './watch-stream.ts';

export type Retry = { attempt: number; of: number; delayMs: number; reason: string };

/** Who makes a call, and where its money and its progress go. */
export type Caller = {
  spender: Spender;
  allowance: Allowance;
  signal: AbortSignal;
  /** Returns once there may be room for a call that needs `usd`. */
  awaitBudget(usd: number): Promise<void>;
  charged(charge: Charge): void;
  text(delta: string): void;
  /** Whatever text came before is void. */
  retrying(retry: Retry): void;
};

/** Every call to a model passes here: route, reserve the worst case, call, settle. */
export type Gateway = {
  directory: Directory;
  call(model: Model, request: ModelRequest, caller: Caller): Promise<Reply & { usage: Usage }>;
};

export type Patience = { attempts: number; firstDelayMs: number; stallMs: number };

export const defaultPatience: Patience = { attempts: 6, firstDelayMs: 500, stallMs: 240_000 };
const longestRetryAfterMs = 600_000;
/** Providers add a preamble for tools and a few tokens around each message. */
const promptOverheadTokens = 600;
const imageTokens = 5000;

export function createGateway(directory: Directory, ledger: Ledger, patience = defaultPatience): Gateway {
  async function attempt(route: Route, request: ModelRequest, caller: Caller): Promise<Reply & { usage: Usage }> {
    const { model, tariff } = route;
    const bound = promptBound(request);
    // The window is no bound on the bill: for most providers it is an assumption, and a low one.
    const costOf = (output: number) => worstCase(tariff, bound, output);
    const wanted = Math.min(request.maxOutputTokens, model.maxOutputTokens);
    let hold: Hold | undefined;
    while (!hold) {
      hold = await caller.allowance.hold(costOf, wanted, caller.signal);
      if (!hold) await caller.awaitBudget(costOf(wanted));
    }
    try {
      caller.signal.throwIfAborted();
      const settle = ledger.reserve(caller.spender, model.name, hold.usd);
      const stream = watchStream(caller, model.billing === 'local' ? patience.stallMs * 5 : patience.stallMs);
      const maxOutputTokens = hold.outputTokens;
      const charge = (exact: Usage | undefined, statedUsd?: number): Usage => {
        const usage = exact ?? stream.estimate(Math.ceil((bound - promptOverheadTokens) / 3), maxOutputTokens);
        const entry = {
          model: model.name,
          billing: model.billing,
          usd: statedUsd ?? tariff(usage),
          usage,
          ...(!exact && { estimated: true }),
        };
        settle(entry);
        if (usage !== noUsage) caller.charged(entry);
        return usage;
      };
      const reply = await route.provider
        .complete(model, { ...request, maxOutputTokens }, stream.listener)
        .catch((error) => {
          charge(stream.mayBeBilled() ? undefined : noUsage);
          throw stream.listener.signal.aborted ? stream.listener.signal.reason : classify(error);
        })
        .finally(stream.end);
      return { ...reply, usage: charge(reply.usage, reply.usd) };
    } finally {
      hold.release();
    }
  }

  async function call(model: Model, request: ModelRequest, caller: Caller): Promise<Reply & { usage: Usage }> {
    const route = await directory.route(model.name);
    const seen = model.vision ? request : { ...request, messages: request.messages.map(withoutImages) };
    for (let tries = 1; ; tries++) {
      try {
        return await attempt(route, seen, caller);
      } catch (error) {
        if (!(error instanceof ProviderError)) throw error;
        const reason = explain(route.connection, error, model.id);
        const attempts =
          { transient: patience.attempts, unreachable: Math.min(3, patience.attempts) }[error.fault as string] ?? 1;
        const delayMs = error.retryAfterMs ?? patience.firstDelayMs * 2 ** (tries - 1) * (0.75 + Math.random() / 2);
        if (tries >= attempts)
          throw new ProviderError(tries > 1 ? `${reason} Tried ${tries} times.` : reason, error.fault);
        if (delayMs > longestRetryAfterMs) {
          throw new ProviderError(`${reason} It asks to wait ${Math.ceil(delayMs / 60_000)} minutes.`, error.fault);
        }
        caller.retrying({ attempt: tries + 1, of: attempts, delayMs: Math.ceil(delayMs), reason });
        await sleep(Math.ceil(delayMs), undefined, { signal: caller.signal });
      }
    }
  }

  return { directory, call };
}

/** No tokenizer makes more tokens than there are bytes. */
function promptBound({ system, tools, messages }: ModelRequest): number {
  let bound = promptOverheadTokens + Buffer.byteLength(system + JSON.stringify(tools));
  for (const message of messages) {
    const sent =
      message.role === 'assistant'
        ? JSON.stringify([message.replay?.items, message.text, message.calls])
        : message.text;
    bound += 16 + Buffer.byteLength(sent) + (message.role === 'user' ? (message.images?.length ?? 0) * imageTokens : 0);
  }
  return bound;
}

function withoutImages(message: Message): Message {
  if (message.role !== 'user' || !message.images?.length) return message;
  return {
    role: 'user',
    text: `${message.text}\n\n[${message.images.length} attached image(s) left out: this model cannot see]`,
  };
}
