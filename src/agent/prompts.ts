import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** One of the texts in `builtin/prompts`, with each `{name}` filled in. */
export type Prompts = (name: string, values?: Record<string, string>) => string;

export function loadPrompts(builtin: string): Prompts {
  const texts = new Map<string, string>();
  return (name, values = {}) => {
    const text = texts.get(name) ?? readFileSync(join(builtin, 'prompts', `${name}.md`), 'utf8').trim();
    texts.set(name, text);
    return text.replace(/\{(\w+)\}/g, (whole, key: string) => values[key] ?? whole);
  };
}
