import type { StepContext, StepResult } from '../../engine/step-kind.ts';
import type { RepoIndex } from '../../repo/index/repo-index.ts';
import { sourceText } from '../../repo/source-text.ts';
import type { Home } from '../../store/home.ts';
import { count } from '../../text/amounts.ts';
import { paragraphs } from '../../text/markdown.ts';
import { filesMeant, looksLikeFile } from './files-meant.ts';
import { projectIndex } from './project-index.ts';
import { referencesIn } from './references.ts';

/** How far a name may stand from the line that is given for it. */
const slack = 3;

type Arguments = { text: string; retries: number; appendix?: string };

/** Sends a text back while a reference in it is wrong. Out of retries, it marks those that still are. */
export async function checkReferences(
  { text, retries, appendix }: Arguments,
  context: StepContext,
  home: Home,
): Promise<StepResult> {
  const index = await projectIndex(context, home);
  const faults: string[] = [];
  let [total, marked, at] = [0, '', 0];
  for (const { end, written, lead, lines, name } of referencesIn(text)) {
    const paths = filesMeant(written, lead, index);
    if (paths.length === 0 && !looksLikeFile(written, name !== undefined, index)) continue;
    total += 1;
    const numbers = lines.match(/\d+/g)?.map(Number) ?? [];
    const problems = paths.map((path) => faultOf(index, path, numbers, name));
    if (problems.includes(undefined)) continue;
    const fault = problems[0] ?? 'no such file can be read here';
    faults.push(`- ${written}:${lines}: ${fault}`);
    marked += `${text.slice(at, end)} **[unverified: ${fault}]**`;
    at = end;
  }
  marked += text.slice(at);
  const isBare = total === 0 && index.files.size > 0;
  const problem = isBare
    ? 'It points to no file and line'
    : faults.length > 0 && `${faults.length} of ${count(total, 'reference')} did not check out`;
  if (problem && context.state.repeats < retries)
    return {
      status: 'failed',
      note: problem,
      findings: paragraphs(`${problem}.`, faults.join('\n'), `<draft>\n${text}\n</draft>`),
    };
  const note = problem || `${count(total, 'reference')} checked against the files`;
  return { status: 'done', note, output: paragraphs(marked, `${note}.`, appendix), caveat: problem || undefined };
}

function faultOf({ root, files }: RepoIndex, path: string, numbers: number[], name?: string): string | undefined {
  const lines = (sourceText(root, path) ?? '').replace(/\r?\n$/, '').split(/\r\n?|\n/);
  const [first, last] = [Math.min(...numbers), Math.max(...numbers)];
  if (first < 1 || last > lines.length) return `the file has ${count(lines.length, 'line')}`;
  const word = name?.split(/[.:#]+/).at(-1);
  if (!word || path.endsWith(name ?? '')) return undefined;
  const defined = files.get(path)?.definitions.filter((each) => each.name === word) ?? [];
  if (defined.some(({ line, endLine }) => line <= last && first <= endLine)) return undefined;
  if (lines.slice(Math.max(0, first - 1 - slack), last + slack).some((line) => line.includes(word))) return undefined;
  return defined[0] ? `${word} is at line ${defined[0].line}` : `${word} is not there`;
}
