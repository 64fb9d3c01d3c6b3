import { join } from 'node:path';
import { messageOf, UserError } from '../../text/user-error.ts';
import { checkKinds, type Toolchain } from './toolchain.ts';

const lockfiles = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };

export const node: Toolchain = ({ has, text, folder }) => {
  if (!has('package.json')) return {};
  let manifest: { scripts?: Record<string, unknown>; packageManager?: unknown } | null;
  try {
    manifest = JSON.parse(text('package.json'));
  } catch (error) {
    throw new UserError(`${join(folder, 'package.json')} cannot be read: ${messageOf(error)}`);
  }
  const scripts = new Map(
    Object.entries(manifest?.scripts ?? {}).filter((entry): entry is [string, string] => typeof entry[1] === 'string'),
  );
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(String(manifest?.packageManager))?.[1];
  const runner = declared ?? Object.entries(lockfiles).find(([file]) => has(file))?.[1] ?? 'npm';
  const found: ReturnType<Toolchain> = {};
  for (const kind of checkKinds) {
    if (isPlaceholder(scripts.get(kind) ?? '')) continue;
    const script = withHooks(kind)
      .flatMap((name) => (scripts.has(name) ? `(${scripts.get(name)}\n)` : []))
      .join(' && ');
    // `bun test` is Bun's own runner, not the script.
    const command = kind === 'test' && runner !== 'bun' ? `${runner} test` : `${runner} run ${kind}`;
    found[kind] = { command, script, calls: calledBy(script, scripts) };
  }
  return found;
};

const withHooks = (name: string) => [`pre${name}`, name, `post${name}`];

/** A script that only prints and exits checks nothing, whichever way it exits. */
function isPlaceholder(script: string): boolean {
  const commands = script.replace(/"[^"$`]*"|'[^']*'/g, '').split(/[;&|\n]+/);
  return commands.every((command) => /^(echo\b[^$`]*|exit( \d+)?|true|:|)$/.test(command.trim()));
}

/** Any word that names a script counts as a call, as does a pattern such as `test:*`. */
function calledBy(script: string, scripts: Map<string, string>): Record<string, string> {
  const called = new Map<string, string>();
  const texts = [script];
  for (const text of texts) {
    const words = text.match(/(?<![\w./-])\w[\w:.*-]*(?![\w/])/g) ?? [];
    const names = [...scripts.keys()].filter((name) =>
      words.some((word) => word === name || (word.endsWith(':*') && name.startsWith(word.slice(0, -1)))),
    );
    for (const name of names.flatMap(withHooks)) {
      const body = scripts.get(name);
      if (body === undefined || called.has(name)) continue;
      called.set(name, body);
      texts.push(body);
    }
  }
  return Object.fromEntries([...called].sort());
}
