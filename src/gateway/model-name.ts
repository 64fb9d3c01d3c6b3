export const tiers = ['small', 'medium', 'large'] as const;
export type Tier = (typeof tiers)[number];

export const isTier = (model: string): model is Tier => tiers.includes(model as Tier);

/** An id may itself hold slashes, as in `openrouter/qwen/qwen3`. */
export function splitModelName(name: string): { provider: string; id: string } | undefined {
  const [, provider, id] = /^([\w.-]+)\/(\S+)$/.exec(name) ?? [];
  return provider && id ? { provider, id } : undefined;
}

export const isModel = (model: string): boolean => isTier(model) || splitModelName(model) !== undefined;
