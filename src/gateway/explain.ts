import { clip } from '../text/clip.ts';
import type { Connection } from './connections.ts';
import type { ProviderError } from './provider-error.ts';

/** One line on what went wrong and what to do. Servers echo keys in their errors, so the key is taken out. */
export function explain(connection: Connection, error: ProviderError, id?: string): string {
  const { name, key, keyVariable, keySource, url } = connection;
  const cause = clip(key ? error.message.replaceAll(key, '[key]') : error.message, 400).replaceAll('\n', ' ');
  if (error.fault === 'key') {
    if (!key) return `${name} needs an API key (HTTP 401). Store one with: weft providers key ${name}`;
    return `${name} did not accept the API key (HTTP 401). ${keySource === 'environment' ? `Check ${keyVariable}.` : `Enter it again with: weft providers key ${name}`}`;
  }
  if (error.fault === 'missing' && name === 'ollama' && id)
    return `Ollama does not have the model ${id}. Get it with: ollama pull ${id}`;
  if (error.fault === 'unreachable') {
    return `${name} at ${url}: ${cause}. ${name === 'ollama' ? 'Start it with: ollama serve' : 'Check the address, the network and any proxy.'}`;
  }
  return `${name}: ${cause}.`;
}
