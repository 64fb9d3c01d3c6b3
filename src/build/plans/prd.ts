import { Lexer } from 'marked';
import MiniSearch from 'minisearch';
import { headline } from '../../text/clip.ts';
import { stem } from '../../text/stem.ts';
import type { Plan, Task } from './plan.ts';

/** What stands under one heading. `passages` are its paragraphs, lists' items and code blocks. */
export type Section = { id: string; heading: string; passages: string[] };

export type Prd = {
  sections: Section[];
  /** The sections that a task says it covers. Where it does not say, the one that its words point to, if any. */
  coveredBy(task: Task): Section[];
  /** The passages that bear on a task, the most telling first. */
  extractFor(task: Task): { section: Section; text: string }[];
  /** Sections that no task covers and no plan calls background. */
  uncovered(plans: Plan[]): Section[];
  /** Names under `covers` or `background` that are no section's. */
  unknown(plans: Plan[]): string[];
};

export function openPrd(text: string): Prd {
  const sections = sectionsOf(text);
  const passages = sections.flatMap((section) => section.passages.map((text) => ({ section, text })));
  const search = new MiniSearch({ fields: ['heading', 'text'], tokenize: wordsOf, processTerm: termOf });
  search.addAll(passages.map(({ section, text }, id) => ({ id, heading: section.heading, text })));
  const named = (name: string) =>
    sections.filter(({ id, heading }) =>
      [id, heading].some((each) => each.toLowerCase() === name.trim().toLowerCase()),
    );

  function ranked({ title, description = '', acceptance, files }: Task) {
    const hits = search.search([title, title, description, ...acceptance, ...files].join(' '), {
      boost: { heading: 2 },
    });
    return hits.flatMap(({ id, score, queryTerms }) =>
      passages[id] ? { ...passages[id], score, terms: queryTerms.length } : [],
    );
  }

  function coveredBy(task: Task): Section[] {
    if (task.covers.length > 0) return [...new Set(task.covers.flatMap(named))];
    const [best] = ranked(task);
    return best ? [best.section] : [];
  }

  return {
    sections,
    coveredBy,
    extractFor(task) {
      const own = new Set(coveredBy(task));
      const hits = ranked(task);
      const scores = new Map(hits.map(({ text, score }) => [text, score]));
      const inside = passages
        .filter(({ section }) => own.has(section))
        .sort((one, other) => (scores.get(other.text) ?? 0) - (scores.get(one.text) ?? 0));
      const close = hits.filter(({ section, score }) => !own.has(section) && score > (hits[0]?.score ?? 0) * 0.7);
      return [...inside, ...close.slice(0, 2)];
    },
    uncovered(plans) {
      const taken = new Set(
        plans.flatMap(({ tasks, background }) => [...tasks.flatMap(coveredBy), ...background.flatMap(named)]),
      );
      return sections.filter((section) => !taken.has(section));
    },
    unknown: (plans) =>
      plans
        .flatMap(({ tasks, background }) => [...background, ...tasks.flatMap(({ covers }) => covers)])
        .filter((name) => named(name).length === 0),
  };
}

/** A document with no headings has a section for each paragraph. */
function sectionsOf(text: string): Section[] {
  const tokens = Lexer.lex(text).filter(({ type }) => type !== 'space' && type !== 'hr');
  const headed = tokens.some(({ type }) => type === 'heading');
  const found: Omit<Section, 'id'>[] = [];
  for (const token of tokens) {
    if (token.type === 'heading') found.push({ heading: headline(token.text, 100), passages: [] });
    else {
      if (!headed || found.length === 0) found.push({ heading: headline(token.raw, 60), passages: [] });
      const parts: { raw: string }[] = token.type === 'list' ? token.items : [token];
      found.at(-1)?.passages.push(...parts.map(({ raw }) => raw.trim()));
    }
  }
  // A requirement may be a heading and nothing more.
  const kept = found.some(({ passages }) => passages.length > 0)
    ? found.filter(({ passages }) => passages.length > 0)
    : found.map(({ heading }) => ({ heading, passages: [heading] }));
  return kept.map((section, index) => ({ id: `S${index + 1}`, ...section }));
}

const wordsOf = (text: string) => text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').match(/[\p{L}\p{N}]+/gu) ?? [];

const common = new Set(
  'the and for with that this from are not its all any has have must should can src test tests'.split(' '),
);

function termOf(word: string): string | null {
  const lower = word.toLowerCase();
  return lower.length < 3 || common.has(lower) ? null : stem(lower);
}
