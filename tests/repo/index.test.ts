import { cpSync, existsSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { extract } from '../../src/repo/index/extract.ts';
import { parserScript, readPack, writePack } from '../../src/repo/index/fact-cache.ts';
import { referencesOf, repoMap } from '../../src/repo/index/repo-index.ts';
import { estimateTokens } from '../../src/text/amounts.ts';
import { digestBytes } from '../../src/text/digest.ts';
import { setUpIndex } from '../support/indexed.ts';
import { toolBench } from '../support/tool-bench.ts';

const polyglot = {
  'web/tsconfig.json': '{ // aliases\n "compilerOptions": { "paths": { "@/*": ["./src/*"], }, } }',
  'web/src/shape.ts':
    'export class Shape {\n  area(scale: number): number {\n    return 1;\n  }\n  private hide() {}\n}\nconst key = "hunter2";\nexport const grow = (by: number) => by;\n',
  'web/src/app.ts':
    "import { Shape as S, grow } from './shape.js';\nimport fs from 'node:fs';\nexport * from '@/shape';\n",
  'old/a.js':
    "const { b, c: d } = require('./b');\nfunction own() {}\nfunction shared() {}\nmodule.exports = { shared };\n",
  'old/b/index.js': 'exports.b = function (x) {};\n',
  'py/pkg/__init__.py': '',
  'py/pkg/json.py': '',
  'py/pkg/core.py':
    '@route("/")\ndef café(a,\n         b=1) -> int:\n    return 1\n\nclass _Box:\n    def get(self): pass\n',
  'py/pkg/use.py': 'import json\nfrom . import core\nfrom pkg.core import café as c\n',
  'rs/src/lib.rs': 'mod net;\nuse crate::net::{open, tcp::Conn};\n',
  'rs/src/net.rs': 'pub mod tcp;\n/// Opens.\n#[inline]\npub fn open(port: u16) -> bool {\n    true\n}\n',
  'rs/src/net/tcp.rs': 'use super::open;\npub struct Conn;\nimpl Conn {\n    fn close(&self) {}\n}\n',
  'go/go.mod': 'module example.com/m\n',
  'go/main.go': 'package main\nimport (\n\t"fmt"\n\t"example.com/m/store"\n)\nfunc main() {}\n',
  'go/store/store.go':
    'package store\ntype DB struct{}\nfunc (d *DB) Get(k string) error {\n\treturn nil\n}\nconst limit = 3\n',
  'c/include/buf.h': '#ifndef BUF_H\n#define BUF_H\nchar *buf_new(int n);\n#endif\n',
  'c/buf.c': '#include "buf.h"\n#include <stdio.h>\nstatic int size = 1;\nchar *buf_new(int n) {\n  return 0;\n}\n',
  'cc/box.h': 'namespace n {\nclass Box {\n public:\n  int size() const;\n};\n}\n',
  'cc/box.cc': '#include "box.h"\nnamespace {\nvoid local() {}\n}\nint Box::size() const { return 1; }\n',
  'java/a/Cart.java':
    'package a;\nimport b.Item;\npublic class Cart {\n  @Override\n  public int total(int n) { return n; }\n  private void x() {}\n}\n',
  'java/b/Item.java': 'package b;\nclass Item {}\n',
  'lua/m/init.lua':
    'local util = require("m.util")\nlocal function own(a) return a end\nfunction M:run(b)\n  return b\nend\n',
  'lua/m/util.lua': '',
};

test('finds definitions and resolves imports in each language', async () => {
  const { files } = await (await setUpIndex(polyglot)).index();
  const lines = [...files.values()].flatMap(({ path, definitions, imports }) => [
    ...imports.map(({ source, names, file }) => `${path} takes ${names} from ${source} = ${file ?? 'outside'}`),
    ...definitions.map(
      ({ line, endLine, exported, parent, name, signature }) =>
        `${path}:${line}-${endLine} ${exported ? '+' : '-'}${parent ? `${parent}.` : ''}${name} | ${signature}`,
    ),
  ]);
  expect(lines.join('\n')).toMatchInlineSnapshot(`
    "c/buf.c takes * from buf.h = c/include/buf.h
    c/buf.c takes * from stdio.h = outside
    c/buf.c:3-3 -size | static int size
    c/buf.c:4-6 +buf_new | char *buf_new(int n)
    c/include/buf.h:3-3 +buf_new | char *buf_new(int n)
    cc/box.cc takes * from box.h = cc/box.h
    cc/box.cc:3-3 -local | void local()
    cc/box.cc:5-5 +Box.size | int Box::size() const
    cc/box.h:2-5 +Box | class Box
    cc/box.h:4-4 +Box.size | int size() const
    go/main.go takes * from fmt = outside
    go/main.go takes * from example.com/m/store = go/store/store.go
    go/main.go:6-6 -main | func main()
    go/store/store.go:2-2 +DB | type DB struct{}
    go/store/store.go:3-5 +DB.Get | func (d *DB) Get(k string) error
    go/store/store.go:6-6 -limit | const limit
    java/a/Cart.java takes Item from b.Item = java/b/Item.java
    java/a/Cart.java:3-7 +Cart | public class Cart
    java/a/Cart.java:4-5 +Cart.total | public int total(int n)
    java/a/Cart.java:6-6 -Cart.x | private void x()
    java/b/Item.java:2-2 -Item | class Item
    lua/m/init.lua takes * from m.util = lua/m/util.lua
    lua/m/init.lua:2-2 -own | local function own(a)
    lua/m/init.lua:3-5 +M.run | function M:run(b)
    old/a.js takes b,c from ./b = old/b/index.js
    old/a.js:2-2 -own | function own()
    old/a.js:3-3 +shared | function shared()
    old/b/index.js:1-1 +b | exports.b = function (x)
    py/pkg/core.py:1-4 +café | def café(a, b=1) -> int
    py/pkg/core.py:6-7 -_Box | class _Box
    py/pkg/core.py:7-7 -_Box.get | def get(self)
    py/pkg/use.py takes * from json = outside
    py/pkg/use.py takes core from . = py/pkg/core.py
    py/pkg/use.py takes café from pkg.core = py/pkg/core.py
    rs/src/lib.rs takes  from self::net = rs/src/net.rs
    rs/src/lib.rs takes open from crate::net = rs/src/net.rs
    rs/src/lib.rs takes Conn from crate::net::tcp = rs/src/net/tcp.rs
    rs/src/net.rs takes  from self::tcp = rs/src/net/tcp.rs
    rs/src/net.rs:3-6 +open | pub fn open(port: u16) -> bool
    rs/src/net/tcp.rs takes open from super = rs/src/net.rs
    rs/src/net/tcp.rs:2-2 +Conn | pub struct Conn
    rs/src/net/tcp.rs:4-4 -Conn.close | fn close(&self)
    web/src/app.ts takes Shape,grow from ./shape.js = web/src/shape.ts
    web/src/app.ts takes default from node:fs = outside
    web/src/app.ts takes * from @/shape = web/src/shape.ts
    web/src/shape.ts:1-6 +Shape | export class Shape
    web/src/shape.ts:2-4 +Shape.area | area(scale: number): number
    web/src/shape.ts:5-5 -Shape.hide | private hide()
    web/src/shape.ts:7-7 -key | const key
    web/src/shape.ts:8-8 +grow | export const grow = (by: number)"
  `);
});

test('references leave out comments, strings and recursion, but not a namesake elsewhere', async () => {
  const source = '// gone\nfunction spin() { spin("text"); }\nfunction parse() { return lib.parse(inner); }\n';
  const { files } = await (await setUpIndex({ 'a.js': source })).index();
  expect(referencesOf(files.get('a.js'))).toEqual(['function', 'inner', 'lib', 'parse', 'return']);
});

test('a file reads the same however it was saved, and one that is no source is named', async () => {
  const clean = '# é😀\ndef one(a):\n    return two\n';
  const { files, skipped } = await (
    await setUpIndex({
      'clean.py': clean,
      'windows.py': `\ufeff${clean.replaceAll('\n', '\r\n')}`,
      'wide.py': Buffer.from(`\ufeff${clean}`, 'utf16le'),
      'latin.py': Buffer.from(clean.replace('😀', ''), 'latin1'),
      'video.ts': Buffer.alloc(100),
      'tiny.js': 'a();'.repeat(2000),
      'huge.js': '\n'.repeat(2 ** 20 + 1),
    })
  ).index();
  expect(files.size).toBe(4);
  for (const file of files.values()) expect({ ...file, path: 'clean.py' }).toEqual(files.get('clean.py'));
  expect(Object.fromEntries(skipped)).toEqual({
    'video.ts': 'not text',
    'tiny.js': 'minified',
    'huge.js': 'over 1 MiB',
  });
});

test('content is parsed once for all folders, an edit is seen, and a damaged entry is a miss', async () => {
  const project = await setUpIndex({ 'a.lua': 'function one() end\n' });
  const nameIn = async (folder) => (await project.index(folder)).files.get('a.lua').definitions[0].name;
  const first = await project.index();
  const facts = join(project.home, 'index/v2/facts');
  const entry = join(facts, readdirSync(facts)[0]);
  const copy = join(project.base, 'copy');
  cpSync(project.folder, copy, { recursive: true });
  writeFileSync(entry, JSON.stringify(first.files.get('a.lua')).replaceAll('one', 'cached'));
  expect(await nameIn(copy)).toBe('cached');
  writeFileSync(entry, '{"torn');
  expect(JSON.stringify([...(await project.index(copy)).files])).toBe(JSON.stringify([...first.files]));
  project.write({ 'a.lua': 'function two() end\n' });
  expect(await nameIn()).toBe('two');
});

test('a settled file is known by its times, and an edit that keeps its size and date is still seen', async () => {
  const project = await setUpIndex({ 'a.lua': 'function one() end\n' });
  const [file, cache] = [join(project.folder, 'a.lua'), join(project.home, 'index/v2')];
  const name = async () => (await project.index()).files.get('a.lua').definitions[0].name;
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 });
  onTestFinished(() => vi.useRealTimers());
  utimesSync(file, 1000, 1000);
  await name();
  rmSync(join(cache, 'facts'), { recursive: true });
  expect([await name(), existsSync(join(cache, 'facts'))]).toEqual(['one', false]);
  project.write({ 'a.lua': 'function two() end\n' });
  utimesSync(file, 1000, 1000);
  expect(await name()).toBe('two');

  vi.setSystemTime(Date.now() + 31 * 24 * 3600_000);
  project.write({ 'a.lua': 'function six() end\n' });
  expect([await name(), readdirSync(join(cache, 'facts'))]).toEqual(['six', []]);
});

