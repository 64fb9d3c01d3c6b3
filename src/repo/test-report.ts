import { cargo } from './runners/cargo.ts';
import { go } from './runners/go.ts';
import { javascriptReaders } from './runners/javascript.ts';
import { managedReaders } from './runners/managed.ts';
import { automake, nativeReaders } from './runners/native.ts';
import { pythonReaders } from './runners/python.ts';
import type { Counts, Reader } from './runners/reader.ts';
import { scriptedReaders } from './runners/scripted.ts';

/** What a test runner's output says. The counts are missing where the runner is not one that Weft can read. */
export type TestReport = { failures: string[]; counts?: Counts };

const readers = [...javascriptReaders, ...pythonReaders, cargo, go, ...scriptedReaders, ...managedReaders, automake];

/** One command may start several runners, so every reader's findings are added up. */
export function readTestReport(
  output: string,
  source: Parameters<Reader>[1],
  list: Parameters<Reader>[2] = () => [],
): TestReport {
  const readBy = (some: Reader[]) => some.flatMap((read) => read(output, source, list) ?? []);
  const outer = readBy(nativeReaders);
  const readings = outer.length > 0 ? outer : readBy(readers);
  if (readings.length === 0) return { failures: [] };
  const total = (key: keyof Counts) => readings.reduce((sum, { counts }) => sum + counts[key], 0);
  const counts = { passed: total('passed'), failed: total('failed'), skipped: total('skipped') };
  return { failures: readings.flatMap(({ failures }) => failures), counts };
}
