import { addAbortListener } from 'node:events';
import type { Environment, Home } from '../../store/home.ts';
import type { ServerConfig } from '../../store/mcp-files.ts';
import { messageOf, UserError } from '../../text/user-error.ts';
import type { Connection, Reply } from './connection.ts';
import { launchOf } from './launch.ts';
import { type Listed, openToolList } from './tool-lists.ts';

/** A server as the files describe it. */
export type ServerEntry = {
  name: string;
  origin: 'user' | 'project';
  config: ServerConfig;
  /** The same for the same configuration from the same place. */
  id: string;
};

export type ServerSetup = { home: Home; env: Environment; childEnv(): Environment };

export type Server = ReturnType<typeof createServer>;

const defaultTimeoutSeconds = 120;

/** One server in one folder. It is started when it is first needed, and again after it has ended. */
export function createServer(entry: ServerEntry, cwd: string, { home, env, childEnv }: ServerSetup) {
  const { name, origin, config } = entry;
  const list = openToolList(home, entry.id);
  let starting: Promise<{ connection: Connection; tools: Listed[] }> | undefined;
  let connection: Connection | undefined;
  let failure: string | undefined;
  let retired = false;

  async function open(forget: () => void) {
    try {
      const { connect } = await import('./connection.ts');
      if (retired) throw new UserError('it has been changed or removed, or is no longer trusted');
      const launch = launchOf(config, { cwd, env, childEnv: childEnv(), mayNameKeys: origin === 'user' });
      const opened = await connect(launch, env, forget);
      connection = opened;
      const tools = await opened.ready;
      // Without the list on disk, the next start is only slower.
      await list.update((data) => Object.assign(data, { tools })).catch(() => {});
      failure = undefined;
      return { connection: opened, tools };
    } catch (error) {
      forget();
      failure = `The MCP server "${name}" did not start: ${messageOf(error).replace(/\.$/, '')}.`;
      throw new UserError(failure);
    }
  }

  /** Several steps may wait for one start, so a stop ends the wait and not the start. */
  function start(signal: AbortSignal) {
    const attempt: NonNullable<typeof starting> =
      starting ??
      open(() => {
        if (starting === attempt) starting = undefined;
      });
    starting = attempt;
    return new Promise<Awaited<typeof attempt>>((resolve, reject) => {
      const listening = addAbortListener(signal, () => reject(signal.reason));
      attempt.then(resolve, reject).finally(() => listening[Symbol.dispose]());
    });
  }

  return {
    ...entry,
    running: () => starting !== undefined,
    /** Why its last start failed. */
    failure: () => failure,
    /** Its tools as it last listed them, if it ever has. */
    known: (): Listed[] | undefined => list.read().tools,
    list: async (signal: AbortSignal): Promise<Listed[]> => (await start(signal)).tools,

    async call(tool: string, args: Record<string, unknown>, signal: AbortSignal): Promise<Reply> {
      const timeoutMs = (config.timeoutSeconds ?? defaultTimeoutSeconds) * 1000;
      return (await start(signal)).connection.call(tool, args, signal, timeoutMs).catch((error) => {
        signal.throwIfAborted();
        throw new UserError(`The call to "${name}" failed, and may have had its effect: ${messageOf(error)}`);
      });
    },

    retire(): void {
      retired = true;
      connection?.close();
    },
  };
}
