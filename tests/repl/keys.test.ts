import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createDecoder } from '../../src/repl/terminal/keys.ts';

const key = (name) => ({ type: 'key', name });
const known = [
  ['\x1b[A', key('up')],
  ['\x1bOB', key('down')],
  ['\x1b[1;5D', key('ctrl+left')],
  ['\x1b[3~', key('delete')],
  ['\x7f', key('backspace')],
  ['\x1b\x7f', key('alt+backspace')],
  ['\x1bf', key('alt+f')],
  ['\x1b[Z', key('shift+tab')],
  ['\x1b[13;2u', key('shift+enter')],
  ['\x1b[27;2;13~', key('shift+enter')],
  ['\x1b[99;5u', key('ctrl+c')],
  ['\x1b[99;133u', key('ctrl+c')],
  ['\x1b[27u', key('escape')],
  ['\x12', key('ctrl+r')],
  ['\x1b[<65;3;4M', { type: 'mouse', action: 'wheel-down', column: 2, row: 3 }],
  ['\x1b[200~a\r\nb\x1b[Ac\x1b[201~', { type: 'paste', text: 'a\nb\x1b[Ac' }],
  ['\x1b[31m', undefined],
  ['\x1b]11;rgb:0000/0000/0000\x1b\\', undefined],
  ['語', { type: 'text', text: '語' }],
];

function decode(chunks) {
  const inputs = [];
  const feed = createDecoder((batch) => inputs.push(...batch));
  for (const chunk of chunks) feed(chunk);
  return inputs;
}

test('keys, pastes and mouse reports are the same however the bytes are split', () => {
  const typed = fc.array(fc.constantFrom(...known), { maxLength: 12 });
  fc.assert(
    fc.property(typed, fc.infiniteStream(fc.integer({ min: 1, max: 9 })), (items, sizes) => {
      const chunks = [];
      for (let rest = items.map(([bytes]) => `${bytes}\x01`).join(''); rest; rest = rest.slice(chunks.at(-1).length))
        chunks.push(rest.slice(0, sizes.next().value));
      const expected = items.flatMap(([, input]) => [...(input ? [input] : []), key('ctrl+a')]);
      // Lines that reach us in one read with no mark at all are taken for a paste, which is tested below.
      fc.pre(!chunks.some((chunk) => !chunk.includes('\x1b') && chunk.includes('\r')));
      expect(decode(chunks)).toEqual(expected);
    }),
    { seed: 7, numRuns: 300 },
  );
});

test('several lines in one read are a paste where the terminal marks none, and one line with Enter is not', () => {
  expect(decode(['one\rtwo\r'])).toEqual([{ type: 'paste', text: 'one\ntwo\n' }]);
  expect(decode(['one\r'])).toEqual([{ type: 'text', text: 'one' }, key('enter')]);
});

test('a lone Escape is a key once nothing follows it, and a paste that never closes is still delivered', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const [lone, open] = [decode(['\x1b']), decode(['\x1b[200~cut off\r'])];
  expect([lone, open]).toEqual([[], []]);
  vi.runAllTimers();
  expect([lone, open]).toEqual([[key('escape')], [{ type: 'paste', text: 'cut off\n' }]]);
});
