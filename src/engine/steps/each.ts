import * as z from 'zod/mini';
import { count } from '../../text/amounts.ts';
import { parseJson } from '../../text/attempt.ts';
import { headline } from '../../text/clip.ts';
import { digest } from '../../text/digest.ts';
import { UserError } from '../../text/user-error.ts';
import { limits, textSchema, valueNameSchema } from '../../workflows/file-schema.ts';
import { asText, placeholdersIn, valueAt } from '../../workflows/template.ts';
import type { StepKind } from '../step-kind.ts';
import { agentShape, checkAgent, searchNeedOf } from './agent-fields.ts';
import { resultOfChildren } from './children.ts';
import type { AgentKit } from './prompt.ts';
import { checkCache } from './step-cache.ts';
import { agentModels } from './step-model.ts';

const source = valueNameSchema('must name a list, such as steps.ID.output.FIELD');
const schema = z.strictObject({ each: source, prompt: textSchema, ...agentShape });

/** One agent for each item of an earlier result. */
export function eachKind(kit: AgentKit): StepKind<z.infer<typeof schema>> {
  return {
    key: 'each',
    schema,
    isParent: true,
    passesClaims: true,
    hasItem: true,
    templates: ({ each, prompt }) => [
      { path: ['each'], text: `{{ ${each} }}` },
      { path: ['prompt'], text: prompt },
    ],
    check: ({ fields }, vocabulary) => [...checkAgent(fields, vocabulary), ...checkCache(fields, vocabulary.roles)],
    webSearch: (fields, workspace) => searchNeedOf([fields], kit.outfitFor(workspace).roles),
    models: agentModels(kit),

    prepare: ({ fields: { each, ...fields }, writes, optional }, { scope, runChildren }) => ({
      async run() {
        const names = each.split('.');
        const items = itemsOf(valueAt(each, scope), each);
        // The item stands in for the list, so that a change to one item leaves the others' requests as they were.
        const upstream = scope.upstream.filter((id) => names[0] !== 'steps' || id !== names[1]);
        const sharedPrompt = items.length > 1 ? beforeItem(fields.prompt) : undefined;
        const seen = new Map<string, number>();
        const children = items.map((item) => {
          const key = digest(item).slice(0, 12);
          const times = (seen.get(key) ?? 0) + 1;
          seen.set(key, times);
          const id = times === 1 ? key : `${key}-${times}`;
          return {
            step: {
              id,
              title: headline(labelOf(item), 60),
              kind: 'prompt',
              needs: [],
              writes,
              optional,
              fields: { ...fields, sharedPrompt },
            },
            scope: { item, upstream, until: scope.until },
          };
        });
        const finished = await runChildren(children);
        return resultOfChildren(
          finished,
          finished.map((child) => child.outcome?.output ?? null),
          count(items.length, 'item'),
        );
      },
    }),
  };
}

/** An object with a name or a path goes by it on the card. */
function labelOf(item: unknown): string {
  const { name, title, path } = Object(item);
  return asText([name, title, path].find((label) => typeof label === 'string') || item);
}

/** The whole lines of a prompt that come before it first places the item. */
function beforeItem(prompt: string): string {
  const placed = placeholdersIn(prompt).find(({ names }) => names[0] === 'item');
  return placed ? prompt.slice(0, Math.max(0, prompt.lastIndexOf('\n', prompt.indexOf(placed.source)))) : prompt;
}

/** Text is a JSON list, or else one item on each line. */
function itemsOf(value: unknown, name: string): unknown[] {
  const parsed = typeof value === 'string' && /^\s*[[{]/.test(value) ? parseJson(value) : undefined;
  const items = parsed ?? (typeof value === 'string' ? value.split(/\r?\n/).filter((line) => line.trim()) : value);
  if (!Array.isArray(items))
    throw new UserError(`${name} is not a list: ${headline(asText(value), 80) || 'it is empty'}`);
  if (items.length > limits.items)
    throw new UserError(`${name} has ${items.length} items, over the limit of ${limits.items}.`);
  return items;
}
