import { expect, test } from 'vitest';
import { gitIn } from '../support/builds.ts';
import { runBuiltIn } from '../support/indexed.ts';
import { writeFiles } from '../support/project.ts';
import { setUp } from '../support/setup.ts';

// Exactly the names with "dead" in them are dead.
const mixed = {
  'js/package.json': { name: 'js', main: 'dist/index.js' },
  'js/src/index.js':
    "export * from './star.js';\nexport { named } from './inner.js';\nimport * as all from './table.js';\nimport one from './inner.js';\nexport function api(key) { return all[key](one); }\n",
  'js/src/star.js': 'export function passedOn() {}\n',
  'js/src/inner.js':
    'export function named() {}\n// deadExport is old\nexport function deadExport() { deadExport(); }\nfunction deadLocal() {}\nconst server = listen();\nexport default function fallback() {}\nexport function inPage() {}\nexport class Used {\n  #deadMethod() {}\n  render() {}\n}\nnew Used();\n',
  'js/src/table.js': 'export function byKey() {}\n',
  'js/src/routes/home.js': 'export function loader() {}\n',
  'js/page.vue': '<a @click="inPage" />',
  'py/pyproject.toml': '[project]\nname = "p"\n[project.scripts]\np = "p._cli:run"\n',
  'py/p/__init__.py': 'from . import a, _cli\n',
  'py/p/_cli.py': 'def run(): pass\ndef dead_in_private_module(): pass\n',
  'py/p/a.py':
    'def public(): pass\ndef _dead(): pass\n@app.route("/")\ndef _view(): pass\ndef _on_save(): pass\ndef go(e): return globals()["_on_" + e]\nclass A(Base):\n    def _hook(self): pass\nclass B:\n    def _repr_html_(self): pass\n    def __len__(self): return 0\n',
  'rs/Cargo.toml': '[package]\nname = "r"\n',
  'rs/src/lib.rs':
    'pub fn open() { println!("{SHOWN}"); }\nconst SHOWN: u8 = 1;\nfn dead_fn() {}\n#[no_mangle]\nfn linked() {}\npub struct S;\nimpl Drop for S { fn drop(&mut self) {} }\n#[cfg(test)]\nmod tests { fn fixture() {} }\n',
  'go/a.go':
    'package a\nfunc Open() { other() }\nfunc init() {}\nfunc deadFunc() {}\n//export cgo\nfunc cgo() {}\nconst (\n\tfirst = iota\n\tSecond\n)\n',
  'go/b.go': 'package a\nfunc other() {}\n',
  'c/a.c':
    'static int dead_static(void);\nstatic int dead_static(void) { return 1; }\nint linked_c(void) { return 0; }\n',
  'c/paste.c': '#define CALL(n) f_##n()\nstatic void f_one(void) {}\nvoid all(void) { CALL(one); }\n',
  'c/misread.c':
    'static void walk(int x) {\n#ifdef A\n  if (x) {\n#else\n  if (!x) {\n#endif\n  }\n}\nvoid top(void) { walk(1); }\n',
  'java/A.java':
    'public class A {\n  private static final long serialVersionUID = 1;\n  private A() {}\n  private void deadJava() {}\n  @Inject private void wired() {}\n  public void open2() {}\n}\n',
  'lua/m.lua': 'local M = {}\nlocal function dead_lua() end\nfunction M.api2() end\nreturn M\n',
};

