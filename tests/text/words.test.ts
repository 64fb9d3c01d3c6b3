import { expect, test } from 'vitest';
import { focusOn } from '../../src/repo/index/focus.ts';
import { expandHome } from '../../src/store/home.ts';
import { stem } from '../../src/text/stem.ts';

test.for([
  'cache caches cached caching',
  'query queries',
  'cookie cookies',
  'status statuses',
  'menu menus',
  'class classes',
  'plan plans planned planning',
])('the forms of a word share a stem: %s', (forms) => {
  expect(new Set(forms.split(' ').map(stem)).size).toBe(1);
});

test('a request is looked for by the starts of its words, where those are long enough to tell', () => {
  expect(focusOn('queries caching string mode', []).words).toEqual(['quer', 'cach', 'string', 'mode']);
});

test('only a ~ that is a whole first part stands for the home folder, whatever that is called', () => {
  const paths = ['~', '~/a', '~a', 'a/~', '~~/a'].map((path) => expandHome(path, '/h/$&'));
  expect(paths).toEqual(['/h/$&', '/h/$&/a', '~a', 'a/~', '~~/a']);
});
