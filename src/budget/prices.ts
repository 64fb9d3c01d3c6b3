/** Token counts that do not overlap: `input` leaves out what was read from or written to the cache. */
export type Usage = { input: number; output: number; cacheRead: number; cacheWrite: number };

export const noUsage: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
export const promptTokens = (usage: Usage): number => usage.input + usage.cacheRead + usage.cacheWrite;

/** USD per million tokens. Above `long.above` prompt tokens, the rates are multiplied. */
export type Price = {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  long?: { above: number; input: number; output: number };
};

export type Tariff = (usage: Usage) => number;

export const free: Tariff = () => 0;

/** Looks in `prices`, then in the price package. Nothing means unknown, which is never the same as free. */
export async function findTariff(
  provider: string,
  id: string,
  prices: Record<string, Price>,
): Promise<Tariff | undefined> {
  const price = prices[`${provider}/${id}`];
  if (price) return tariffOf(price);
  const { calcPrice } = await import('@pydantic/genai-prices');
  const calculate = (usage: Usage) =>
    calcPrice(
      {
        input_tokens: promptTokens(usage),
        output_tokens: usage.output,
        cache_read_tokens: usage.cacheRead,
        cache_write_tokens: usage.cacheWrite,
      },
      id,
      { providerId: provider },
    )?.total_price;
  return calculate({ ...noUsage, input: 1000, output: 1000 }) ? (usage) => calculate(usage) ?? 0 : undefined;
}

function tariffOf({ input, output, cacheRead = input, cacheWrite = input * 1.25, long }: Price): Tariff {
  return (usage) => {
    const scale = long && promptTokens(usage) > long.above ? long : { input: 1, output: 1 };
    const prompt = usage.input * input + usage.cacheRead * cacheRead + usage.cacheWrite * cacheWrite;
    return (prompt * scale.input + usage.output * output * scale.output) / 1e6;
  };
}

/** The most that a call can cost, whichever way the provider's cache treats its prompt. */
export function worstCase(tariff: Tariff, prompt: number, output: number): number {
  return Math.max(tariff({ ...noUsage, input: prompt, output }), tariff({ ...noUsage, cacheWrite: prompt, output }));
}
