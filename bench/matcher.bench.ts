import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createApp } from '../src/app/app.ts';
import { matchSaid, warmUpRequest } from '../src/commands/plain-request.ts';
import { labelledRequests } from '../tests/support/labelled-requests.ts';
import { writeFiles } from '../tests/support/project.ts';
import { firstMatchTimer } from './matcher/first-match.ts';
import { interleave, report } from './measure.ts';

const root = process.cwd();

const base = mkdtempSync(join(tmpdir(), 'weft-bench-'));
const [bare, own] = [join(base, 'bare'), join(base, 'own')];
writeFiles(bare, { 'workflows/.keep': '' });
for (let index = 0; index < 20; index++) {
  const workflow = {
    name: `job-${index}`,
    triggers: [`rotate the keys of service${index}`],
    steps: [{ id: 'a', run: 'true' }],
  };
  writeFiles(own, { [`workflows/job-${index}.yaml`]: workflow });
}
const folder = join(root, 'tests/workflows/requests');
const texts = readdirSync(folder).flatMap((file) => labelledRequests(join(folder, file)).map(({ text }) => text));
const app = createApp({ root, workspace: own, env: { WEFT_HOME: own } });
function time(text: string): number {
  const start = performance.now();
  matchSaid(app, { text, typed: text });
  return performance.now() - start;
}
const slowest = (all: string[]) => all.map(time).sort((one, other) => one - other)[Math.floor(all.length * 0.99)];
const first = await firstMatchTimer(root, base);
const request = 'The export crashes when the list is empty. Can you fix it?';
const log = `fix this crash\n\n${'    at parse (src/parse.js:41:7)\n'.repeat(30_000)}`;
time(request);

const samples = await interleave({
  'A request, 20 own workflows: 99th percentile': async () => slowest(texts),
  'A request of 250 words': async () => time(`${request} `.repeat(21)),
  'A request with 1 MB of log': async () => time(log),
  'The first in a chat, which has warmed the matcher up': async () =>
    first(own, request, [warmUpRequest, warmUpRequest]).whole,
  'First in a process: a request': async () => first(bare, request).match,
  'First in a process: a request, 20 own workflows': async () => first(own, request).match,
  'First in a process, with loading: a question': async () => first(bare, 'what does this function return?').whole,
  'First in a process, with loading: a request': async () => first(bare, request).whole,
});
for (const [label, times] of Object.entries(samples)) report(label, times, 'ms', 5);
rmSync(base, { recursive: true });
