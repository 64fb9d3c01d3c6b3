import { digest } from '../../../text/digest.ts';

export const quoted = /"(?:\\.|[^"\\\n])*"|(?<![&<])'(?:\\.|[^'\\\n])*'/;
export const regexLiteral = /\/(?<=(?:[(,=:;&|!?]|=>|return)\s{0,80}\/)(?![*/])(?:\\.|[^/\\\n])+\//;

const slashes = /\/\/(?!go:build| \+build).*|\/\*[\s\S]*?\*\//;
const triple = /"""[\s\S]*?"""|'''[\s\S]*?'''/;
const docstring = /(?<=:\s*\n)[ \t]*r?(?:"""[\s\S]*?"""|'''[\s\S]*?''')/;

const syntax = (files: RegExp, comments: RegExp[], strings: RegExp[]) => {
  const either = (patterns: RegExp[]) => patterns.map(({ source }) => source).join('|');
  return { files, pattern: new RegExp(`(${either(comments)})|${either(strings)}`, 'g') };
};
const syntaxes = [
  syntax(/\.py$/, [/#.*/, docstring], [triple, quoted]),
  syntax(/\.rb$/, [/#.*/], [quoted, regexLiteral]),
  syntax(/\.lua$/, [/--\[\[[\s\S]*?\]\]|--.*/], [quoted]),
  syntax(/\.[cm]?[jt]sx?$/, [slashes], [/`(?:\\[\s\S]|[^`\\])*`/, quoted, regexLiteral]),
  syntax(/\.go$/, [slashes], [/`[^`]*`/, quoted]),
  syntax(/\.rs$/, [slashes], [/\br(?<hashes>#*)"[\s\S]*?"\k<hashes>|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.|[^'\\])'/]),
];
const other = syntax(/./, [slashes], [triple, quoted]);

/** One short string that stands for a text, however that is indented and quoted. */
const folded = (text: string) => `"${digest(text.replace(/\s*\n\s*/g, '\n').replaceAll("'", '"')).slice(0, 8)}"`;

/** Source with no comments, and no string over several lines, whose text would be taken for code. */
export function plainSource(path: string, source: string): string {
  const { pattern } = syntaxes.find(({ files }) => files.test(path)) ?? other;
  return (
    source
      .replaceAll('\r\n', '\n')
      // A Go example has what it expects in a comment, and a Jest table may have its rows in a string.
      .replace(/^\t\/\/ (?:Unordered o|O)utput:.*(?:\n\t\/\/.*)*/gm, (text) => `\toutput(${folded(text)})`)
      .replace(/\brequire\((['"])node:test\1\)(?=\(|\.(?:skip|todo|only)\b)/g, 'test')
      .replace(/\.each`([^`]*)`/g, '.each({$1})')
      .replace(pattern, (text, comment) => (comment ? '' : text.includes('\n') ? folded(text) : text))
  );
}
