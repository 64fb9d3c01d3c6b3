import { changesSinceBaseline } from '../../engine/earlier-work.ts';
import type { StepContext, StepResult } from '../../engine/step-kind.ts';
import { isTestFile } from '../../repo/index/file-roles.ts';
import type { RepoIndex } from '../../repo/index/repo-index.ts';
import type { FileChange } from '../../repo/snapshot.ts';
import type { Home } from '../../store/home.ts';
import { count, few } from '../../text/amounts.ts';
import { paragraphs, section } from '../../text/markdown.ts';
import type { Before } from './code-routines.ts';
import { restMark } from './find-untested.ts';
import { newTests } from './new-tests.ts';
import { projectIndex } from './project-index.ts';
import { splitTests } from './test-code.ts';

type Arguments = { before: Before; summary: string; onlyTests: boolean };

/** What setting tests up may change: settings, manifests and their locks, build files and notes. */
const setUp =
  /(^|\/)([^/]*\.(config|setup|conf)\.\w+|(package|deno|composer|[jt]sconfig)[^/]*\.jsonc?|[^/]*[.-]lock[^/]*|(pyproject|Cargo|bunfig|pytest)\.toml|(pytest|tox)\.ini|setup\.(py|cfg)|requirements[^/]*|go\.(mod|sum)|pom\.xml|(GNUm|[Mm])akefile[^/]*|(Gem|Rake|Pip)file|meson\.build|configure\.ac|CMakeLists\.txt|[^/]*\.(gradle(\.kts)?|\w+proj|slnx?|cmake|gemspec|rockspec|md|rst))$/;
/** What running them may write, where git does not ignore it. */
const byProduct = /(^|\/)(\.[^/]+|__pycache__|node_modules|coverage|htmlcov|target|build|dist|obj)(\/|$)|\.(log|o)$/;

export async function checkNewTests(
  { before, summary, onlyTests }: Arguments,
  context: StepContext,
  home: Home,
): Promise<StepResult> {
  const changes = [...changesSinceBaseline(context.run)];
  const { files, isCounted, gained, written, rows, summaries, fault, doubt } = newTests(context.run);
  const sendBack = (note: string): StepResult => ({ status: 'failed', note, findings: `${note}.` });
  const extended = files.filter((file) => file.extended).map(({ path }) => path);
  const touchedTests =
    written > 0 || extended.length > 0 || changes.some(([path, { after }]) => after && isTestFile(path));
  if (changes.length === 0) return sendBack('No file was changed');
  if (onlyTests && !touchedTests) return sendBack('No test was written');
  if (fault) return { status: 'failed', ...fault };

  const altered = onlyTests ? alteredCode(changes, before, await projectIndex(context, home)) : [];
  const caveat = [
    !touchedTests && 'no test was added for the change',
    touchedTests && !isCounted && 'no count of tests shows that the new ones ran',
    touchedTests && isCounted && (gained < 1 && extended.length === 0 ? 'nothing shows that a new test ran' : doubt),
    !onlyTests && changes.every(([path]) => isTestFile(path)) && 'only tests were changed',
    altered.length > 0 && `the code under test was changed too: ${few(altered)}`,
  ]
    .filter(Boolean)
    .join('; ');
  const ran = gained > 0 ? count(gained, 'more test') : `The extended tests in ${few(extended)}`;
  const note = caveat || `${ran} ran and passed`;
  const output = paragraphs(summary, section('New tests', rows), section('Checks', summaries));
  return { status: 'done', note, output, caveat: caveat || undefined };
}

/** The files that were there and are no part of the tests, in any language, that have been edited or deleted. */
function alteredCode(changes: [string, FileChange][], before: Before, { root, files }: RepoIndex): string[] {
  return changes.flatMap(([path, change]) => {
    if (!change.before || isTestFile(path)) return [];
    const file = files.get(path);
    if (!file && byProduct.test(path)) return [];
    if (!change.after) return `${path} (deleted)`;
    const isSame = file && before[path]?.rest === restMark(splitTests(root, file).rest);
    return isSame || setUp.test(path) ? [] : path;
  });
}
