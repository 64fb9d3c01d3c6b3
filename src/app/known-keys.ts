import type { Connection } from '../gateway/connections.ts';
import type { Directory } from '../gateway/directory.ts';
import type { Document } from '../store/document.ts';
import type { Environment } from '../store/home.ts';
import type { Keys } from '../store/settings.ts';
import { providerKeys } from '../tools/child-environment.ts';

/** The value of every provider key, in use or not. They are looked up again when the connections change. */
export function knownKeys(env: Environment, directory: Directory, stored: Document<Keys>): () => string[] {
  const fromEnvironment = providerKeys.flatMap((name) => env[name]?.trim() || []);
  let keys = fromEnvironment;
  let seen: Connection[] | undefined;
  return () => {
    try {
      const connections = directory.connections();
      if (connections !== seen)
        keys = [
          ...new Set([
            ...fromEnvironment,
            ...connections.flatMap(({ key }) => key ?? []),
            ...Object.values(stored.read().keys),
          ]),
        ];
      seen = connections;
    } catch {
      // Settings that cannot be read are reported by whatever needs them, and that report passes through here.
    }
    return keys;
  };
}
