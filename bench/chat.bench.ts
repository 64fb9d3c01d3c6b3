import { setTimeout as sleep } from 'node:timers/promises';
import { createProject, launcher } from '../tests/support/project.ts';
import { startTerminal } from '../tests/support/terminal.ts';
import { markdownReply, storeThread } from './chat/long-thread.ts';
import { type Chat, p95, sentence, typeKeys } from './chat/typing.ts';
import { interleave, report } from './measure.ts';
import { cpuMs, residentMiB } from './processes.ts';

const facts: Record<string, number[]> = {};
const note = (name: string, value: number) => {
  facts[name] = [...(facts[name] ?? []), value];
};

/** Opens a thread of that many messages, and gives the time until it is on the screen. */
async function withChat(messages: number, seed: number, work?: (chat: Chat) => Promise<void>): Promise<number> {
  // About 250 tokens a second, for longer than the typing takes.
  const text = Array.from({ length: 60 }, (_, index) => markdownReply((seed % 1e6) + index)).join('\n\n');
  const project = await createProject({
    script: () => ({ text: `Streaming now.\n\n${text}`, pause: () => sleep(24) }),
  });
  if (messages > 0) storeThread(project, messages, seed);
  const start = performance.now();
  const chat = startTerminal(process.execPath, [launcher, '-c'], {
    cwd: project.folder,
    env: project.env,
    columns: 120,
    rows: 40,
  });
  try {
    await chat.sees(messages > 0 ? `Question ${messages / 2 - 1}:` : 'Ask for anything');
    const opened = performance.now() - start;
    if (process.platform === 'linux') note(messages > 0 ? 'longCpu' : 'emptyCpu', cpuMs(chat.pty.pid));
    await work?.(chat);
    return opened;
  } finally {
    await chat.close();
    await project.dispose();
  }
}

async function whileStill(chat: Chat): Promise<void> {
  await sleep(1000);
  const still = await typeKeys(chat, sentence.length);
  note('still', p95(still));
  note('bytes', Math.max(...still.map(({ bytes }) => bytes)));
  if (process.platform !== 'linux') return;
  // V8 tidies its heap up to three times after any work, some 8 s apart.
  const before = cpuMs(chat.pty.pid);
  await sleep(30_000);
  note('tidyCpu', cpuMs(chat.pty.pid) - before);
  const [cpu, written] = [cpuMs(chat.pty.pid), chat.output.length];
  await sleep(5000);
  note('idleCpu', (cpuMs(chat.pty.pid) - cpu) / 50);
  note('idleBytes', chat.output.length - written);
  note('memory', residentMiB(chat.pty.pid));
}

async function whileStreaming(chat: Chat): Promise<void> {
  await chat.send('go on');
  await chat.sees('Streaming now.');
  const written = chat.output.length;
  note('streaming', p95(await typeKeys(chat, sentence.length * 3)));
  if (!chat.text().includes('Working')) throw new Error('The reply ended before the typing did.');
  note(
    'clears',
    ['\x1b[2J', '\x1b[J', '\x1b[3J', '\x1bc'].reduce(
      (sum, clear) => sum + chat.output.slice(written).split(clear).length - 1,
      0,
    ),
  );
}

const opens = await interleave({
  empty: (seed) => withChat(0, seed, whileStill),
  long: (seed) => withChat(10_000, seed, whileStreaming),
});

report('Launch to the first frame', opens.empty, 'ms');
report(
  'A thread of 10,000 messages takes more by',
  opens.long.map((ms, index) => ms - opens.empty[index]),
  'ms',
  200,
);
report('Key to echo while a reply streams into it, p95', facts.streaming, 'ms', 16);
report('Full-screen clears while streaming', facts.clears, '', 0);
report('Key to echo on a still screen, p95', facts.still, 'ms', 16);
report('Most bytes written for one key', facts.bytes, 'B', 300);
if (facts.idleCpu) {
  report(
    'More CPU time to open the long thread',
    facts.longCpu.map((ms, index) => ms - facts.emptyCpu[index]),
    'ms',
  );
  report('Bytes written in 5 idle seconds', facts.idleBytes, 'B', 0);
  report('CPU time in the 30 s before that', facts.tidyCpu, 'ms');
  report('CPU when idle', facts.idleCpu, '%', 0.1);
  report('Memory when idle, MiB', facts.memory, '');
}
