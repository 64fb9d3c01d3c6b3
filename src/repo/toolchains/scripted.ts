import { looksForeign, type Project, pathTo } from './project.ts';
import type { Toolchain } from './toolchain.ts';

/** These runners keep to the project's own test folders, unless one of these files sends them further. */
const namedIn = (project: Project, files: string[]) => (inner: Project) => {
  const path = pathTo(inner, project);
  // Its sources are named to be released or documented.
  const names = (file: string) => project.text(file).replaceAll(`${path}/lib`, '').includes(`${path}/`);
  return looksForeign(path) || files.some(names);
};

export const lua: Toolchain = (project) => {
  const { has, text, find } = project;
  const rockspecs = [...find('.', 0, /\.rockspec$/), ...find('rockspecs', 0, /\.rockspec$/)];
  const specs = has('.busted') || find('spec', 3, /_spec\.lua$/).length > 0;
  if (!specs && rockspecs.length === 0 && find('lua', 2, /\.lua$/).length === 0) return undefined;
  const lint = has('.luacheckrc') ? { command: 'luacheck .' } : undefined;
  const declared = rockspecs.map((file) => /^test\s*=\s*\{[^}]*/m.exec(text(file))?.[0] ?? '').join('');
  if (/\b(command|script)\b/.test(declared) || (declared && !specs))
    return { test: { command: 'luarocks test' }, lint };
  // Busted looks only in src/, and would otherwise load an installed copy of the module.
  const path = has('lua') && !has('.busted') ? " --lpath='./lua/?.lua;./lua/?/init.lua'" : '';
  return {
    test: specs ? { command: `busted -o plainTerminal${path}` } : undefined,
    lint,
    covers: namedIn(project, ['.busted']),
  };
};

export const ruby: Toolchain = (project) => {
  const { has, find } = project;
  if (!has('Gemfile') && !has('Rakefile') && !has('.rspec') && find('.', 0, /\.gemspec$/).length === 0)
    return undefined;
  const prefix = has('Gemfile') ? 'bundle exec ' : '';
  const runner = rubyRunner(project);
  // Projects in other languages keep a Gemfile for their site or their release tools.
  if (!runner && find('lib', 2, /\.rb$/).length === 0) return undefined;
  return {
    test: runner ? { command: runner.startsWith('bin/') ? runner : prefix + runner } : undefined,
    lint: has('.rubocop.yml') ? { command: `${prefix}rubocop` } : undefined,
    covers: namedIn(project, [runner === 'rspec' ? '.rspec' : 'Rakefile']),
  };
};

function rubyRunner({ has, text, find }: Project): string | undefined {
  const specs = find('spec', 4, /_spec\.rb$/);
  const tests = find('test', 4, /^(test|spec)_.*\.rb$|_(test|spec)\.rb$/);
  if (specs.length > 0 && !/^[^#\n]*minitest/im.test(text('spec/spec_helper.rb'))) return 'rspec';
  if (tests.length + specs.length === 0) return undefined;
  if (has('bin/rails')) return 'bin/rails test';
  if (/TestTask|Hoe\.spec|task\W+test\b/.test(text('Rakefile'))) return 'rake test';
  return `ruby -Ilib -Itest -Ispec -e 'Dir["{test,spec}/**/{test_*,spec_*,*_test,*_spec}.rb"].each { |f| require "./#{f}" }'`;
}

export const deno: Toolchain = ({ has, text, find }) => {
  if (!has('deno.json') && !has('deno.jsonc')) return undefined;
  // A Node package keeps a deno.json to be published for both.
  if (/"test"\s*:\s*"(?!deno |echo )/.test(text('package.json'))) return undefined;
  // The file may have comments, and a task may be text or an object.
  const config = text('deno.json') || text('deno.jsonc');
  const task = (name: string) =>
    new RegExp(`^(?!\\s*//).*"${name}"\\s*:\\s*("(?!echo )|\\{[^{}]*"command")`, 'm').test(config)
      ? { command: `deno task ${name}` }
      : undefined;
  const hasTests = find('.', 5, /(^|[._])test\.m?[jt]sx?$/).length > 0;
  return {
    build: task('build'),
    test: task('test') ?? (hasTests ? { command: 'deno test --allow-all' } : undefined),
    lint: task('lint') ?? { command: 'deno lint' },
  };
};
