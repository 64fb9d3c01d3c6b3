import { without } from '../failing-tests.ts';

const recorded =
  /\.(snap|snapshot|ambr|golden|expected)$|\.(approved|verified|golden|expected)\.(?!([cm]?[jt]sx?|py)$)\w+$|(^|\/)__(file_|image_)?snapshots__\//;

/** A snapshot or golden file, which holds what a test expects. */
export const isRecordedOutput = (path: string): boolean => recorded.test(path);

/** Jest, Vitest, node:test and Syrupy keep many snapshots in one file. Any other file is one. */
const snapshotsIn = (text: string): string[] =>
  text
    .replaceAll('\r\n', '\n')
    .replace(/^\/\/ \w+ Snapshot v.*/, '')
    .split(/^(?=exports\[|# name: )/m)
    .map((each) => each.trim())
    .filter(Boolean);

/** Whether a snapshot that the file had is now different, or gone. New ones may be added. */
export const rewritesOutput = (before: string, after: string): boolean =>
  without(snapshotsIn(before), snapshotsIn(after)).length > 0;
