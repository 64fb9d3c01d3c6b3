/** A file and lines as a text gives them, with the name that they are given for. `lead` is the text before a bare path. */
export type Reference = { end: number; written: string; lead: string; lines: string; name?: string };

/** `` `parse` ( ``, `` `parse(text)` at ``, `` `new Parser<T>()` in ``. */
const named = String.raw`(?:\x60(?:(?:new|async|await|def|fn|func|function|class) )*(?<name>[\w$.:#]{1,100})(?:<[^\x60\n]{0,100}>)?(?:\([^\x60\n]{0,200})?\x60 (?:\(|at |in |on ))?`;
const quoted = String.raw`(?<quoted>[\p{L}\p{N}_./@(\[][^\x60\n:]{0,300})`;
const bare = String.raw`(?<![\p{L}\p{N}_./@:\[\]-])(?<bare>[\p{L}\p{N}_./@\[\]-]{1,300})`;
const path = String.raw`(?:\x60${quoted}\x60|${bare}(?<!\.))`;
/** After a space, a number that a word follows is a count: "a.js:1, 3 times". */
const further = String.raw`(?:[-–]L?|,)\d+|(?:,? and |, | ?[-–] | to | through )L?\d+(?:[-–]\d+)?(?=[\x60),;:]|\.(?!\d)|$| (?:and|of|in)\b)`;
const lines = String.raw`(?<lines>\d+(?:${further})*)`;

/** `path:12`, `path:12-30`, `path:12, 40` or `path#L12`; `path` line 12; lines 12-30 of `path`. */
const forms = [
  String.raw`(?:\x60${quoted}(?=(?::|#L)\d[\dL:, –-]*\x60)|\x60?${bare})(?::L?|#L)${lines}(?::\d+)?\x60?`,
  String.raw`\b[Ll]ines? ${lines} (?:of|in) (?:the file )?${path}`,
  String.raw`${path},? \(?(?:(?:at|on|around) )?(?:[Ll]ines? |L)${lines}(?![-–]?\d| (?:of|in) \S*\w[./]\w)`,
].map((form) => new RegExp(named + form, 'gmu'));

/** All that has the form of a reference, in order. Whether it names a file is not yet known. */
export function referencesIn(text: string): Reference[] {
  return forms
    .flatMap((form) => [...text.matchAll(form)])
    .map(({ 0: whole, index, groups: { name, quoted, bare, lines = '' } = {} }) => ({
      end: index + whole.length,
      written: quoted ?? bare ?? '',
      lead: bare && !name ? text.slice(Math.max(0, index - 300), index) : '',
      lines,
      name,
    }))
    .sort((one, other) => one.end - other.end);
}
