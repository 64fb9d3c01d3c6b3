/** A failure's name, from its file or suite down to the test itself. */
export const partsOfName = (failure: string): string[] => failure.split(/::| [>›] /);

const marksIn = (text: string) =>
  Array.from(text.matchAll(/^[ \t*`>#-]*REPRODUCES\**:\**(.{0,1000})/gm), ([, name = '']) =>
    name.replace(/^[\s`"'*]+|[\s`"'*.]+$/g, '').toLowerCase(),
  );

/**
 * Whether curing these tests bears on the bug. With no `tests`, the check named none, and failed as a whole. A text
 * with no "REPRODUCES:" line rules nothing out.
 */
export function showsBug(text: string, tests: string[]): boolean {
  const marked = marksIn(text);
  if (marked.length === 0) return true;
  return tests.length > 0 ? tests.some(namedIn(text)) : marked.some((name) => !/^(none\b|no test|n\/a|$)/.test(name));
}

/** Lines that start with "REPRODUCES:" name the tests where there are any; otherwise any mention counts. */
export function namedIn(text: string): (failure: string) => boolean {
  const marked = marksIn(text);
  const haystack = marked.length > 0 ? marked.join('\n') : text.toLowerCase();
  return (failure) => {
    const parts = partsOfName(failure.toLowerCase());
    const leaf = parts.at(-1) ?? '';
    const short = /^(\w+)(?: \(|\[|\/)/.exec(leaf)?.[1] ?? leaf;
    const unprefixed = /^test_?(.+)/.exec(short)?.[1];
    // Tape names a failure after its assertion, below the name of the test.
    const test = /^should /.test(leaf) ? parts.at(-2) : undefined;
    return (
      hasWords(haystack, short) ||
      (test !== undefined && hasWords(haystack, test)) ||
      marked.some((name) => name !== 'none' && (name === unprefixed || hasWords(failure.toLowerCase(), name)))
    );
  };
}

function hasWords(text: string, words: string): boolean {
  if (words === '' || !text.includes(words)) return false;
  return new RegExp(`(?<!\\w)${words.replace(/[^\w\s]/g, '\\$&')}(?!\\w)`).test(text);
}
