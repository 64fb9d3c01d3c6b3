import { all, fromSummary, type Reader, reading, sum } from './reader.ts';

// Both runners count each failing subtest, though its test ran once. The counts here are of tests, so that they can
// be compared with those of a run in which the subtests pass.

const pytest: Reader = (output) => {
  const [, ...listings] = output.split(/^=+ short test summary info =+$/m);
  const listing = listings.join('');
  // The dash that comes before the message can also be part of a parameter's id.
  const whole = all(listing, /^(?:FAILED|ERROR) ([^\s(][^[\n]*?(?:\[.*?\])?)(?: - .*)?$/gm);
  const subtests = Array.from(
    listing.matchAll(/^SUBFAILED([([].*?[)\]]) (\S+::.+?)(?: - .*)?$/gm),
    ([, which, test = '']) => ({ test, name: `${test} ${which}` }),
  );
  const summary = fromSummary(
    [...whole, ...subtests.map(({ name }) => name)],
    all(output, /^(?:=+ )?((?:\d+ [a-z]+(?: [a-z]+)?, )*\d+ [a-z]+(?: [a-z]+)?|no tests ran) in [\d.]+s/gm),
  );
  if (!summary) return undefined;
  const listed = new Set(whole);
  const countedAsPassed = new Set(subtests.map(({ test }) => test).filter((test) => !listed.has(test))).size;
  const { passed, failed, skipped } = summary.counts;
  return reading(summary.failures, passed - countedAsPassed, failed - subtests.length + countedAsPassed, skipped);
};

const unittest: Reader = (output) => {
  if (!/^Ran \d+ tests? in /m.test(output)) return undefined;
  const verdicts = all(output, /^(?:OK|FAILED) (\(.*\))$/gm).join();
  const failures = all(output, /^={70}\n(?:FAIL|ERROR|UNEXPECTED SUCCESS): (.+)$/gm);
  const named = new Set(failures.map((name) => name.split(')')[0])).size;
  const failed = named || sum(verdicts, /(?:\(|, )(?:failures|errors|unexpected successes)=(\d+)/g);
  const skipped = sum(verdicts, /(?:skipped|expected failures)=(\d+)/g);
  return reading(failures, sum(output, /^Ran (\d+) tests? in /gm) - failed - skipped, failed, skipped);
};

export const pythonReaders = [pytest, unittest];