test('with no model it lists what is dead, and keeps what is public or used without being named', async () => {
  const { receipt } = await runBuiltIn('dead-code', { files: mixed });
  const { output } = receipt.step('find');
  const candidates = [...output.split('## Kept')[0].matchAll(/`([^`]+)`, \d+ line/g)].map(([, name]) => name);
  expect(candidates.sort()).toEqual([...new Set(JSON.stringify(mixed).match(/#?_?dead\w*/g))].sort());
  expect(output).toContain('`byKey`: it may be looked up at `js/src/index.js:5`');
  expect(output).toContain('`inPage`: named at `js/page.vue:1`');
  expect([receipt.status, receipt.statuses.baseline]).toEqual(['partial', 'skipped']);
});

test('does not call an export unused that only a page uses', async () => {
  const { receipt } = await runBuiltIn('dead-code', {
    files: {
      'tags.ts': 'export function useTags() {}\nexport function spare() {}\n',
      'Tags.vue': "<script setup>\nimport { useTags } from './tags';\n</script>\n",
    },
  });
  const [, unused] = receipt.step('find').output.split('## Kept: unused here');
  expect(unused.match(/`\w+`/g)).toEqual(['`spare`']);
});

const files = {
  'package.json': { type: 'module', main: 'a.js', scripts: { test: 'node --test' } },
  'a.js':
    'export function api() { return 1; }\nexport function untested() {}\nfunction old() {}\nfunction spare() {}\n',
  'a.test.js': "import test from 'node:test';\nimport { api } from './a.js';\ntest('api', () => { api(); });\n",
};

test('removes what was confirmed, and goes back for an export that went with it', async () => {
  const edit = (old, replacement) => ({ calls: [{ name: 'edit', args: { path: 'a.js', old, new: replacement } }] });
  const { project, receipt } = await runBuiltIn('dead-code', {
    files,
    script({ prompt, tools, results }) {
      if (!tools.includes('edit')) {
        const verdicts = [1, 2, 99].map((id) => ({ id, dead: id !== 2, reason: 'A plug-in calls it.' }));
        return JSON.stringify({ verdicts });
      }
      if (results.length > 0) return 'Done.';
      return prompt.includes('-export function untested() {}')
        ? edit('function spare', 'export function untested() {}\nfunction spare')
        : edit('export function untested() {}\nfunction old() {}\n', '');
    },
  });
  expect([receipt.status, receipt.step('audit').round]).toEqual(['done', 2]);
  expect(project.read('a.js')).toBe(files['a.js'].replace('function old() {}\n', ''));
  expect(receipt.step('audit').output).toMatch(
    /Removed\n\n- `a.js:3` `old`\n[\s\S]*`spare`: A plug-in calls it[\s\S]*1 passed/,
  );
});

test('keeps to a named folder, and shows nothing of a file that a rule closes', async () => {
  const { receipt } = await runBuiltIn('dead-code', {
    job: 'in lib please',
    files: {
      'lib/a.lua': 'local function here() end\n',
      'lib/no.lua': 'local function hush() end\n',
      'b.lua': 'local function there() end\n',
    },
    prepare: ({ home }) => writeFiles(home, { 'settings.json': { version: 1, rules: { deny: ['read(lib/no.lua)'] } } }),
  });
  const { output } = receipt.step('find');
  expect(output.match(/`(here|there|hush)`/g)).toEqual(['`here`']);
  expect(output).toContain('1 source file that your permissions keep closed');
});

test('started in one folder of a repository, it keeps what the rest uses', async () => {
  const { folder, weft } = await setUp({
    protocol: 'none',
    files: {
      'main.py': 'from tools.util import imported\ndef _elsewhere(): pass\n',
      'jobs.yaml': 'call: tools.util:configured\n',
      'tools/util.py': 'def near(): pass\ndef imported(): pass\ndef configured(): pass\ndef dead(): pass\n',
      'tools/run.py': 'from util import near\n',
    },
  });
  gitIn(folder)('init', '-q');
  const { stdout } = await weft(['run', 'dead-code'], { cwd: `${folder}/tools` });
  expect(stdout.match(/\w+(?=`, \d+ line)/g)).toEqual(['dead']);
  expect(stdout).toContain('`imported`: the rest of the repository may use it');
});

test('leaves out what it is told to, and stops at a path that matches nothing', async () => {
  const files = { 'lib/a.lua': 'local function here() end\n', 'b.lua': 'local function there() end\n' };
  const run = async (job) => (await runBuiltIn('dead-code', { files, job })).receipt;
  expect((await run('everything except lib')).step('find').output).toMatch(/1 source file outside `lib`.*`there`/s);
  expect(await run('lbi/')).toMatchObject({ status: 'failed', summary: expect.stringContaining('matches none') });
});

const classes = 'export class A {\n  #close() {}\n}\nexport class B {\n  #close() {}\n}\n';
const handler = "process.on('exit', () => {});\n";

test.for([
  ['done', '1 definition removed', 'A {\n  #close() {}\n', 'A {\n'],
  [
    'failed',
    `first at its old line 1: ${handler.trim()}`,
    `${handler}export class A {\n  #close() {}\n`,
    'export class A {\n',
  ],
  ['failed', 'first at its old line 6: #close() {}', classes, 'export class A {\n}\nexport class B {\n}\n'],
])('only what was confirmed may go, though the tests pass: %s, %s', async ([status, note, old, replacement]) => {
  const { receipt } = await runBuiltIn('dead-code', {
    files: { ...files, 'a.js': `${handler}${classes}export function api() {}\n` },
    script({ tools, results }) {
      if (!tools.includes('edit'))
        return JSON.stringify({ verdicts: [1, 2].map((id) => ({ id, dead: id === 1, reason: 'Asked for.' })) });
      return results.length > 0
        ? 'Done.'
        : { calls: [{ name: 'edit', args: { path: 'a.js', old, new: replacement } }] };
    },
  });
  expect([receipt.status, receipt.step('audit').note]).toEqual([status, expect.stringContaining(note)]);
});
