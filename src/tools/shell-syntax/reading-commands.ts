/** How a command that only reads takes its arguments. Flags are separated by spaces. */
export type Reader = {
  /** Flags with which it writes, runs something, or reads files that the line does not name. */
  never?: string;
  /** Where set, these are the only flags that it may have. */
  only?: string;
  /** No argument may match this. */
  unless?: RegExp;
  /** `text` operands name no file. The first of `pattern` operands is not a file; with `none`, there may be none. */
  operands?: 'text' | 'pattern' | 'none';
  /** Short flags that take the next word. */
  values?: string;
  maxOperands?: number;
  /** Its first operand is a program, which must match this. */
  program?: RegExp;
  /** It reads all that lies below a folder: always, or with one of these flags. */
  recursive?: true | string;
};

const all = (names: string, reader: Reader = {}) => names.split(' ').map((name): [string, Reader] => [name, reader]);

const address = String.raw`(\d+|\$|/([^/\\\n[]|\\[^\n]|\[[^\]/\\\n[]+\])*/)`;
const substitution = String.raw`s/([^/\\\n[]|\\[^\n]|\[[^\]/\\\n[]+\])*/([^/\\\n]|\\[^\n])*/[gpiI\d]*`;
const sedCommand = String.raw` *(${address}(,\+?${address})?!? *)?([pdq=]|${substitution})`;

export const readingCommands: ReadonlyMap<string, Reader> = new Map([
  ...all('true false : echo pwd basename dirname seq sleep whoami id uname nproc tr which type', { operands: 'text' }),
  ...all('cat head tail nl tac rev cut paste comm join fold column od cmp stat readlink realpath'),
  ...all('wc du', { never: '--files0-from -L --dereference' }),
  ...all('ls', { never: '-L --dereference' }),
  ...all('md5sum sha1sum sha256sum shasum cksum', { never: '-c --check' }),
  ...all('printf', { operands: 'text', unless: /^-v|%[^a-z%]*[hjlLtz]*n/ }),
  ...all('test [', { unless: /^-[vR]$/ }),
  ...all('date', { only: '-u --utc -R -I', unless: /^[^+-]/, operands: 'text' }),
  ...all('sort', { never: '-o --output -T --temporary-directory --compress-program --files0-from' }),
  ...all('uniq', { maxOperands: 1 }),
  ...all('diff', { never: '-r --recursive -l --paginate', recursive: true }),
  ...all('file', { only: '-b -i --brief --mime --mime-type' }),
  ...all('tree', { never: '-o -R -l -H --fromfile' }),
  ...all('find', { unless: /^-(delete|exec|ok|fprint|fls|files0|follow|L$)/ }),
  ...all('jq', { never: '-f --from-file -L --library-path', unless: /\b(env|ENV|import|include)\b/ }),
  ...all('sed', {
    only: '-n -E -r --quiet',
    operands: 'pattern',
    program: new RegExp(`^${sedCommand}( *;${sedCommand})*;?$`),
  }),
  ...all('awk', {
    only: '-F',
    operands: 'pattern',
    values: 'F',
    program: /^/,
    unless: /[>|@\\]|system|getline|ARG[VC]|ENVIRON|SYMTAB/,
  }),
  ...all('grep egrep fgrep', {
    never: '-R -S --dereference-recursive',
    operands: 'pattern',
    values: 'ABCDdefm',
    recursive: '-r --recursive -d --directories',
  }),
  ...all('rg', {
    never: '--pre --hostname-bin -z --search-zip -L --follow',
    operands: 'pattern',
    values: 'ABCEMTdefgjmrt',
    recursive: true,
  }),
]);

const gitNever = '--output --ext-diff --textconv --filters --no-index --help --show-signature';

/** By subcommand, or by subcommand and its first operand. */
export const readingGit: ReadonlyMap<string, Reader> = new Map([
  ...all('status log show diff blame shortlog whatchanged rev-parse rev-list ls-files ls-tree merge-base', {
    never: gitNever,
  }),
  ...all('cat-file show-ref for-each-ref name-rev check-ignore count-objects version', { never: gitNever }),
  ...all('describe', { never: `${gitNever} --dirty --broken` }),
  ...all('grep', {
    never: `${gitNever} -O --open-files-in-pager --untracked`,
    operands: 'pattern',
    values: 'ABCefm',
    recursive: true,
  }),
  ...all('branch', {
    only: '-a -r -v -l --all --remotes --list --show-current --merged --no-merged',
    operands: 'none',
  }),
  ...all('tag', { only: '-l -n --list --sort', operands: 'none' }),
  ...all('remote', { only: '-v', operands: 'none' }),
  ...all('reflog', { never: gitNever, operands: 'none' }),
  ...['stash list', 'stash show', 'worktree list', 'reflog show'].map((name): [string, Reader] => [
    name,
    { never: gitNever },
  ]),
]);
