import { fork } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { UserError } from '../../text/user-error.ts';
import { parserScript } from './fact-cache.ts';
import type { SourceGrammar } from './facts.ts';

export type Request = { file: string; grammar: SourceGrammar; cache: string };

const filesPerProcess = 200;
const maxProcesses = 6;
/** Requests sent ahead, so that a process never waits for the next. */
const lead = 16;
const maxSecondsPerFile = 30;
/** More deaths in a row than this are not the files' fault. */
const maxDeaths = 20;

/**
 * Gives each file's facts as JSON, or nothing where it could not be read.
 *
 * It parses in other processes. Threads would not do: V8's flags hold for a whole process, and the bash parser turns the
 * optimiser off in this one. A process can also be ended at once, and a grammar that crashes costs only one file.
 */
export async function parseFiles(requests: Request[], signal?: AbortSignal): Promise<Map<Request, string>> {
  const results = new Map<Request, string>();
  // Taken from the end. With one grammar after another, few are being compiled at once.
  const queue = requests.toSorted((one, other) => one.grammar.localeCompare(other.grammar));
  const size = Math.min(Math.ceil(queue.length / filesPerProcess), availableParallelism(), maxProcesses);
  // For a few files, optimising a grammar takes longer than it saves.
  const execArgv = queue.length < filesPerProcess ? ['--no-wasm-dynamic-tiering', '--no-wasm-tier-up'] : [];
  const script = parserScript();

  let deaths = 0;
  const serve = () =>
    new Promise<void>((resolve, reject) => {
      const stdio = ['ignore', 'ignore', 'ignore', 'ipc'] as const;
      const child = fork(script, {
        execArgv,
        env: {},
        stdio: [...stdio],
        detached: true,
        signal,
        killSignal: 'SIGKILL',
      });
      const stalled = setTimeout(() => child.kill('SIGKILL'), maxSecondsPerFile * 1000);
      const sent: Request[] = [];
      const send = () => {
        for (const request of queue.splice(Math.max(0, queue.length - (lead - sent.length)))) {
          sent.push(request);
          // A process that has died is dealt with when it closes.
          child.send(request, () => {});
        }
        if (sent.length === 0) child.kill('SIGKILL');
      };
      child.on('message', (json: string) => {
        results.set(sent.shift() as Request, json);
        deaths = 0;
        stalled.refresh();
        send();
      });
      child.on('error', reject).on('close', () => {
        clearTimeout(stalled);
        // The first is the one that it died on.
        queue.push(...sent.slice(1));
        if (sent.length === 0 || ++deaths <= maxDeaths) return resolve();
        reject(
          new UserError(`${maxDeaths} files in a row could not be read and parsed, the last being ${sent[0]?.file}.`),
        );
      });
      send();
    });

  await Promise.all(
    Array.from({ length: size }, async () => {
      while (queue.length > 0) await serve();
    }),
  );
  return results;
}
