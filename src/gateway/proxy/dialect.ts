import type * as z from 'zod/mini';
import type { Terms, Usage } from '../../budget/prices.ts';
import { conform } from '../../text/schema-issues.ts';
import type { Connection } from '../connections.ts';
import type { Route } from '../directory.ts';

export type Body = Record<string, unknown>;

/** What a client's request allows, as far as it bears on the bill. */
export type Reading = {
  /** Its own output limit, for each of its `choices`. */
  limit?: number;
  choices?: number;
  /** Something else in the request depends on that limit. */
  fixed?: boolean;
  /** Prompt tokens beyond one for each byte of the body. Below zero where images outweigh their tokens. */
  extraTokens: number;
  /** It names something whose size only the provider knows, such as a file. */
  unseen?: string;
  /** The reply that it goes on from, which the provider holds. */
  after?: string;
  terms: Terms;
  /** One question with no tools, to which the same answer will do again. */
  repeatable: boolean;
  /** The body to send on. */
  send(limit: number): Body;
  /** An event that Weft asked for and the client did not. */
  hides?(event: unknown): boolean;
};

/** What has been learnt of a reply so far. `complete` is a natural end, and `over` any end that reports its usage. */
export type Hearing = { usage?: Usage; usd?: number; id?: string; complete?: boolean; over?: boolean };

/** One wire protocol. */
export type Dialect = {
  path: string;
  /** Who serves a model that is named without its provider. */
  provider: string;
  serves(connection: Connection): boolean;
  read(body: Body, route: Route): Reading;
  /** Takes in one event of a stream, or a whole reply. Gives what the model wrote in it. */
  hear(hearing: Hearing, data: unknown): string | undefined;
  error(status: number, message: string): unknown;
  /** The status with which its own service says that the money has run out. */
  outOfMoney: number;
};

/** An error that the gateway answers with itself. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export const unbounded = (what: string): Refusal =>
  new Refusal(400, `The cost of ${what} cannot be known beforehand, so no cap would hold. Leave it out.`);

export function refuseAny(body: Body, fields: string[]): void {
  const found = fields.find((field) => body[field] && !(Array.isArray(body[field]) && body[field].length === 0));
  if (found) throw unbounded(`"${found}"`);
}

/** Only what bears on the bill is checked. The rest is the provider's to judge. */
export function check<T>(schema: z.ZodMiniType<T>, body: Body): T {
  const result = conform(schema, body);
  if ('problems' in result) throw new Refusal(400, `This request cannot be read: ${result.problems[0]?.reason}.`);
  return result.value;
}

export type Part = { type?: unknown; [key: string]: unknown };

/** The messages and their blocks, however deep. Arguments and schemas are not blocks, whatever they look like. */
export function partsOf(value: unknown): Part[] {
  if (Array.isArray(value)) return value.flatMap(partsOf);
  if (typeof value !== 'object' || value === null) return [];
  const part = value as Part;
  return [part, ...partsOf([part.content, part.output, part.source])];
}

/** An image costs up to `tokens`, and its data is not read as text. */
export const imageExtra = (tokens: number, data: unknown): number =>
  tokens - (typeof data === 'string' ? data.length : 0);

/** For a request that offers web search and sets no limit of its own. */
export const defaultSearches = 3;
/** What a provider adds to the prompt for one of its own tools that the client runs. */
export const builtInToolTokens = 10_000;

/** A client that asks for randomness wants a new answer each time. */
export const wantsVariety = ({ temperature }: Body): boolean => typeof temperature === 'number' && temperature > 0;
