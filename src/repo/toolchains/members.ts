import { parse } from 'smol-toml';

/** Reads a file of the folder that holds the workspace. Empty where there is none. */
type Text = (path: string) => string;

/** A manifest that cannot be read names nothing. Its own tool will say what is wrong with it. */
function valueAt(read: (source: string) => unknown, source: string, keys: string[]): unknown {
  try {
    return keys.reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], read(source));
  } catch {
    return undefined;
  }
}

function listAt(read: (source: string) => unknown, source: string, ...keys: string[]): string[] | undefined {
  const value = valueAt(read, source, keys);
  return Array.isArray(value) ? value.map(String) : undefined;
}

export const jsonAt = (source: string, ...keys: string[]): unknown => valueAt(JSON.parse, source, keys);
export const tomlList = (source: string, ...keys: string[]): string[] => listAt(parse, source, ...keys) ?? [];

/** The patterns for the packages of a JavaScript workspace. */
export function nodePatterns(text: Text): string[] {
  const pnpm = /^packages:(.*(?:\n[\s#-].*)*)/m.exec(text('pnpm-workspace.yaml').replace(/#.*|\r/g, ''))?.[1];
  return (
    listAt(JSON.parse, text('package.json'), 'workspaces') ??
    listAt(JSON.parse, text('package.json'), 'workspaces', 'packages') ??
    pnpm?.match(/[!\w.*@](?:\{[^}]*\}|[^\s'",\]])*/g) ??
    listAt(JSON.parse, text('lerna.json'), 'packages') ??
    (text('lerna.json') ? ['packages/*'] : [])
  );
}

/** One list for each workspace that a folder declares. Cargo, Maven and their like run their members themselves. */
export function declaredPatterns(text: Text): string[][] {
  const uv = (key: string) => tomlList(text('pyproject.toml'), 'tool', 'uv', 'workspace', key);
  return [
    nodePatterns(text),
    [...uv('members'), ...uv('exclude').map((pattern) => `!${pattern}`)],
    text('go.work').match(/(?<=^\s*(?:use\s*\(?\s*)?)\.\/[^\s)]+/gm) ?? [],
  ];
}

export const stepsOfPattern = (pattern: string): string[] =>
  pattern
    .replace(/^!/, '')
    .split('/')
    .filter((step) => step !== '' && step !== '.');

export function fits(path: string, pattern: string): boolean {
  const source = stepsOfPattern(pattern)
    .join('/')
    .replace(/\*\*\/|\*+|\{[\w.,-]*\}|[^\w/]/g, (part) => {
      if (part.startsWith('*')) return { '*': '[^/]*', '**/': '(.*/)?' }[part] ?? '.*';
      return part.length > 1 ? `(${part.slice(1, -1).replaceAll(',', '|')})` : `\\${part}`;
    });
  return new RegExp(`^${source}$`).test(path);
}

/** The last pattern that fits decides, and one that starts with `!` leaves the path out. */
export const isListed = (path: string, patterns: string[]): boolean =>
  patterns.findLast((pattern) => fits(path, pattern))?.startsWith('!') === false;
