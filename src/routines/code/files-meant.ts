import { basename, join } from 'node:path/posix';
import { syntaxOf } from '../../repo/index/facts.ts';
import type { RepoIndex } from '../../repo/index/repo-index.ts';

/** Beside those of the indexed languages. */
const fileEndings = new Set(
  `vue svelte astro html htm css scss sass less styl ejs erb hbs pug njk twig jinja j2 tmpl tpl cshtml razor xaml
  rb rake php cs fs vb kt kts scala groovy gradle swift m mm dart ex exs erl hs ml clj cljs elm zig nim jl r pl pm sol
  asm s cu sh bash zsh fish ps1 bat sql prisma graphql gql proto tf hcl nix cmake mk bzl am ac csproj gemspec ipynb
  json jsonc json5 jsonl yaml yml toml ini cfg conf env properties xml plist lock mod csv tsv svg md mdx rst adoc tex txt`.split(
    /\s+/,
  ),
);
const hostEnding = /^(com|org|net|edu|gov|io|dev|app|ai|co|cloud|local|localhost|internal|lan|test|example|invalid)$/;
/** `Dockerfile.dev`, `Makefile`, `.gitignore`, `LICENSE`. */
const fileName =
  /^([A-Z]\w*[a-z]{2}(?<!Pro)file(\.[\w.-]+)?|(make|just)file|\.[a-z][\w.-]+|README|LICEN[CS]E|CHANGELOG|CODEOWNERS|BUILD)$/;

/**
 * The files that a reference may stand for. A path may be shortened to its last parts. One with spaces may start in the
 * `lead`, the text before it, and a path in backticks may be the last word of a command.
 */
export function filesMeant(written: string, lead: string, { root, paths }: RepoIndex): string[] {
  const path = join(written.replace(`${root}/`, '').replace(/^\[(?![^/]*\])/, ''));
  const ending = (end: string) =>
    paths.includes(end) ? [end] : paths.filter((each) => each.endsWith(`/${end}`)).slice(0, 50);
  const spaced = paths.filter((each) => {
    const start = each.endsWith(` ${path}`) && basename(each.slice(0, -path.length));
    return start && lead.endsWith(start);
  });
  const lastWord = /^[^/]* (\S+)$/.exec(path)?.[1];
  return [spaced, ending(path), lastWord ? ending(lastWord) : []].find((found) => found.length > 0) ?? [];
}

/** Unlike `localhost:3000`, `example.com:443`, `node:20` or `12:30`. `isNamed`: it is given as the place of a name. */
export function looksLikeFile(written: string, isNamed: boolean, { paths }: RepoIndex): boolean {
  const path = written.split(' ').at(-1) ?? '';
  if (path.startsWith('//')) return false;
  if (fileName.test(basename(path))) return true;
  const ending = /\.([a-z]\w*)$/i.exec(path)?.[1]?.toLowerCase();
  const folder = /^(?:\.\/)?([^/]+\/)/.exec(path)?.[1];
  if (!ending) return folder !== undefined && paths.some((each) => each.startsWith(folder));
  if (folder) return true;
  if (hostEnding.test(ending)) return false;
  return isNamed || fileEndings.has(ending) || !!syntaxOf(path) || paths.some((each) => each.endsWith(`.${ending}`));
}
