import { expect, test } from 'vitest';
import { namedPlaces } from '../../src/routines/code/named-places.ts';
import { setUp } from '../support/setup.ts';

const paths = ['cli.js', 'src/utils/a.js', 'src/helpers/b.js', 'old code/c.js', 'legacy/d.js', 'app/(shop)/[id].js'];

async function placesOf(job) {
  const files = Object.fromEntries([...paths, 'dist/out.js'].map((path) => [path, '']));
  const { folder, env } = await setUp({ files, protocol: 'none' });
  const { within, except } = namedPlaces(job.replace('ROOT', folder), paths, { workspace: folder, env });
  return [...within, ...except.map((path) => `-${path}`)].join();
}

test.for([
  ['src/utils', 'src/utils'],
  ['old code/c.js', 'old code/c.js'],
  ['remove dead code in "old code".', 'old code'],
  ["clean 'old code/c.js', please", 'old code/c.js'],
  ['ROOT/src/utils', 'src/utils'],
  ['ROOT', ''],
  ['.', ''],
  ['./cli.js:3', 'cli.js'],
  ['only in utils/', 'src/utils'],
  ['utils', 'src/utils'],
  ['in app', 'app'],
  ['app/(shop)/[id].js', 'app/(shop)/[id].js'],
  ['the helpers folder and legacy', 'src/helpers,legacy'],
  ['src/*/a.js', 'src/utils/a.js'],
  ['everything except legacy', '-legacy'],
  ['everything but legacy and utils', '-legacy,-src/utils'],
  ['src, but not src/utils', 'src,-src/utils'],
  ["don't remove anything in legacy", '-legacy'],
  ['leave legacy alone. Clean up src', 'src,-legacy'],
  ['skip dist/ and legacy/', '-legacy'],
  ['skip legacy, remove dead code in src', 'src,-legacy'],
  ["don't touch anything outside src", 'src'],
  ['nothing but src', 'src'],
  ['keep to src', 'src'],
  ['functions that are not used in src', 'src'],
  ['get rid of unused exports in src, keep public ones', 'src'],
  ['prune the leftover helpers that nothing uses', ''],
  ['unused functions and/or classes in this Node.js app, e.g. old ones', ''],
  ['look for unreferenced code in this folder', ''],
  ['find and remove dead code, except public exports', ''],
  ['everything', ''],
])('"%s" means [%s]', async ([job, places]) => {
  expect(await placesOf(job)).toBe(places);
});

test.for([
  ['src/util', 'Did you mean "src/utils"?'],
  ['only in utlis', 'Did you mean "utils"?'],
  ['everything except legcy', 'Did you mean "legacy"?'],
  ['clean gone.js up', '"gone.js" matches none'],
  ['the billing folder', '"billing" matches none'],
  ['/somewhere/else', 'matches none'],
  ['..', 'matches none'],
  ['dist/', 'that git does not ignore'],
  ['all except the old stuff in legacy', 'not clear whether to work in legacy'],
])('"%s" is refused', async ([job, reason]) => {
  await expect(placesOf(job)).rejects.toThrow(reason);
});
