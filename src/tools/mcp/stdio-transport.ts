import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ReadBuffer, serializeMessage, type Transport } from '@modelcontextprotocol/client';
import type { Program } from './launch.ts';

/**
 * We hold the other end of descriptor 3. When it closes, which it does however Weft dies, this asks the server's whole
 * process group to end, and a second later makes it.
 */
const lifeline =
  '{ trap "" TERM; read -r; kill 0; sleep 1; kill -9 0; } <&3 >/dev/null 2>&1 & disown; exec -- "$@" 3<&-';

const maxKeptErrors = 2000;

/** The library's own transport cannot give a server a process group, so its children would outlive us. */
export function stdioTransport({ command, args, env, cwd }: Program): Transport & { lastWords(): string } {
  const child = spawn('bash', ['--norc', '-c', lifeline, 'weft', command, ...args], {
    cwd,
    env,
    detached: true,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  });
  const buffer = new ReadBuffer();
  let errors = '';
  let closed = false;

  function close(): void {
    if (closed) return;
    closed = true;
    for (const stream of child.stdio) stream?.destroy();
    transport.onclose?.();
  }

  function deliver(): void {
    for (;;) {
      try {
        const message = buffer.readMessage();
        if (!message) return;
        transport.onmessage?.(message);
      } catch {
        // Servers log to their output too, sometimes as JSON.
      }
    }
  }

  const transport: ReturnType<typeof stdioTransport> = {
    start: async () => void (await spawned),
    send: async (message) => void child.stdin.write(serializeMessage(message)),
    close: async () => close(),
    lastWords: () => errors.trim(),
  };

  const spawned = once(child, 'spawn');
  for (const stream of child.stdio) stream?.on('error', () => {});
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    errors = (errors + text).slice(-maxKeptErrors);
  });
  child.stdout.on('data', (chunk: Buffer) => {
    try {
      buffer.append(chunk);
    } catch {
      errors = 'It sent a message that is too large.';
      return close();
    }
    deliver();
  });
  child.on('close', close).on('exit', () => {
    child.stdio[3]?.destroy();
    // A daemon that left the group may hold the pipes open for ever.
    setTimeout(close, 1500).unref();
  });
  return transport;
}
