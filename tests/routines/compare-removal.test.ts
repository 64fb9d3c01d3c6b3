import { expect, test } from 'vitest';
import { extract } from '../../src/repo/index/extract.ts';
import { compareRemoval } from '../../src/routines/code/compare-removal.ts';

/** «…» is deleted and ‹…› is added. What is named `dead` is confirmed, as is the first `close`. */
async function compare(grammar, marked) {
  const [before, after] = [marked.replace(/‹.*?›|[«»]/gs, ''), marked.replace(/«.*?»|[‹›]/gs, '')];
  const all = (await extract(before, grammar)).definitions.filter(({ kind }) => kind !== 'declaration');
  const close = all.find(({ name }) => name === 'close');
  const confirmed = all.filter((each) => each.name.includes('dead') || each === close);
  expect(confirmed).not.toEqual([]);
  return compareRemoval({ before, after, grammar }, confirmed, (name) => name === 'taken');
}

const twins = (one, other) => `class A {\n  ${one}\n}\nclass B {\n  ${other}\n}\n`;

test.for([
  [
    'javascript',
    '// Licence\n\n«// Old things\n\n/** Why. */\nexport function dead() {\n  // How.\n} // End.\n»go();\n',
  ],
  ['javascript', "import a«, { b as c }» from 'a';\n«import * as d from 'd';\nconst dead = () => c(d);\n»a(a.d);\n"],
  ['javascript', "import {«\n  b,\n»  a } from 'a';\n«import e, { f } from 'e';\nconst dead = [b, e, ...f];»\na();\n"],
  [
    'javascript',
    "const { a«, b» } = require('a')«, c = require('c')»;\n«const { d } = require('d');\nexports.dead = () => b(c, d);»",
  ],
  ['javascript', 'export const «dead = 1, »a = 2;\n«export let dead2 = 1, dead3 = 2;»\n'],
  ['typescript', "«import type { T } from 't';\nfunction dead(a: T): void;\nfunction dead(a) {}»\n"],
  ['typescript', twins('«private close() {}»', 'private close() {}')],
  [
    'python',
    '«import os.path, re as r\n»from a import «(\n    b,\n    »c«,\n)»\n«def dead():\n    """Old."""\n    os(r, b)\n»c()\n',
  ],
  ['python', 'class A:\n    «def _dead(self):\n        return 1»‹pass›\n«if X:\n    _dead2 = 1\n»'],
  [
    'rust',
    'use a::«{»B«, c::D}»;\n«use e::F;\n»struct S;\n«impl S {\n    /// Old.\n    #[inline]\n    fn dead(a: D, b: F) {}\n}\n»',
  ],
  [
    'go',
    'package a\nimport «(\n\t"fmt"\n\t»"os"«\n)»\n«var (\n\tdead = 1\n)\ntype dead2 int\n»var a«, dead3» = 1«, 2»\n',
  ],
  [
    'c',
    '«#include <stdio.h>\nstatic int dead(void);\n»static int a«, *dead2»;\n«#ifdef X\nstatic int dead(void) { return 1; }\n#endif\n»',
  ],
  ['cpp', '«namespace {\ntemplate <class T> void dead(T a) {}\n}  // namespace\n»int a;\n'],
  ['java', '«import java.util.List;\n»class A {\n«  private void close(List a) {}\n»  private void close() {}\n}\n'],
  ['lua', '«local u = require("u")\n-- Old.\nlocal function dead() u() end\n»local a«, dead2» = 1«, 2»\n'],
])('a removal may take along what only the dead code needed: %s %j', async ([grammar, marked]) => {
  expect(await compare(grammar, marked)).toEqual({ strayLine: undefined, left: [] });
});

test.for([
  [2, 'javascript', "«function dead() {}\nprocess.on('exit', flush);\n»go();\n"],
  [1, 'javascript', '«function dead() {} start();»\n'],
  [5, 'typescript', twins('«private close() {}»', '«private close() {}»')],
  [5, 'typescript', twins('private close() {}', '«private close() {}»')],
  [3, 'javascript', '«function dead() {}»\nfunction a() {\n  «check();»\n}\n'],
  [2, 'javascript', "«function dead() {}»\ngo('a«, »b');\n"],
  [2, 'javascript', '«function dead() {}»\ngo();\n‹more();›'],
  [3, 'javascript', '«function dead() {»\n  wipe();«\n}» go();\n'],
  [1, 'javascript', '«const dead = 1, { a } = start();»\n'],
  [1, 'javascript', "«import './polyfill.js';\nfunction dead() {}»\n"],
  [1, 'javascript', "«import { a } from 'a';\nconst dead = a;»\na();\n"],
  [1, 'javascript', "«export { a } from 'a';\nconst dead = a;»\n"],
  [1, 'javascript', '«// Licence\n\nfunction dead() {}»\n'],
  [2, 'javascript', '«function dead() {}\n// Keep this first.»\ngo();\n'],
  [1, 'python', '«from a import b, c\ndef dead(): b()»\nc()\n'],
  [1, 'python', '«import readline\ndef dead(): pass»\n'],
  [1, 'python', '«from a import taken\ndef dead(): taken()»\n'],
  [1, 'python', '«from a import b\ndef dead(): b()»\n__all__ = ["b"]\n'],
  [4, 'python', '«def dead(): pass»\nif a:\n    b()\n«    »c()\n'],
  [1, 'python', '«if a:\n    dead = 1\n    »b()\n'],
  [2, 'go', 'package a\n«import _ "pq"\nfunc dead() {}»\n'],
  [1, 'rust', '«pub use a::B;\nfn dead(b: B) {}»\n'],
  [1, 'c', '«#include "config.h"\nstatic int dead;»\n'],
])('any other change is found, at line %i: %s %j', async ([line, grammar, marked]) => {
  expect((await compare(grammar, marked)).strayLine).toBe(line);
});

test('a confirmed definition that stays is named, and is no stray change', async () => {
  const { strayLine, left } = await compare('javascript', '«function dead() {}»\nfunction dead2() {}\n');
  expect([strayLine, left.map(({ name }) => name)]).toEqual([undefined, ['dead2']]);
});
