// Makes the picture at the top of the README. The chat, the repository and its tests are real; the model is scripted.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execaSync } from 'execa';
import { bugFixer, nodeRepo, stepOf } from '../tests/support/broken-repos.ts';
import { createProject, launcher, root } from '../tests/support/project.ts';
import { startTerminal } from '../tests/support/terminal.ts';
import { screenToSvg } from './screen-to-svg.ts';

const fixer = bugFixer(nodeRepo);
const script = (request) =>
  stepOf(request) === 'reproduce'
    ? `"${nodeRepo.failing}" fails: -3 instead of 3\nREPRODUCES: ${nodeRepo.failing}`
    : fixer(request);
const project = await createProject({ files: nodeRepo.files, script });
const env = { ...project.env, HOME: project.base };
execaSync('git', ['init', '-b', 'main'], { cwd: project.folder, env, extendEnv: false });
const chat = startTerminal(process.execPath, [launcher], { cwd: project.folder, env, columns: 96, rows: 24 });
try {
  await chat.sees('Activity');
  await chat.send('/workflow fix-bug sum([1, 2]) gives -3');
  await chat.sees('1. Yes');
  chat.type('y');
  await chat.sees(/total \+ n[\s\S]*1\. Yes/);
  await sleep(200);
  writeFileSync(join(root, 'docs', 'chat.svg'), screenToSvg(chat.screen));
} finally {
  await chat.close();
  await project.dispose();
}
