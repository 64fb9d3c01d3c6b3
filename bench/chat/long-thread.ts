import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { threadVersion } from '../../src/session/thread.ts';
import { digest } from '../../src/text/digest.ts';

const words = 'parse token cache thread render buffer stream engine module request budget receipt value'.split(' ');

/** A reply as models write them: prose, a list, and often code or a table. */
export function markdownReply(seed: number): string {
  const word = (offset: number) => words[(seed + offset * 7) % words.length];
  const sentence = (from: number) =>
    `The ${word(from)} passes each \`${word(from + 1)}\` to the **${word(from + 2)}** before the ${word(from + 3)} ends.`;
  const code = `\`\`\`ts\n${[0, 1, 2, 3].map((line) => `const ${word(line)}${seed} = await load("${word(line + 1)}", ${line}); // once`).join('\n')}\n\`\`\``;
  const table = `| Part | Calls |\n|---|--:|\n| ${word(0)} | ${seed % 97} |\n| ${word(1)} | ${seed % 13} |`;
  return [
    `${sentence(0)} ${sentence(4)}`,
    `- ${sentence(2)}\n- ${sentence(5)}`,
    [code, table, sentence(9)][seed % 3],
  ].join('\n\n');
}

/** Stores a thread of that many messages. It has been compacted, as any thread that long would have been. */
export function storeThread({ home, folder }: { home: string; folder: string }, messages: number, seed: number): void {
  const lines: object[] = [{ type: 'thread', version: threadVersion, id: 'long', at: 0, workspace: folder }];
  for (let turn = 0; turn < messages / 2; turn++) {
    const [run, said] = [`t-${turn}`, `Question ${turn}: what about the ${words[(seed + turn) % words.length]}?`];
    const entries = [
      { role: 'user', text: said },
      { role: 'assistant', text: markdownReply((seed % 1e6) + turn), calls: [] },
    ];
    const step = {
      id: 'reply',
      title: 'Reply',
      status: 'done',
      round: 1,
      costUsd: 0.01,
      durationMs: 4000,
      model: 'anthropic/claude-sonnet-5-6',
    };
    const receipt = {
      id: run,
      workflow: 'chat',
      title: 'Chat',
      status: 'done',
      summary: '',
      durationMs: 4000,
      costUsd: 0.01,
      budgetUsd: 5,
      workspace: folder,
      inputs: {},
      steps: [step],
      checks: [],
      remarks: [],
      filesChanged: [],
      waits: [],
    };
    const compacted =
      turn % 300 === 0 ? { history: [{ role: 'user', aside: true, text: 'A summary.' }], from: 0 } : undefined;
    lines.push({ type: 'started', run, said, at: turn }, { type: 'ended', run, receipt, entries, compacted, at: turn });
  }
  const threads = join(home, 'threads', digest(folder).slice(0, 16));
  mkdirSync(threads, { recursive: true });
  writeFileSync(join(threads, 'long.jsonl'), lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
}
