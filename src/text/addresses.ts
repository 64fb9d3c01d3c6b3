const withScheme = /https?:\/\/(?:\[[\da-f:.]+\])?[^\s<>"“”«»`|[\]\\【】「」（），。；]{0,4000}/gi;
const bare = /(?<![\w@./:-])(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}(?::\d+)?(?:\/[^\s<>"`|[\]\\]*)?/gi;

export type Mention = { url: string; start: number; end: number };

/** An address in prose ends before closing punctuation, and before a bracket that it did not open. */
function trimmed(text: string): string {
  let [depth, end] = [0, 0];
  for (; end < text.length; end++) {
    if (text[end] === '(') depth++;
    if (text[end] === ')' && --depth < 0) break;
  }
  while (/[.,;:!?*'’]/.test(text[end - 1] ?? '')) end--;
  return text.slice(0, end);
}

/** The web addresses in a text, with where each stands. */
export function mentionsIn(text: string): Mention[] {
  const mentions: Mention[] = [];
  const pattern = new RegExp(withScheme);
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const url = trimmed(match[0]);
    if (!URL.canParse(url)) continue;
    pattern.lastIndex = match.index + url.length;
    mentions.push({ url, start: match.index, end: pattern.lastIndex });
  }
  return mentions;
}

export const addressesIn = (text: string): string[] => [...new Set(mentionsIn(text).map(({ url }) => url))];

/** People leave out the scheme when they type. */
export const typedAddressesIn = (text: string): string[] => [
  ...addressesIn(text),
  ...(text.match(bare) ?? []).map((found) => `https://${trimmed(found)}`),
];

/** Any two letters may be a country's, but these far more often end the name of a file. */
const siteEnding =
  /\.(?:com|org|net|edu|gov|mil|int|info|biz|dev|app|blog|news|wiki|tech|site|xyz|cloud|(?!md|py|rs|sh|js|ts|go|rb|cs|kt|hs|ml|cc|mk|tf|gz|db|so)[a-z]{2})$/i;

/** The addresses that a reply surely means. `notes.md` and `Node.js` have the form of one too. */
export const linksIn = (text: string): string[] => [
  ...new Set(
    typedAddressesIn(text).filter(
      (url) =>
        text.includes(url) || /^https:\/\/(?:www\.|[^/]+\/)/i.test(url) || siteEnding.test(url.replace(/:\d+$/, '')),
    ),
  ),
];

/** The same for two spellings of one page: scheme, `www.`, a closing slash, the fragment and `utm_` tags aside. */
export function addressKey(address: string, keepTags = false): string {
  if (!URL.canParse(address)) return address;
  const { host, pathname, search } = new URL(address);
  const query = search
    .slice(1)
    .split('&')
    .filter((pair) => pair && (keepTags || !pair.startsWith('utm_')));
  const path = pathname.replace(/\/$/, '').replaceAll('%28', '(').replaceAll('%29', ')');
  return `${host.replace(/^www\./, '')}${path}?${query.join('&')}`;
}
