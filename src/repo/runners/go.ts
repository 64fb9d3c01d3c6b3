import { all, innermost, type Reader, reading } from './reader.ts';

export const go: Reader = (output) => {
  if (!/^(?:ok {2}|FAIL|\? {3})\t\S+/m.test(output)) return undefined;
  const packages: string[][] = [];
  let tests: string[] = [];
  // A package is named after its tests, and two packages may each have a test of one name.
  for (const [, test, verdict, name, reason = '[crashed]'] of output.matchAll(
    /^ *--- FAIL: (\S+)|^(FAIL|ok {2})\t(\S+)(?: (\[.+\]))?/gm,
  )) {
    if (test) tests.push(test);
    else {
      const named = innermost(tests, '/').map((each) => `${name} > ${each}`);
      if (verdict === 'FAIL') packages.push(named.length > 0 ? named : [`${name} ${reason}`]);
      tests = [];
    }
  }
  const failures = packages.flat();
  const passed = /^=== RUN/m.test(output) ? /^ *--- (PASS)/gm : /^(ok) {2}\t(?!.*no tests to run)/gm;
  return reading(failures, all(output, passed).length, failures.length, all(output, /^ *--- (SKIP)/gm).length);
};
