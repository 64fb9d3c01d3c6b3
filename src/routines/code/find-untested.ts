import { basename, dirname } from 'node:path/posix';
import type { StepContext, StepResult } from '../../engine/step-kind.ts';
import { isProductCode, isTestFile } from '../../repo/index/file-roles.ts';
import { focusOn, liesIn } from '../../repo/index/focus.ts';
import { forEachPaced } from '../../repo/index/pace.ts';
import { rankDefinitions } from '../../repo/index/rank.ts';
import { type IndexedFile, type RepoIndex, referencesOf } from '../../repo/index/repo-index.ts';
import type { Home } from '../../store/home.ts';
import { count } from '../../text/amounts.ts';
import { digest } from '../../text/digest.ts';
import { commonest } from '../../text/group-by.ts';
import { code, paragraphs, place, section } from '../../text/markdown.ts';
import type { Before } from './code-routines.ts';
import { leftOut, projectIndex } from './project-index.ts';
import { countTests, holdsTests, splitTests } from './test-code.ts';

const maxGaps = 15;
const exampleLines = 50;

/** The functions that no test names, and how this project writes its tests. */
export async function findUntested(about: string, context: StepContext, home: Home): Promise<StepResult> {
  const index = await projectIndex(context, home);
  const all = [...index.files.values()];
  const named = new Set<string>();
  const before: Before = {};
  await forEachPaced(all, (file) => {
    if (!holdsTests(file) && file.language !== 'Rust') return;
    const { tests, rest } = splitTests(index.root, file);
    for (const name of rest ? (tests.match(/[\p{L}\p{N}_]+/gu) ?? []) : referencesOf(file)) named.add(name);
    before[file.path] = { tests: countTests(tests), ...(rest && { rest: restMark(rest) }) };
  });
  const focus = focusOn(about, index.paths);
  const gaps = (await rankDefinitions(all, focus))
    .filter(({ file, definition: { name, kind, exported, implicit, test } }) => {
      const isReachable = exported || file.language === 'Go' || file.language === 'Rust';
      const isWanted =
        focus.files.length > 0 ? liesIn(focus.files, file.path) && !isTestFile(file.path) : isProductCode(file);
      const isCallable = kind === 'function' || (kind === 'method' && !implicit);
      return isWanted && isCallable && isReachable && !test && name !== 'main' && !named.has(name);
    })
    .map((gap) => ({ ...gap, size: gap.definition.endLine - gap.definition.line + 1 }))
    .sort((one, other) => other.score * other.size - one.score * one.size);
  const rows = gaps.map(
    ({ file, definition, size }) =>
      `${place(file.path, definition.line)} ${code(definition.signature)}, ${count(size, 'line')}`,
  );
  const suites = all.filter(({ path }) => before[path]?.tests);
  return {
    status: 'done',
    note: `${count(gaps.length, 'function')} that no test names`,
    output: paragraphs(
      section('Functions that no test names, the most used and largest first', rows, maxGaps) ||
        'No public function was found that the tests do not name.',
      conventions(index, suites.length > 0 ? suites : all.filter(holdsTests), gaps[0]?.file),
      leftOut(index),
    ),
    data: { before },
  };
}

/** Stays the same when tests are added after blank lines, or Rust is told of a file of them. */
export const restMark = (rest: string): string =>
  digest(rest.replace(/#\[cfg\(test\)]\s*mod \w+;|\s+/g, '')).slice(0, 16);

function conventions({ root }: RepoIndex, suites: IndexedFile[], target?: IndexedFile): string {
  const alike = suites.filter(({ language }) => language === target?.language);
  const files = alike.length > 0 ? alike : suites;
  const parts = new Set(target?.path.split(/[/._-]/));
  const nearness = ({ path }: IndexedFile) => path.split(/[/._-]/).filter((part) => parts.has(part)).length;
  const [example] = files.toSorted((one, other) => nearness(other) - nearness(one));
  if (!example) return 'This project has no tests yet.';
  const top = (values: string[], most: number) => commonest(values).slice(0, most).map(code).join(', ');
  const patternOf = ({ path }: IndexedFile) =>
    isTestFile(path)
      ? basename(path).replace(/^(test_)?.*?([._-](test|spec)|Tests?)?(\.\w+)$/, '$1NAME$2$4')
      : 'in the file that they test';
  const libraries = files.flatMap(({ imports }) =>
    imports.flatMap(({ source, file }) => (file || source.startsWith('.') ? [] : source)),
  );
  const shared = files.flatMap(({ imports }) => imports.flatMap(({ file }) => (file && isTestFile(file) ? file : [])));
  const start = splitTests(root, example).tests.split(/\r?\n/).slice(0, exampleLines);
  return paragraphs(
    section(`How its ${count(files.length, 'test file')} are written`.replace(/file are/, 'file is'), [
      `Folders: ${top(
        files.map(({ path }) => `${dirname(path)}/`),
        4,
      )}`,
      `Names: ${top(files.map(patternOf), 2)}`,
      ...(libraries.length > 0 ? [`Libraries: ${top(libraries, 6)}`] : []),
      ...(shared.length > 0 ? [`Shared test code: ${top(shared, 5)}`] : []),
    ]),
    `The nearest example, ${code(example.path)}, starts:`,
    start.map((line) => `    ${line.slice(0, 200)}`).join('\n'),
  );
}
