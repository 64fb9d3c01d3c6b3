import { count } from '../../text/amounts.ts';
import { clip, headline } from '../../text/clip.ts';
import { bullets } from '../../text/markdown.ts';

const maxLength = 6000;
const maxListed = 20;

/** Each gives a file, a line and a message, in the order of its groups. */
const diagnostics = [
  // gcc, clang, javac, go, mypy, luacheck
  /^(?:vet: | {4}(?=\S+\.lua:))?(?<file>[^\s:[]+\.\w+):(?<line>\d+)(?::\d+: (?!\s|note:|warning:)(?:error: )?|: error: )(?<message>.+)/gm,
  // tsc and the .NET compilers
  /^(?<file>[^\s(]+)(?:\((?<line>\d+),\d+\):|:(?<other>\d+):\d+ -) error (?<message>\w+: .+?)(?: \[\S+proj[^\]]*\])?$/gm,
  // rustc and ruff
  /^(?:error:? ?|(?=[A-Z]+\d+ ))(?<message>.+)\n *--> (?<file>[^\s:]+):(?<line>\d+)/gm,
  // Maven and kotlinc
  /^(?:\[ERROR\]|e:) (?:file:\/\/)?(?<file>[^\s:]+\.\w+):\[?(?<line>\d+)[,:]\d+\]? (?<message>.+)/gm,
  /^CMake Error at (?<file>[^\s:]+):(?<line>\d+).*\n +(?<message>.+)/gm,
];

/** What an agent needs to act on a failure: the failing tests, the compiler's errors, then the telling output. */
export function digestFailure(label: string, output: string, failures: string[], ending: string): string {
  const errors = compilerErrors(output);
  const lists = [...listed('failing test', failures), ...listed('error', errors)];
  // A compiler's output says little that its list of errors has not.
  const room = errors.length > 0 && failures.length === 0 ? maxLength / 3 : maxLength;
  const rest = clip(telling(output), Math.max(room - lists.join('\n').length, maxLength / 4));
  return [`$ ${label}`, ...lists, ...(lists.length > 0 ? ['Output:'] : []), rest, `[${ending}]`].join('\n');
}

function listed(noun: string, items: string[]): string[] {
  if (items.length === 0) return [];
  return [
    `${count(items.length, noun)}:`,
    bullets(
      items.map((item) => headline(item, 200)),
      maxListed,
    ),
  ];
}

function compilerErrors(output: string): string[] {
  const found = diagnostics.flatMap((pattern) =>
    Array.from(
      output.matchAll(pattern),
      ({ groups = {} }) => `${groups.file}:${groups.line ?? groups.other}: ${groups.message}`,
    ),
  );
  return [...new Set(found)];
}

/** A compiler's or linter's errors, without the positions that any edit above them would move. A total names none. */
export function errorLines(output: string): string[] {
  const ofPackageManager = /^(npm (error|ERR!)|error(: script| Command failed)|> |\$ )/;
  const total = /(^|\s)\d+ (previous )?(error|problem)s?\b|\d+ Error\(s\)/;
  const position = /:\[?\d+([:,]\d+\]?)?(?=[:\s])|\(\d+,\d+\)|^\s*\d+(:\d+| \|)|\b(on|at) line \d+/g;
  return output
    .replace(/^((?:error|[A-Z]+\d+ ).*)\n *--> (\S+)$/gm, '$2: $1')
    .split('\n')
    .filter((line) => /\berror\b|^\S+\.\w+:\d+(:\d+)?: /i.test(line) && !ofPackageManager.test(line))
    .map((line) => line.replace(position, '').replace(/\s+/g, ' '))
    .filter((line) => !total.test(line))
    .map((line) => headline(line, 300));
}

/** The output less the tests that passed, the build's progress and the stack frames that are not the project's. */
function telling(output: string): string {
  const dull = [
    /^(ok\s|[✔✓] |PASS |--- PASS|\(pass\) |(\S+\.py )?[.sx]+ +\[ *\d+%\]$)|\.\.\. ok( \(.*\))?$|\s(Passed|OK) +[\d.]+ ?s(ec)?$/,
    /^(=== (RUN|PAUSE|CONT)|# Subtest: |duration_ms: |type: '|(---|\.\.\.|)$)/,
    /^(\[INFO\]|\[ERROR\]$|> Task \S+( (NO-SOURCE|UP-TO-DATE))?$|\[ *\d+(%|\/\d+)\] |Start +\d+: |(Compiling|Downloading|Downloaded) \S+ v\d)/,
    /(node:internal|node:async_hooks|node_modules\/|ext:cli\/)\S*:\d+:\d+/,
    /^at (java\.|jdk\.|sun\.|org\.(junit|apache\.maven|gradle)\.|System\.)/,
  ];
  return output
    .split('\n')
    .filter((line) => !dull.some((pattern) => pattern.test(line.trim())))
    .join('\n');
}
