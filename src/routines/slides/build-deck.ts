import { join } from 'node:path';
import type { StepContext, StepResult } from '../../engine/step-kind.ts';
import { expandHome, type Home, userHomeOf } from '../../store/home.ts';
import { holdDocument } from '../../store/vault.ts';
import { count } from '../../text/amounts.ts';
import { conform } from '../../text/schema-issues.ts';
import { type Deck, deckSchema, flawIn, unshownIn } from './deck.ts';
import { deckMarkdown } from './deck-markdown.ts';
import { type Drawing, TooLong } from './drawing.ts';
import { layOut } from './layouts.ts';
import { pptxOf } from './pptx.ts';
import { saveDeck } from './save-deck.ts';

/** Writes nothing unless every slide fits. What does not is a finding, for a loop to send back. */
export async function buildDeck(
  given: unknown,
  file: string | undefined,
  { actor, run }: StepContext,
  home: Home,
): Promise<StepResult> {
  const parsed = conform(deckSchema, given);
  if ('problems' in parsed)
    return sendBack(
      parsed.problems.map(({ path: [, at], reason }) =>
        typeof at === 'number' ? `Slide ${at + 1}: ${reason}` : reason,
      ),
    );
  const deck = parsed.value;
  const { drawings, problems } = drawDeck(deck);
  const lost = deck.slides.flatMap((slide, at) =>
    unshownIn((given as Deck).slides[at], slide).map(
      (key) =>
        `Slide ${at + 1}: the ${slide.layout} layout has no place for "${key}" there; move that text to a key that it has, or to another slide`,
    ),
  );
  if (problems.length + lost.length > 0) return sendBack([...problems, ...lost]);

  const outline = drawings
    .map(({ shapes }) => shapes.find((shape) => shape.kind === 'text')?.paragraphs[0])
    .map((title = '', at) => `${at + 1}. ${title}`)
    .join('\n');
  const contents = { '.pptx': await pptxOf(deck.title, drawings), '.md': Buffer.from(deckMarkdown(deck)) };
  const stem = stemAt(file?.trim() ?? '', deck.title, userHomeOf(actor.env));
  const { id, scheduled } = run.header;
  const [pptx, markdown] = scheduled
    ? Object.entries(contents).map(([ending, bytes]) => holdDocument(home, id, stem + ending, bytes))
    : await saveDeck(stem, contents, outline, actor);
  const slides = count(drawings.length, 'slide');
  return {
    status: 'done',
    output: `Saved \`${pptx}\` (${slides})${scheduled ? ' in the vault' : ''}, and the same as \`${markdown}\`.\n\n${outline}`,
    data: { pptx, markdown, slides: drawings.length },
    note: `${pptx}, ${slides}`,
  };
}

export function drawDeck({ slides }: Deck): { drawings: Drawing[]; problems: string[] } {
  const drawings: Drawing[] = [];
  const problems = slides.flatMap((slide, at) => {
    let problem = flawIn(slide);
    try {
      if (!problem) drawings.push(...layOut(slide));
    } catch (error) {
      if (!(error instanceof TooLong)) throw error;
      problem = error.message;
    }
    return problem ? `Slide ${at + 1}: ${problem}` : [];
  });
  return { drawings, problems };
}

const sendBack = (problems: string[]): StepResult => ({
  status: 'failed',
  note: problems[0],
  findings: problems.join('\n'),
});

/** No shell expands the `~` of `file=~/deck.pptx`. In a folder, the deck is named after its title. */
function stemAt(file: string, title: string, userHome: string): string {
  const path = expandHome(file, userHome);
  return /^~?$|(^|\/)\.{0,2}$/.test(file)
    ? join(path, stemFor(title))
    : path.replace(/\.(pptx|md)$/i, '') || stemFor(title);
}

/** A model wrote the title, so nothing of it but letters and digits goes into the name. */
function stemFor(title: string): string {
  const words = title
    .toLowerCase()
    .replace(/['’]/g, '')
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['presentation'];
  return [...words.slice(0, 6).join('-')].slice(0, 50).join('');
}
