import type { Environment } from '../store/home.ts';
import { UserError } from '../text/user-error.ts';
import { type Connection, flawIn } from './connections.ts';
import { explain } from './explain.ts';
import type { Provider } from './protocol.ts';
import { classify } from './provider-error.ts';
import { modelFetchFor } from './transport.ts';

const protocols = {
  anthropic: () => import('./providers/anthropic.ts'),
  responses: () => import('./providers/openai-responses.ts'),
  chat: () => import('./providers/openai-chat.ts'),
  ollama: () => import('./providers/ollama.ts'),
};

const listingMs = 5000;

/** The client that speaks a connection's protocol. */
export async function openProvider(connection: Connection, env: Environment): Promise<Provider> {
  if (connection.protocol === 'cli') throw new Error(`${connection.name} has no address.`);
  if (connection.protocol === 'fal') throw new Error('fal has no language models.');
  const flaw = flawIn(connection);
  if (flaw) throw new UserError(flaw);
  const [{ createProvider }, fetch] = await Promise.all([
    protocols[connection.protocol](),
    modelFetchFor(connection, env),
  ]);
  return createProvider(connection, fetch);
}

export async function listModels(connection: Connection, env: Environment): Promise<string[]> {
  const provider = await openProvider(connection, env);
  try {
    return await provider.list(AbortSignal.timeout(listingMs));
  } catch (error) {
    throw new UserError(explain(connection, classify(error)), { cause: error });
  }
}

/** None where the server cannot be asked. */
export const listEmbedders = (connection: Connection, env: Environment): Promise<string[]> =>
  openProvider(connection, env)
    .then(async (provider) => (await provider.listEmbedders?.(AbortSignal.timeout(listingMs))) ?? [])
    .catch(() => []);

/** A server that answers with a refusal is up. */
export async function isDown(connection: Connection, env: Environment): Promise<boolean> {
  try {
    await listModels(connection, env);
    return false;
  } catch (error) {
    const { cause } = error as Error;
    return cause !== undefined && ['unreachable', 'transient'].includes(classify(cause).fault);
  }
}
