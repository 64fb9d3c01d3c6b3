import { is, type Lexicon, type Word } from './lexicon.ts';

export type Sentence = { words: Word[]; asks: boolean; endsLine: boolean };

const maxWords = 160;
const token = /\n|\.{2,}|[—–…]|[^\s,;:!?()—–…]+(?:[:?][^\s,;:!?()]+)*|[,;:!?()]/g;
const ends = new Set(['.', '!', '?', '\n', ';']);
const pauses = new Set([',', '<-', '->', '-', '--', '—', '–', '…', '(', ')']);

export const mark = (text: string, ...kinds: string[]): Word => ({
  text,
  kinds: new Set([text, ...kinds]),
  commands: false,
});

/** A token that is no word of English: an address, a path or a name in code. */
function literal(raw: string): Word | undefined {
  const text = raw.toLowerCase();
  if (/^[A-Za-z]?[a-z']+$/.test(raw)) return undefined;
  if (raw === '"') return mark(raw, 'QUOTE');
  if (/^[^@]+@[^@]+\.|^#[a-z]/.test(text)) return mark(text, 'ADDRESS');
  if (/^#\d+$/.test(text)) return mark(text, 'NUMBER');
  if (/[a-z](Error|Exception)$/.test(raw)) return mark(text, 'FAULT', 'SOFTWARE');
  if (/^E(CONN|NO|ACC|ADDR|PIPE|PERM|TIMED)[A-Z]*$|^SIG(SEGV|ABRT|BUS)$/.test(raw))
    return mark(text, 'FAULT', 'SOFTWARE');
  if (/^[A-Z][a-z]+\.(js|io|com|ai|dev)$/.test(raw)) return mark(text, 'NAME', 'SOFTWARE');
  if (/^[a-z]{2,}[A-Z][a-z]\w*$/.test(raw)) return mark(text, 'CODE', 'SOFTWARE');
  if (/^[A-Z]+\/[A-Z\d.]+$/.test(raw)) return mark(text, 'NAME', 'SOFTWARE');
  if (text.startsWith('.git')) return mark(text, 'PATH', 'PLACE');
  if (/\.(md|txt|pdf|docx)$/.test(text)) return mark(text, 'PATH', 'PROSE');
  if (text !== 'w/' && /^[@.]|\/|\w\.[a-z]|\w_\w/.test(text)) return mark(text, 'PATH', 'SOFTWARE');
  return undefined;
}

/** Splits a paragraph into sentences of words. A pause of any kind is the word `,`. */
export function sentencesOf(paragraph: string, lexicon: Lexicon): Sentence[] {
  const sentences: Sentence[] = [];
  let words: Word[] = [];
  let plain: string[] = [];
  let capitals = new Set<number>();
  let humped = new Set<number>();
  const shouted = paragraph === paragraph.toUpperCase();

  function flush(...then: Word[]): void {
    for (let at = 0; at < plain.length; ) {
      const [word, length] = lexicon.read(plain, at);
      if (capitals.has(at) && is(word, 'UNKNOWN', 'CHANNEL')) word.kinds.add('NAME');
      if (humped.has(at)) word.kinds.add('SOFTWARE');
      if (/^\d+$/.test(word.text)) word.kinds.add('NUMBER');
      words.push(word);
      at += length;
    }
    words.push(...then);
    [plain, capitals, humped] = [[], new Set(), new Set()];
  }

  function end(by: string): void {
    flush();
    if (words.length > 0) sentences.push({ words, asks: by === '?', endsLine: false });
    words = [];
    const last = sentences.at(-1);
    if (last && by === '\n') last.endsLine = true;
  }

  for (const whole of (paragraph.match(token) ?? []).slice(0, maxWords)) {
    const raw = whole.replace(/^[*_]+|[.*_]+$/g, '');
    const special = raw ? literal(raw) : undefined;
    if (ends.has(whole)) end(whole);
    else if (pauses.has(whole) || !raw) flush(mark(','));
    else if (whole === ':') flush(mark(':'));
    else {
      if (special) flush(special);
      else {
        if (!shouted && raw[0] !== raw[0]?.toLowerCase() && words.length + plain.length > 0) capitals.add(plain.length);
        // Two capitals in one word make a name in code or of a product: OrderService, HubSpot.
        if (/^[A-Z][a-z]+[A-Z]/.test(raw)) humped.add(plain.length);
        plain.push(...lexicon.spell(raw.toLowerCase()));
      }
      if (whole.endsWith('..')) flush(mark(','));
      else if (whole.endsWith('.') && raw !== 'vs') end('.');
    }
  }
  end('\n');
  return sentences;
}
