import { stem } from '../text/stem.ts';
import type { SkillHead } from './skill-file.ts';

const plain = (text: string) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
const split = (text: string) => plain(text).match(/[\p{L}\p{N}]+/gu) ?? [];

const fillers = new Set(
  split(`a about all also an and any are as at be by can could do does for from has have how i if in into is it its me my
    not of on one or our out please should so some that the their them then there these they this to up us was we what
    when whenever where which who why will with would you your s t`),
);

/** Words that say little of what a job is about. They can complete a name, and are no evidence of their own. */
const common = new Set(
  split(`add ask change check code create file find fix get give good help include job look make need new project run
    show skill step task thing try update use used user want way work write`).map(stem),
);

export const wordsOf = (text: string): Set<string> =>
  new Set(split(text).flatMap((word) => (fillers.has(word) ? [] : stem(word))));

/** Whether a word is part of the language of any job, and so gives nothing away. */
export const isEveryday = (word: string): boolean => [...wordsOf(word)].every((each) => common.has(each));

/** Words of many trades. In a skill's name they count as they would in its description, and no more. */
const broad = new Set(
  split('action api app build clean data design doc note page plan post report review test text ui web').map(stem),
);

/** What a description says that it is not for, or a request that it does not want, up to the end of the clause. */
const unfit = /\b(do not|don't|never|not for)\b[^.]*/gi;
const unwanted =
  /\b(do not|don't(?! forget)|never|no need|skip|instead of)\b[^.,;\n]*?(?=[.,;\n]|\b(and|but|just)\b|$)/gi;

/** A request about a thing that exists has no use for a procedure that makes one. */
const looksUp =
  /^\W*(?:(?:what|who|when|where|which|how (?:many|much|long)|is|are|was|were|did|does|i read)\b|(?:please )?(?:read|open|find|list|delete|revert|summari[sz]e)\b)(?![\s\S]*\b(?:write|draft|create|make)\b)/i;
const makes = /^(write|draft|create|build|make|generate|turn|tailor|plan|document|produce|prepare)s?\b/i;

const inOrder = (text: string) => ` ${split(text).map(stem).join(' ')} `;

type Profile<S> = { skill: S; name: string[]; phrase: string; about: Set<string> };
type Asked = { words: Set<string>; telling: string[]; inOrder: string };

/** Reads the skills once, for any number of requests. */
export function indexSkills<S extends SkillHead>(skills: S[]) {
  const profiles: Profile<S>[] = skills.map((skill) => ({
    skill,
    name: [...wordsOf(skill.name)],
    phrase: inOrder(skill.name),
    about: wordsOf(`${skill.name} ${skill.description.replace(unfit, '')}`),
  }));
  const spread = new Map<string, number>();
  for (const { about } of profiles) for (const word of about) spread.set(word, (spread.get(word) ?? 0) + 1);
  const tells = (word: string) => !common.has(word) && (spread.get(word) ?? 0) <= Math.max(5, skills.length / 5);

  function scoreOf({ name, phrase, about }: Profile<S>, asked: Asked): number {
    const shared = asked.telling.filter((word) => about.has(word));
    const score = shared.length + shared.filter((word) => name.includes(word) && !broad.has(word)).length;
    const share = shared.length / Math.min(asked.telling.length, about.size);
    const hasWords = name.length > 0 && name.every((word) => asked.words.has(word));
    // Scattered over a request, a name's words count only where they are most of it.
    const hasName = name.length > 1 ? asked.inOrder.includes(phrase) || (hasWords && share > 0.6) : hasWords;
    if (hasName && shared.length >= (name.length > 1 ? 1 : 2)) return score + 2;
    const saysMore = shared.some((word) => !name.includes(word));
    return score >= 3 && saysMore && share >= 0.4 ? score : 0;
  }

  return {
    /** The skills that a request calls by name, or else the one that it is plainly about. A tie is no match. */
    match(whole: string): S[] {
      const request = whole.replace(unwanted, ' ');
      const text = ` ${plain(request).replace(/[^\p{L}\p{N}-]+/gu, ' ')} `;
      const isLookUp = looksUp.test(request);
      const fits = ({ skill }: Profile<S>) => !(isLookUp && makes.test(skill.description));
      const called = profiles.filter((profile) => {
        const name = plain(profile.skill.name);
        const forms = [`${name} skill`, `skill ${name}`, ...(name.includes('-') && fits(profile) ? [name] : [])];
        return forms.some((form) => text.includes(` ${form} `));
      });
      if (called.length > 0) return called.slice(0, 3).map(({ skill }) => skill);
      const words = wordsOf(request);
      const asked = { words, telling: [...words].filter(tells), inOrder: inOrder(request) };
      const [best, second] = profiles
        .filter((profile) => !profile.skill.manual && fits(profile))
        .map((profile) => ({ skill: profile.skill, score: scoreOf(profile, asked) }))
        .sort((one, other) => other.score - one.score);
      return best && best.score > (second?.score ?? 0) ? [best.skill] : [];
    },

    /** Those with any of these words, best first. */
    search(query: string): S[] {
      const words = [...wordsOf(query)];
      return profiles
        .map(({ skill, about }) => ({ skill, hits: words.filter((word) => about.has(word)).length }))
        .filter(({ hits }) => hits > 0)
        .sort((one, other) => other.hits - one.hits)
        .map(({ skill }) => skill);
    },
  };
}
