import { all, noTests, type Reader, reading, sum } from './reader.ts';

const ctest: Reader = (output) => {
  if (/^No tests were found!!!$/m.test(output)) return noTests();
  if (!/^\d+% tests passed/m.test(output)) return undefined;
  const results = Array.from(
    output.matchAll(/^ *\d+\/\d+ Test +#\d+: (.+?) \.*(?: {3}|\*{3})(\S.*?) +[\d.]+ sec$/gm),
    ([, name = '', verdict = '']) => ({ name, verdict }),
  );
  const ran = results.filter(({ verdict }) => !/Skipped|Disabled/.test(verdict));
  const failures = ran.filter(({ verdict }) => verdict !== 'Passed').map(({ name }) => name);
  return reading(failures, ran.length - failures.length, failures.length, results.length - ran.length);
};

const meson: Reader = (output) => {
  if (/^No (suitable )?tests defined\.$/m.test(output)) return noTests();
  if (!/^Full log written to \S*.*testlog/m.test(output)) return undefined;
  const amount = (names: string) => sum(output, new RegExp(`^(?:${names}): +(\\d+) *$`, 'gm'));
  const listing = output.split(/^Summary of Failures:$/m)[1] ?? '';
  const failures = all(listing, /^ *\d+\/\d+ (.+?) +(?:FAIL|ERROR|TIMEOUT|UNEXPECTEDPASS|INTERRUPT) +[\d.]+s/gm);
  return reading(failures, amount('Ok|Expected Fail'), amount('Fail|Unexpected Pass|Timeout'), amount('Skipped'));
};

/** These start other programs and print what those said, which must not be counted again. */
export const nativeReaders = [ctest, meson];

/** Each folder with tests prints a summary. A log that is printed beside it has the same figures under another title. */
export const automake: Reader = (output) => {
  const summaries = all(output, /^Testsuite summary.*\n=+\n((?:# \w+: +\d+\n)+)/gm).join('\n');
  if (!summaries) return undefined;
  const amount = (names: string) => sum(summaries, new RegExp(`^# (?:${names}): +(\\d+)$`, 'gm'));
  const failures = all(output, /^(?:FAIL|XPASS|ERROR): (.+)$(?!\n=+\n\n)/gm);
  const failed = amount('FAIL|XPASS|ERROR');
  return reading(failed > 0 ? failures : [], amount('PASS'), failed, amount('SKIP|XFAIL'));
};
