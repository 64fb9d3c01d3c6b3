import { isFlag } from './judge-reader.ts';
import { literal, textOf, type Word } from './words.ts';

/** What a command runs in its turn. `plain` says that it adds no effect of its own. */
export type Wrapped = { plain: boolean; commands?: Word[][]; script?: Word };

/** The flags that take the next word, those that change nothing of note, and how many operands come first. */
type Wrapper = { values?: RegExp; plain?: RegExp; operands?: number };

const none = /^$/;
const wrappers = new Map<string, Wrapper>([
  ['env', { values: /^(-[uC]|--unset|--chdir)$/, plain: none }],
  ['timeout', { values: /^(-[sk]|--signal|--kill-after)$/, plain: /^-[sk]$/, operands: 1 }],
  ['nice', { values: /^-n$/, plain: /^-n?\d*$/ }],
  ['time', { values: /^-[fo]$/, plain: /^-p$/ }],
  ['command', { plain: none }],
  ['xargs', { values: /^-[adEILnPs]$/, plain: /^-[0rnP]\d*$/ }],
  ['sudo', { values: /^-[CDghpRTUu]$/ }],
  ['doas', { values: /^-[Cu]$/ }],
  ['exec', { values: /^-a$/ }],
  ['stdbuf', { values: /^-[ioe]$/ }],
  ...['builtin', 'nohup', 'setsid', 'busybox', 'coproc'].map((name): [string, Wrapper] => [name, {}]),
]);

const isAssignment = ({ value, source }: Word) => /^\w+\+?=/.test(value ?? source);
const isPlainAssignment = ({ value = '' }: Word) =>
  /^(LC_[A-Z]+|LANG|TZ|NO_COLOR|CI)=[\w.-]*$|^(GIT_)?PAGER=cat$/.test(value);

/** Nothing where the command is not known to run another. */
export function unwrap(name: string, words: Word[]): Wrapped | undefined {
  const [first, ...args] = words;
  if (first && isAssignment(first))
    return { plain: args.length > 0 && isPlainAssignment(first), commands: args.length > 0 ? [args] : [] };
  if (name === 'eval' || name === 'trap') {
    const code = name === 'eval' ? args : args.slice(0, 1);
    return {
      plain: false,
      script: code.every(({ value }) => value !== undefined) ? literal(textOf(code)) : { source: '' },
    };
  }
  if (/^(ba|da|z|k)?sh$/.test(name)) {
    const at = args.findIndex(({ value = '' }) => /^-[a-z]*c[a-z]*$/.test(value));
    // Other shells read the same text differently, and `sh` may be any of them.
    const same = name === 'bash' || (name === 'sh' && !/[&[$]|<\(/.test(args[1]?.value?.replaceAll('&&', '') ?? ''));
    return at === -1
      ? undefined
      : { plain: same && args.length === 2 && args[0]?.value === '-c', script: args[at + 1] };
  }
  if (name === 'find') return unwrapFind(args);
  if (name === 'git') return unwrapGit(args);
  const wrapper = wrappers.get(name);
  if (!wrapper) return undefined;

  let at = 0;
  let plain = wrapper.plain !== undefined;
  for (let flag = args[0]?.value ?? ''; isFlag(flag); flag = args[at]?.value ?? '') {
    if (name === 'command' && /^-[vV]$/.test(flag))
      return { plain: true, commands: [[literal('type'), ...args.slice(at + 1)]] };
    if (name === 'env' && /^(-S|--split-string)/.test(flag)) return { plain: false, script: { source: '' } };
    plain &&= wrapper.plain?.test(flag) ?? false;
    at += wrapper.values?.test(flag) ? 2 : 1;
  }
  at += wrapper.operands ?? 0;
  const inner = args.slice(at);
  plain &&= inner.length > 0 && args.slice(0, at).every(({ value }) => value !== undefined);
  return { plain, commands: inner.length > 0 ? [name === 'xargs' ? [...inner, { source: '{}' }] : inner] : [] };
}

function unwrapFind(args: Word[]): Wrapped | undefined {
  const commands = args.flatMap(({ value = '' }, at) => {
    if (!/^-(exec|ok)(dir)?$/.test(value)) return [];
    const end = args.findIndex((word, index) => index > at && /^[;+]$/.test(word.value ?? ''));
    return [
      args.slice(at + 1, end === -1 ? undefined : end).map((word) => (word.value === '{}' ? { source: '{}' } : word)),
    ];
  });
  return commands.length > 0 ? { plain: false, commands } : undefined;
}

/** Options before the subcommand can name programs to run, and would hide the subcommand from a rule. */
function unwrapGit(args: Word[]): Wrapped | undefined {
  let at = 0;
  while (isFlag(args[at]?.value ?? ''))
    at += /^(-[cC]|--git-dir|--work-tree|--namespace)$/.test(args[at]?.value ?? '') ? 2 : 1;
  if (at === 0 || at >= args.length) return undefined;
  const plain = /^((--no-pager|-P|--no-optional-locks|-C \.) )+$/.test(`${textOf(args.slice(0, at))} `);
  return { plain, commands: [[literal('git'), ...args.slice(at)]] };
}
