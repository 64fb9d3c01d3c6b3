import { expect, test } from 'vitest';
import { runBuiltIn } from '../support/indexed.ts';

const table = 'exports.NAME = function () {};\n';
const looksUp = (user) => ({ 'main.js': user, 'h.js': 'exports.dead = () => {};\n', 'g.js': table });
const imports = (what, page) => ({ 'main.ts': `import ${what} from './page';\n`, 'page.ts': page });

// In each, exactly the names with "dead" in them are dead. NAME stands for a live one that nothing names.
const cases = {
  'a chain of star imports': {
    'pkg/__init__.py': 'from .a import *\nfrom .c import used\n',
    'pkg/a.py': 'from .b import *\n',
    'pkg/b.py': 'from ._c import *\ndef NAME(): pass\ndef _dead(): pass\n',
    'pkg/_c.py': 'from .a import *\nclass NAME2: pass\n',
    'pkg/c.py': 'from .d import *\ndef used(): pass\n',
    'pkg/d.py': 'def dead_too(): pass\n',
  },
  'a star import in a public module': {
    'pyproject.toml': '',
    'lib/__init__.py': 'from .api import one\nfrom . import _shown as shown\n',
    'lib/api.py': 'from ._impl import *\nimport lib._own\ndef one(): pass\n',
    'lib/_impl.py': 'def NAME(): pass\n',
    'lib/_shown.py': 'def NAME2(): pass\n',
    'lib/_own.py': 'def dead(): pass\n',
  },
  'Python lookups': {
    'run.py':
      'import ga as x, gb as y, gc, hub\nfrom ge import *\nif __name__ == "__main__":\n    getattr(x, k)\n    y.one()\n    register(gc)\n    getattr(hub, k)\n    globals()[k]\n',
    'hub.py': 'from gd import *\n',
    'ga.py': 'def NAME(): pass\n',
    'gb.py': 'def dead(): pass\n',
    'gc.py': 'def NAME2(): pass\n',
    'gd.py': 'def NAME3(): pass\n',
    'ge.py': 'def NAME4(): pass\n',
  },
  'a type taken': imports('type { T }', 'export type T = 1;\nexport type dead = 2;\nexport function NAME() {}\n'),
  'a type taken as any name is': imports('{ T }', 'export interface T {}\nexport function NAME() {}\n'),
  'a class taken as a type': imports('{ type T }', 'export class T {}\nexport function NAME() {}\n'),
  'a value taken from a route': imports('{ v }', 'export const v = 1, NAME = 2;\nexport function GET() {}\n'),
  'a value taken from a page': imports('{ v }', 'export const v = 1, NAME = 2;\nexport default () => 1;\n'),
  'a default that is taken by name': imports('{ v }', 'export const v = 1, dead = 2;\nexport default v;\n'),
  'a page that another renders': {
    'main.ts': "import Page from './app/x/page';\n",
    'app/x/page.tsx': 'export const NAME = 1;\nexport default function Page() {}\n',
  },
  'two requires in a statement': looksUp("const h=require('./h'),g=require('./g')\nh.x();\ng[key]();\n"),
  'a lookup on the same line': looksUp("const h=require('./h');const g=require('./g');g[key]('abc' + h.x);\n"),
  'a lookup on the call': looksUp("const h = require('./h');\nconst one = require('./g')[key];\none.run();\n"),
  'a computed pattern': looksUp("const { x } = require('./h');\nconst { [key]: one } = require('./g');\n"),
  'a lookup with a known start': looksUp(
    "import h from './h';\nimport g from './g';\nh['other' + k];\ng['liv' + k];\n",
  ),
  'two imports on a line': looksUp("import * as h from './h'; import * as $ from './g';\n/* a */ $[key]();\n"),
  'a module that is exported': looksUp("const h = require('./h');\nexport const g = require('./g');\n"),
  'a path that is built': {
    'main.js': "const { x } = require('./jobs/a');\nrequire('./jobs/' + job)[key]();\n",
    'jobs/a.js': table,
  },
  'members of objects': {
    'main.js': "const { one } = require('./a');\nimport b from './b.js';\n",
    'a.js':
      'function NAME() {}\nfunction dead() {}\nmodule.exports = { NAME() { NAME(); }, NAME2: () => 1, NAME3: 1 };\n',
    'b.js':
      'function NAME4() {}\nA.prototype = { NAME5() {} };\nexport default { NAME4() { NAME4(); }, NAME6() {} };\n',
  },
  'values that a call works out': {
    'a.ts':
      'import db from "db";\nconst NAME = db`create`;\nconst NAME2 = db.open?.();\nconst NAME3 = db[0]();\nconst NAME4 = db.n++;\nconst NAME5 = new db;\nconst dead = `see f()`;\n',
    'a.lua': 'local NAME6 = register{ a = 1 }\nlocal NAME7 = load "x"\nlocal dead_too = { 1 }\n',
    'a.py': '_NAME8 = table["a"] ()\n_dead3 = (1, 2)\n',
    'a.go': 'package a\nvar NAME9 = func() int { return 1 }()\nvar dead4 = 1\n',
    'B.java': 'public class B {\n  private static int NAME10 = load ();\n  private static int dead5 = 1;\n}\n',
  },
  'a namesake that calls it': {
    'a.js': 'function NAME() {}\nexport class A {\n  NAME() { NAME(); }\n}\n',
    'A.java': 'public class A {\n  private void NAME2(int a) {}\n  public void NAME2() { NAME2(1); }\n}\n',
  },
};

test('lists what is dead beside what is passed on, loaded by a framework or looked up, and nothing else', async () => {
  const files = Object.entries(cases).flatMap(([title, tree], at) =>
    Object.entries(tree).map(([path, text]) => [
      `${title.replaceAll(' ', '-')}/${path}`,
      text.replaceAll('NAME', `live${at}x`).replaceAll('dead', `dead${at}`),
    ]),
  );
  const { receipt } = await runBuiltIn('dead-code', { files: Object.fromEntries(files) });
  const listed = [...receipt.step('find').output.matchAll(/`([^`]+):\d+` \w+ `([^`]+)`, \d+ line/g)];
  expect(listed.map(([, path, name]) => `${path} ${name}`).sort()).toEqual(
    files.flatMap(([path, text]) => (text.match(/\w*dead\w*/g) ?? []).map((name) => `${path} ${name}`)).sort(),
  );
});
