import type { StepResult } from '../../engine/step-kind.ts';
import { count } from '../../text/amounts.ts';
import { markdownTable } from '../../text/markdown.ts';
import type { Comparison } from './source-routines.ts';

type Fact = Comparison['findings'][number]['facts'][number];

/** A row for each criterion and a column for each subject. Each cell has its own source, so each is checked alone. */
export function comparisonTable({ criteria, findings }: Comparison): StepResult {
  const sources: string[] = [];
  function cell(fact: Fact | undefined): string {
    if (!fact || isBlank(fact)) return 'Not found';
    if (!fact.url) return `${fact.value} (no source)`;
    const quote = fact.quote?.replace(/[\s“”]+/g, ' ').replace(/^ ?"?|"? ?$/g, '');
    sources.push(`- [${sources.length + 1}] ${fact.url.trim()}${quote ? ` “${quote}”` : ''}`);
    return `${fact.value} [${sources.length}]`;
  }
  const columns = findings.map(({ facts }) => byRow(facts, criteria));
  const names = new Set([...criteria, ...columns.flatMap((column) => [...column.keys()])]);
  const rows = [...names].map((name) => [name, ...columns.map((column) => cell(column.get(name)))]);
  const table = markdownTable(['', ...findings.map(({ name }) => name)], rows);
  return {
    status: 'done',
    output: sources.length > 0 ? `${table}\n\n## Sources\n\n${sources.join('\n')}` : table,
    note: `${count(findings.length, 'subject')}, ${count(sources.length, 'source')}`,
  };
}

const isBlank = ({ value, url }: Fact) => !url && /^[\p{P}\s]*(not found|unknown|n\/a)?[\p{P}\s]*$/iu.test(value);

/** Symbols stay, since they are all that tells C++ from C#. */
const keyOf = (name: string) =>
  ` ${
    name
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}\p{S}#%]+/gu)
      ?.join(' ') ?? ''
  } `;

/** A name that is only like a criterion may mean something else, so its value is never shown without it. */
function byRow(facts: Fact[], criteria: string[]): Map<string, Fact> {
  const only = (fits: (key: string) => boolean) => {
    const [first, second] = criteria.filter((criterion) => fits(keyOf(criterion)));
    return second === undefined ? first : undefined;
  };
  const rows = new Map<string, Fact>();
  const strays: Fact[] = [];
  for (const fact of facts.filter((each) => !isBlank(each))) {
    const row = criteria.includes(fact.criterion) ? fact.criterion : only((key) => key === keyOf(fact.criterion));
    if (row === undefined) strays.push(fact);
    else if (!rows.has(row)) rows.set(row, fact);
  }
  for (const fact of strays.filter(({ criterion }) => criterion.trim())) {
    const own = keyOf(fact.criterion);
    const row = only((key) => key.includes(own) || own.includes(key));
    if (row === undefined || rows.has(row)) rows.set(fact.criterion, fact);
    else rows.set(row, { ...fact, value: `${fact.criterion}: ${fact.value}` });
  }
  return rows;
}
