/** Token counts that do not overlap: `input` leaves out what was read from or written to the cache. */
export type Usage = {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** The part of `cacheWrite` that is kept for an hour. */
  cacheWriteHour?: number;
  /** The response says that the fast tier served it, whatever was asked for. */
  fast?: boolean;
  batch?: boolean;
  /** Web searches that the provider ran. */
  searches?: number;
};

export const noUsage: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
export const promptTokens = (usage: Usage): number => usage.input + usage.cacheRead + usage.cacheWrite;

/** USD per million tokens. Above `long.above` prompt tokens, the rates are multiplied. */
export type Price = {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  cacheWriteHour?: number;
  long?: { above: number; input: number; output: number };
} & Partial<Extras>;

/** `fast` and `batch` multiply the price of tokens. `search` is USD for one search. */
export type Extras = { fast: number; batch: number; search: number };

/** `extras` stand in where a price has none: under `*`, under a provider, or under a `provider/id`. */
export type PriceTable = { prices: Record<string, Price>; extras: { '*': Extras } & Record<string, Partial<Extras>> };

export type Tariff = (usage: Usage) => number;

export const free: Tariff = () => 0;

/** Looks in the table, then in the price package. Nothing means unknown, which is never the same as free. */
export async function findTariff(provider: string, id: string, table: PriceTable): Promise<Tariff | undefined> {
  const name = `${provider}/${id}`;
  const extras = { ...table.extras['*'], ...table.extras[provider], ...table.extras[name] };
  const price = table.prices[name];
  return price ? tariffOf({ ...extras, ...price }) : packageTariff(provider, id, extras);
}

function tariffOf(price: Price & Extras): Tariff {
  const { input, output, cacheRead = input, cacheWrite = input * 1.25, long } = price;
  const { cacheWriteHour = Math.max(cacheWrite, input * 2) } = price;
  return (usage) => {
    const scale = long && promptTokens(usage) > long.above ? long : { input: 1, output: 1 };
    const hour = usage.cacheWriteHour ?? 0;
    const written = (usage.cacheWrite - hour) * cacheWrite + hour * cacheWriteHour;
    const prompt = usage.input * input + usage.cacheRead * cacheRead + written;
    const tokens = (prompt * scale.input + usage.output * output * scale.output) / 1e6;
    return tokens * (usage.fast ? price.fast : 1) * (usage.batch ? price.batch : 1) + searchesUsd(usage, price);
  };
}

async function packageTariff(providerId: string, id: string, extras: Extras): Promise<Tariff | undefined> {
  const { calcPrice } = await import('@pydantic/genai-prices');
  function tokensUsd(usage: Usage, priceContext?: Record<string, string>): number {
    const counts = {
      input_tokens: promptTokens(usage),
      output_tokens: usage.output,
      cache_read_tokens: usage.cacheRead,
      cache_write_tokens: usage.cacheWrite,
      cache_write_1h_tokens: usage.cacheWriteHour ?? 0,
    };
    return calcPrice(counts, id, { providerId, priceContext })?.total_price ?? 0;
  }
  const sample = { ...noUsage, input: 1000, output: 1000 };
  const standard = tokensUsd(sample);
  if (!standard) return undefined;
  // The package gives the standard price for a rate that it lacks, which for the fast tier is too low.
  const multiplier = (context: Record<string, string>) => {
    const ratio = tokensUsd(sample, context) / standard;
    return ratio === 1 ? undefined : ratio;
  };
  const fast = multiplier({ service_tier: 'priority' }) ?? extras.fast;
  return (usage) =>
    tokensUsd(usage, usage.batch ? { processing: 'batch' } : undefined) * (usage.fast ? fast : 1) +
    searchesUsd(usage, extras);
}

const searchesUsd = ({ searches = 0 }: Usage, { search }: Extras) => searches * search;

/** What a request allows beyond plain tokens. `searches` is the most that it may run. */
export type Terms = Pick<Usage, 'fast' | 'batch' | 'searches'> & { cacheHour?: boolean };

/** The most that a call can cost, whichever way the provider's cache treats its prompt. */
export function worstCase(tariff: Tariff, prompt: number, output: number, { cacheHour, ...terms }: Terms = {}): number {
  const rest = { ...noUsage, ...terms, output };
  return Math.max(
    tariff({ ...rest, input: prompt }),
    tariff({ ...rest, cacheWrite: prompt, cacheWriteHour: cacheHour ? prompt : 0 }),
  );
}
