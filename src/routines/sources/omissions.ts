import { figuresAmong } from './figures.ts';

const list = (words: string) => new Set(words.split(/\s+/));

/** Words that turn a sentence round, as `wordsOf` spells them. */
const negations = list(
  `no not nt non never none nor neither nobody nothing nowhere without cannot cant wont dont doesnt didnt isnt arent wasnt
  werent hasnt havent hadnt couldnt shouldnt wouldnt mustnt hardly scarcely barely rarely seldom unlikely unable fail
  fails failed except unless ✗ ≠ < > ≤ ≥
  nicht kein keine keinen keinem keiner nie niemals ohne ne pas jamais aucun aucune sans nunca ni sin não nem sem mai
  senza niet geen nooit inte ikke не нет ни без никогда 不 没 沒 未 無 无 非 안 못`,
);
/** What an editor puts a name in place of starts with one of these. */
const pointers = list('i we you he she it they me us him her them my our your his its their this that these those the');

export const isNegation = (word: string): boolean => negations.has(word);
const negates = (words: string[]) => words.some(isNegation);
const hasFigure = (words: string[]) => figuresAmong(words).length > 0;

/**
 * Whether an ellipsis may stand for what the page has there: the rest of one sentence, any whole ones, and the start
 * of another. `next` is what the quotation goes on with.
 */
export function mayOmit(gap: string[][], next: string[]): boolean {
  const [rest = [], start = []] = [gap[0], gap.at(-1)];
  if (negates(rest) || negates(start)) return false;
  // Halves of two sentences make a third, which the page never said.
  if (gap.length > 1) return rest.length === 0 || start.length === 0;
  const [figure] = figuresAmong(next);
  return !figure || !figuresAmong(rest).some(({ unit }) => unit === figure.unit);
}

/** Whether an editor's [words] may be added at all. Nothing on the page bears out a figure or a negation among them. */
export const mayAdd = (added: string[]): boolean => !negates(added) && !hasFigure(added);

/** Whether an editor's [words] may stand for the page's: for none, for a pronoun or "the firm", or for another form. */
export function mayReplace(replaced: string[], added: string[]): boolean {
  if (negates(replaced) || hasFigure(replaced)) return false;
  const isKept = (word: string) => added.some((each) => each.slice(0, 4) === word.slice(0, 4));
  return replaced.every(isKept) || (replaced.length <= 3 && pointers.has(replaced[0] ?? ''));
}

/** Whether a quotation may open or close with an ellipsis, next to these words of the page's sentence. */
export const mayCutOff = (nearest: string[]): boolean => !negates(nearest);
