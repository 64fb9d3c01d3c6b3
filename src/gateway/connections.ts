import type { Environment } from '../store/home.ts';
import type { Keys, Settings } from '../store/settings.ts';
import { isCli } from './clis/known-clis.ts';

/** How to reach one provider. */
export type Connection = {
  name: string;
  protocol: 'anthropic' | 'responses' | 'chat' | 'ollama' | 'cli' | 'fal';
  url: string;
  key?: string;
  keyVariable?: string;
  keySource?: 'environment' | 'stored';
  needsKey: boolean;
  window?: number;
  /** A server of the user's that has a built-in provider's name. Neither is called, since a model could mean both. */
  clashes?: boolean;
};

const keyVariables = {
  anthropic: 'ANTHROPIC_API_KEY',
  openai: 'OPENAI_API_KEY',
  'ollama-cloud': 'OLLAMA_API_KEY',
  fal: 'FAL_KEY',
};

export const isBuiltIn = (name: string): boolean =>
  Object.hasOwn(keyVariables, name) || name === 'ollama' || isCli(name);

export const clashOf = (name: string): string =>
  `Your server "${name}" has the name of a built-in provider, so neither is used. Run \`weft providers remove ${name}\`, then add it under another name.`;

/** Every provider that Weft knows, connected or not, in the order in which one is picked for a tier. */
export function listConnections(env: Environment, settings: Settings, { keys }: Keys): Connection[] {
  function connect(name: string, protocol: Connection['protocol'], url: string, keyVariable?: string): Connection {
    const fromEnvironment = keyVariable ? env[keyVariable]?.trim() : undefined;
    const key = fromEnvironment || keys[name];
    const keySource = fromEnvironment ? 'environment' : 'stored';
    return { name, protocol, url, keyVariable, needsKey: keyVariable !== undefined, ...(key && { key, keySource }) };
  }
  const all: Connection[] = [
    connect('anthropic', 'anthropic', env.ANTHROPIC_BASE_URL || 'https://api.anthropic.com', keyVariables.anthropic),
    connect('openai', 'responses', env.OPENAI_BASE_URL || 'https://api.openai.com/v1', keyVariables.openai),
    ...Object.entries(settings.servers).map(([name, server]) => ({
      ...connect(name, 'chat', server.url, server.keyVariable),
      window: server.window,
      // With or without its key, it is the clash that is to be reported.
      ...(isBuiltIn(name) && { clashes: true, needsKey: false }),
    })),
    connect('ollama-cloud', 'ollama', env.OLLAMA_CLOUD_HOST || 'https://ollama.com', keyVariables['ollama-cloud']),
    connect('ollama', 'ollama', ollamaUrl(env.OLLAMA_HOST?.trim() || '127.0.0.1')),
    connect('fal', 'fal', env.FAL_BASE_URL || 'https://queue.fal.run', keyVariables.fal),
  ];
  return all.filter(({ name, protocol }) => protocol === 'chat' || !Object.hasOwn(settings.servers, name));
}

/** OLLAMA_HOST is often a bare host, a `:port`, or the 0.0.0.0 that the server listens on. */
function ollamaUrl(host: string): string {
  const address = host.replace(/^(\w+:\/\/)?(?:0\.0\.0\.0|(?=:\d))/, '$1127.0.0.1');
  if (address.includes('://')) return address;
  return `http://${/:\d+(\/|$)/.test(address) ? address : `${address}:11434`}`;
}

export const looksLikeKey = (key: string): boolean => /^[\x21-\x7e]+$/.test(key);

/** Why no request can be made, found before an HTTP library quotes the key or a password in an error of its own. */
export function flawIn({
  name,
  url,
  key,
  keySource,
  keyVariable,
  clashes,
}: Pick<Connection, 'name' | 'url'> & Partial<Connection>): string | undefined {
  if (clashes) return clashOf(name);
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    return `The address of ${name} is not a URL that starts with http:// or https://.`;
  const { username, password } = new URL(url);
  if (username || password) return `The address of ${name} holds a user name or password. Give it a key instead.`;
  if (!key || looksLikeKey(key)) return undefined;
  const holder = keySource === 'environment' ? keyVariable : `The stored key for ${name}`;
  return `${holder} holds spaces or unusual characters, so it is not a key.`;
}

export function isLoopback(url: string): boolean {
  return URL.canParse(url) && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}
