import type { StepContext, StepResult } from '../../engine/step-kind.ts';
import { headline } from '../../text/clip.ts';
import { messageWithin } from '../../text/line-faults.ts';
import { fenced } from '../../text/markdown.ts';
import { UserError } from '../../text/user-error.ts';
import { setValue } from '../../workflows/edits.ts';
import { workflowJsonSchema } from '../../workflows/json-schema.ts';
import { rewrite } from '../../workflows/rewrite.ts';
import type { App } from '../app.ts';
import { nameIn } from './drafts.ts';
import { listExamples } from './examples.ts';
import { openLibrary } from './library.ts';

const shownExamples = ['explain-it', 'quiz-me', 'three-readers', 'newsletter', 'meeting-follow-up'];

const listed = (lines: string[]) => lines.map((line) => `- ${line}`).join('\n');

/** Made on each run from what the validator itself goes by, so that the two cannot differ. */
export function describeFormat(app: App, { actor }: StepContext): StepResult {
  const catalog = app.catalogFor(actor.project);
  const { kinds, tools, roles } = catalog.vocabulary;
  const withKeys = (name: string, keys: object = {}, about = '') =>
    `${name} {${Object.keys(keys).join(', ')}}: ${about}`;
  const output = app.prompts('workflow-format', {
    kinds: [...kinds.keys()].join(', '),
    schema: JSON.stringify(workflowJsonSchema(kinds)),
    tools: listed([
      ...[...tools.own.values()].map((tool) =>
        withKeys(tool.name, tool.parameters().properties ?? {}, tool.description),
      ),
      ...app.servers.in(actor.project).keys(),
    ]),
    routines: listed(
      [...app.routines.values()].map((each) => withKeys(each.name, each.schema.shape, each.description)),
    ),
    roles: listed(roles.names()),
    workflows: listed(catalog.list().map(({ name, description = '' }) => `${name}: ${description}`)),
    examples: listExamples(app)
      .flatMap(({ name, text }) => (shownExamples.includes(name) ? fenced(text.trimEnd(), 'yaml') : []))
      .join('\n\n'),
  });
  return { status: 'done', output, note: 'From the validator' };
}

/** Models fence a file and talk around it, though told not to. The file's own fences are indented. */
const fileIn = (reply: string) =>
  `${(/^(`{3,})\w*[ \t]*\r?\n(.*?)^\1[ \t]*\r?$/ms.exec(reply)?.[2] ?? reply).trim()}\n`;

/** Each round replaces the run's one draft, which stays even if it never passes: it has been paid for. */
export async function keepDraft(
  app: App,
  { text: reply, ...fixed }: Record<'text' | 'name' | 'model' | 'world', string>,
  { run, actor, state, remember }: StepContext,
): Promise<StepResult> {
  const library = openLibrary(app, actor.project);
  const written = fileIn(reply);
  const keys = nameIn(written) === undefined ? [] : Object.entries(fixed).filter(([, value]) => value);
  const text = keys.reduce(
    (each, [key, value]) => rewrite(each, (document) => setValue(document, [key], value)),
    written,
  );
  // What the user has made of it since a failure is theirs, and a resume does not write over it.
  const before = library.drafts.list().find(({ id }) => id === run.header.id);
  if (before && before.text !== state.memory?.text) library.drafts.keep({ text: before.text });
  remember('text', text);
  const draft = library.drafts.keep({ id: run.header.id, text });
  const data = { name: library.nameFor(draft), draft: draft.id };
  const edit = `\`workflow edit ${data.name}\``;
  try {
    await library.vet(draft);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const faults = messageWithin(data.name, error);
    const findings = app.prompts('workflow-faults', { faults, draft: text });
    const output = `The draft is kept, but cannot be saved as it is. ${edit} opens it.\n\n${fenced(faults)}`;
    return { status: 'failed', findings, output, data, note: headline(faults) };
  }
  const next = `Nothing is saved yet. ${edit} opens this draft, and \`workflow save ${data.name}\` saves it as it is.`;
  return {
    status: 'done',
    output: `${fenced(text.trimEnd(), 'yaml')}\n\n${next}`,
    data,
    note: `${data.name} is ready for review`,
  };
}
