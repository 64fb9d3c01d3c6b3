import { headline } from '../text/clip.ts';
import { messageOf } from '../text/user-error.ts';

const linesOf = (text: string) =>
  text
    .split('\n')
    .map((line) => line.replace(/^[\s#*_`]+|[*`]/g, '').trim())
    .filter(Boolean);

/** Why the agent says that it failed, where its answer holds the marker, or opens or closes by saying so. */
export function gaveUp(text: string): string | undefined {
  const lines = linesOf(text);
  const marked = /(?:^|[.!?] )COULD NOT DO IT\b(:?\s*.*)/m.exec(lines.join('\n'));
  if (marked) return headline(`Could not do it${marked[1]?.replace('\n', ' ')}`, 400);
  const admission =
    /^(?:(?:sorry|unfortunately)[,.]? (?:but )?)?(?:i )?(?:could not|couldn['’]t|cannot|can['’]t|(?:was|am) unable to) do (?:it|this|that)\b/i;
  const line = [lines[0], lines.at(-1)].find((each) => each && admission.test(each));
  return line && headline(line, 400);
}

/** Whether the last line is the marker and nothing else, so that "I cannot APPROVE this" is no approval. */
export function endsOnVerdict(text: string, marker: string): boolean {
  const bare = (line = '') => line.replace(/^verdict:\s*/i, '').replace(/[.!_]+$/, '');
  return bare(linesOf(text).at(-1)) === bare(linesOf(marker)[0] ?? marker);
}

/** The JSON value in an answer, or what is wrong with it. */
export async function readStructured(text: string, schema: object): Promise<{ value: unknown } | { problem: string }> {
  const fenced = [...text.matchAll(/^```(?:json)?[ \t]*\n([\s\S]*?)\n```/gm)];
  let value: unknown;
  try {
    value = JSON.parse(fenced.length === 1 ? (fenced[0]?.[1] ?? '') : text);
  } catch (error) {
    return { problem: `it is not JSON (${messageOf(error)})` };
  }
  const { Validator } = await import('@cfworker/json-schema');
  const { valid, errors } = new Validator(structuredClone(schema), '2020-12', false).validate(value);
  return valid
    ? { value }
    : {
        problem: errors
          .slice(-4)
          .map((error) => `${error.instanceLocation} ${error.error}`)
          .join(' '),
      };
}
