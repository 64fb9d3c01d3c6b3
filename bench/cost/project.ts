import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../tests/support/project.ts';

const library = join(root, 'node_modules', 'commander');
const sources = ['index.js', 'Readme.md', ...readdirSync(join(library, 'lib')).map((name) => `lib/${name}`)];

/** The jobs work on the installed Commander, so that what the agents read is real code of a real size. */
export const projectFiles: Record<string, string> = {
  ...Object.fromEntries(sources.map((path) => [path, readFileSync(join(library, path), 'utf8')])),
  'package.json': JSON.stringify({ name: 'commander', scripts: { test: 'node --test' } }),
  'AGENTS.md': `# Working here

This is a command-line parser with no dependencies. It is CommonJS and supports Node 20 and later.

- Run the tests with \`npm test\`. Each behaviour has a test in test/, named for the feature.
- Public methods have JSDoc and return \`this\`. Private ones start with an underscore.
- A change to parsing needs a major version, so prefer an option that people can turn on.
- Errors for the end user go through \`this.error\`, with a code that starts with "commander.".
- Errors for the author of a program are thrown at once, when the command is defined.
- Keep Readme.md in step with the code.
`,
  'test/env.test.js': `const assert = require('node:assert');
const test = require('node:test');
const { Command, Option } = require('..');

function port(args, option) {
  process.env.PORT = '9000';
  return new Command().addOption(option.env('PORT')).parse(args, { from: 'user' }).opts().port;
}

test('the environment gives a value', () => assert.equal(port([], new Option('--port <n>')), '9000'));
test('the command line comes first', () => assert.equal(port(['--port', '1'], new Option('--port <n>')), '1'));
`,
};
