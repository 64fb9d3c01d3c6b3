import { expect, test } from 'vitest';
import { parseLine } from '../../src/commands/parse-line.ts';

const options = [{ name: 'input', value: 'K=V' }, { name: 'model', value: 'MODEL' }, { name: 'always' }];
const parse = (line, args = ['<name>', '[job...]']) => parseLine({ name: 'run', args, options }, line);

test.each([
  ['fix it doesn\'t  say "hi"\nat all', ['fix', 'it doesn\'t  say "hi"\nat all'], {}],
  ['fix the --model flag is ignored', ['fix', 'the --model flag is ignored'], {}],
  ['fix --verbose crashes', ['fix', '--verbose crashes'], {}],
  [
    'fix --model small a bug --input a="b c" --always',
    ['fix', 'a bug'],
    { model: ['small'], input: ['a=b c'], always: [''] },
  ],
  ['"my flow.yaml" --input=a=1 --input b=2', ['my flow.yaml'], { input: ['a=1', 'b=2'] }],
])('%j keeps its free text and finds its options', (line, args, found) => {
  expect(parse(line)).toEqual({ args, options: found });
});

test('a missing or surplus argument is refused with the usage', () => {
  expect(() => parse('')).toThrow('/run needs <name>. Usage: /run <name> [job...]');
  expect(() => parse('a b', ['<name>'])).toThrow('/run does not take "b"');
});
