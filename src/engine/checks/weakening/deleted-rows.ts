import { without } from '../failing-tests.ts';
import { outline } from './outline.ts';
import { caseAttribute, codeLines } from './test-cases.ts';

/** Each row is its words, joined by spaces. */
export type Table = string[];

/** The tables of cases in a file of tests. The attributes that give one case each count as one table. */
export function tablesIn(source: string): Table[] {
  const lines = codeLines(source);
  const { words, tables } = outline(lines.join('\n'));
  const attributes = lines.filter((line) => caseAttribute.test(line.trim()));
  return [
    ...tables.map((rows) => rows.map(({ start, end }) => words.slice(start, end).join(' '))),
    attributes.map((line) => outline(line.trim().replace(caseAttribute, '')).words.join(' ')),
  ];
}

const valuesOf = (row: string): string[] => row.match(/(- )?[\p{L}\p{N}_]+/gu) ?? [];
const shared = (one: string[], other: string[]) => one.length - without(one, other).length;

/**
 * The rows that one file's tables have lost. `before` and `after` are the tables of all the edited files, since a row
 * may move. A row that was only edited has a new one like it in the same table.
 */
export function deletedRows(own: Table[], before: Table[], after: Table[]): string[] {
  const missing = new Set(without(before.flat(), after.flat()));
  return own.flatMap((table) => {
    if (!table.some((row) => missing.has(row))) return [];
    const now = successorOf(table, after);
    const gained = without(now, table).map(valuesOf);
    return without(table, now).filter((row) => {
      if (!missing.has(row)) return false;
      const values = valuesOf(row);
      const edited = gained.findIndex((other) => values.length < 2 || shared(values, other) > 0);
      if (edited >= 0) gained.splice(edited, 1);
      return edited < 0;
    });
  });
}

/** The table that has most of this one's rows, or else most of its values. */
function successorOf(table: Table, candidates: Table[]): Table {
  const values = table.flatMap(valuesOf);
  const [best] = candidates
    .map((each) => ({ each, rows: shared(table, each), values: shared(values, each.flatMap(valuesOf)) }))
    .sort((one, other) => other.rows - one.rows || other.values - one.values);
  return best?.each ?? [];
}