test('a pack of many pieces reads back whole, as does one with no line end after its last row', async () => {
  const { home } = await setUpIndex({});
  const rows = Array.from({ length: 3000 }, (_, n) => [`["é${n}"]`, JSON.stringify('ü😀'.repeat(n % 300))]);
  const read = async () => [...(await readPack(home, '/root'))].map((row) => row.map(String));
  await writePack(home, '/root', new Map(rows));
  await writePack(home, '/root', await readPack(home, '/root'));
  expect(await read()).toEqual(rows);
  const [name, ...others] = readdirSync(join(home, 'packs'));
  writeFileSync(join(home, 'packs', name), rows.map((row) => row.join('\t')).join('\n'));
  expect([await read(), others]).toEqual([rows, []]);
});

test('the map keeps to any budget, with the most used first unless it is focused', async () => {
  const users = Array.from({ length: 12 }, (_, n) => [
    `use${n}.js`,
    `import { shared } from './zcore.js';\nexport function caller${n}() { shared(); }\n`,
  ]);
  const index = await (
    await setUpIndex({
      ...Object.fromEntries(users),
      'zcore.js': 'export function lonely() {}\nexport function shared() {}\n',
      'bills.js': 'export function sendInvoice() {}\n',
    })
  ).index();
  for (let tokens = 0; tokens < 300; tokens += 7)
    expect(estimateTokens(await repoMap(index, { tokens }))).toBeLessThanOrEqual(tokens);
  expect(await repoMap(index, { tokens: 16 })).toBe('zcore.js\n  2 export function shared()');
  expect(await repoMap(index, { tokens: 16, focus: { words: ['invoice'] } })).toContain('sendInvoice');
  expect(await repoMap(index, { tokens: 32, focus: { files: ['use7.js'] } })).toContain('caller7');
});

