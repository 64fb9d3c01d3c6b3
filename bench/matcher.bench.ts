import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { bundleScript } from '../scripts/bundle.js';
import { warmUpText } from '../scripts/warm-up.js';
import { warmUpRequest } from '../src/commands/plain-request.ts';
import { labelledRequests } from '../tests/support/labelled-requests.ts';
import { writeFiles } from '../tests/support/project.ts';
import { timerFor } from './matcher/timer.ts';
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
const time = timerFor(own);
const slowest = (all: string[]) => all.map(time).sort((one, other) => one - other)[Math.floor(all.length * 0.99)];
// A first call is timed as the program makes it: bundled, and from the launcher's code cache.
const first = `import { timerFor } from './bench/matcher/timer.ts';
const time = timerFor(process.argv[2]);
let ms;
for (const text of process.argv.slice(3)) {
  if (ms) await new Promise((resolve) => setTimeout(resolve, 100));
  ms = time(text);
}
console.log(ms);`;
await bundleScript(root, first, join(base, 'dist', 'main.js'));
cpSync(join(root, 'bin'), join(base, 'bin'), { recursive: true });
const script = join(base, 'bin', 'weft.js');
const fresh =
  (home: string, ...texts: string[]) =>
  async () =>
    Number(execFileSync(process.execPath, [script, home, ...texts]));
const request = 'The export crashes when the list is empty. Can you fix it?';
const log = `fix this crash\n\n${'    at parse (src/parse.js:41:7)\n'.repeat(30_000)}`;
time(request);
await fresh(bare, warmUpText)();

const samples = await interleave({
  'A request, 20 own workflows: 99th percentile': async () => slowest(texts),
  'A request of 250 words': async () => time(`${request} `.repeat(21)),
  'A request with 1 MB of log': async () => time(log),
  'The first in a chat, which has warmed the matcher up': fresh(own, warmUpRequest, warmUpRequest, request),
  'First in a process: a question': fresh(bare, 'what does this function return?'),
  'First in a process: a request': fresh(bare, request),
  'First in a process: a request, 20 own workflows': fresh(own, request),
});
for (const [label, times] of Object.entries(samples)) report(label, times, 'ms', 5);
rmSync(base, { recursive: true });
