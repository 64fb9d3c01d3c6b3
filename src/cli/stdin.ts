import { fstatSync } from 'node:fs';
import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { UserError } from '../text/user-error.ts';

const maxPipedBytes = 8 * 2 ** 20;

export async function readPiped(): Promise<string> {
  // A terminal or /dev/null, for which no stream need be opened.
  if (fstatSync(0).isCharacterDevice()) return '';
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > maxPipedBytes) throw new UserError('The piped input is over the limit of 8 MiB.');
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks)).trimEnd();
}

/** One line from the terminal. Ctrl+C there is passed on as the signal that it would have been. */
export async function readLine(
  prompt: string,
  signal?: AbortSignal,
  output: NodeJS.WritableStream = process.stderr,
): Promise<string> {
  const lines = createInterface({ input: process.stdin, output, terminal: true });
  lines.on('SIGINT', () => {
    lines.close();
    process.kill(process.pid, 'SIGINT');
  });
  try {
    return await lines.question(prompt, { signal });
  } finally {
    lines.close();
  }
}

/** Nothing where there is no terminal to ask at. The end of its input declines. */
export function terminalAsker(): ((question: string) => Promise<string | undefined>) | undefined {
  if (!process.stderr.isTTY || !process.stdin.isTTY) return undefined;
  return (question) => readLine(`${question}: `).catch(() => undefined);
}

export async function readSecret(label: string): Promise<string> {
  if (!process.stdin.isTTY) return readPiped();
  process.stderr.write(`${label} (not shown): `);
  const secret = await readLine('', undefined, new Writable({ write: (_chunk, _encoding, done) => done() }));
  process.stderr.write('\n');
  return secret;
}

export async function editText(text: string, name?: string): Promise<string> {
  const { env, stdin } = process;
  if (!stdin.isTTY && !env.VISUAL && !env.EDITOR)
    throw new UserError('There is no terminal for an editor to open in. Use one, or set EDITOR.');
  const { editExternally } = await import('../repl/terminal/desktop.ts');
  return editExternally(text, { lend: (work) => work() }, env, name);
}