test('outline shows a file or a folder, and nothing of what the gate withholds', async () => {
  const bench = await toolBench({
    mode: 'ask',
    rules: { deny: ['read(private/**)'] },
    files: {
      'src/a.js': "import { hush } from '../private/p.js';\nexport class A {\n  go(x) {\n  }\n}\n",
      'private/p.js': 'export function hush() {}\n',
      '.aws/keys.js': 'export function hush() {}\n',
      'notes.txt': '',
    },
  });
  const outline = async (args) => (await bench.call('outline', args)).text;
  expect(await outline({ path: 'src/a.js' })).toBe(
    'src/a.js, 5 lines\nImports: ../private/p.js\n2-5 export class A\n  3-4 go(x)',
  );
  expect(await outline({ focus: 'hush' })).toBe('src/a.js\n  2 export class A\n    3 go(x)');
  expect(bench.asked).toEqual([]);
  for (const path of ['private', 'private/p.js', '.aws', '.aws/keys.js'])
    expect(await outline({ path })).not.toContain('hush');
  expect(await outline({ path: 'notes.txt' })).toMatch(/^notes.txt has no outline: it is not in TypeScript/);
  expect(await outline({ path: 'nope' })).toBe('nope does not exist.');
});

test.for([
  ['module.exports={foo(){}}', '+foo | foo()'],
  [
    "module.exports = { a: async (x) => x, 'b-c': function () {}, key: 'hunter2', d, e: f, [g]() {}, ...h };",
    "+a | a: async (x); +b-c | 'b-c': function (); +key | key",
  ],
  ['exports = module.exports = Object.freeze({ get a() {} });', '+a | get a()'],
  ['Object.assign(exports, { a() {} });', '+a | a()'],
  ['export = { a() {} };', '+a | a()'],
  ['module.exports = (a) => a;', '+exports | module.exports = (a)'],
  ['module.exports = class { a() {} };', '+exports | module.exports = class; +exports.a | a()'],
  ['exports.a = function (x) {};', '+a | exports.a = function (x)'],
  ['A.prototype.b = function () {};', '+A.b | A.prototype.b = function ()'],
  ['A.prototype = { b() {}, n: 1 };\nObject.assign(A.prototype, { c() {} });', '+A.b | b(); +A.c | c()'],
  ['export default function (a) {}', '+default | export default function (a)'],
  [
    'export default define({ n: f(), data: { n: f() }, methods: { a() {} } }) satisfies T;',
    '+default | export default; +default.methods | methods; +methods.a | a()',
  ],
  ["const api = { a() {}, key: 'hunter2' };\nexport default api;", '+api | const api; +api.a | a()'],
])('finds what a script defines in an object or without a name: %s', async ([source, expected]) => {
  const { definitions } = await extract(source, 'typescript');
  const rows = definitions.map(
    ({ exported, parent, name, signature }) =>
      `${exported ? '+' : '-'}${parent ? `${parent}.` : ''}${name} | ${signature}`,
  );
  expect(rows.join('; ')).toBe(expected);
});

test('what another build of the parser extracted is not read', async () => {
  const project = await setUpIndex({ 'a.lua': 'function one() end\n' });
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 });
  onTestFinished(() => vi.useRealTimers());
  await project.index();
  const build = digestBytes(readFileSync(parserScript()));
  for (const part of ['facts', 'packs']) {
    const folder = join(project.home, 'index/v2', part);
    const [name] = readdirSync(folder);
    const stale = readFileSync(join(folder, name), 'utf8').replaceAll('one', 'stale');
    rmSync(join(folder, name));
    writeFileSync(join(folder, name.replace(build, 'other')), stale);
  }
  expect((await project.index()).files.get('a.lua').definitions[0].name).toBe('one');
});
