import * as z from 'zod/mini';
import { headline } from '../../text/clip.ts';
import { suggest } from '../../text/nearest.ts';
import { conform, type KeyPath, type Problem } from '../../text/schema-issues.ts';
import { callTool } from '../../tools/act.ts';
import { mayWrite, type Tools } from '../../tools/tool.ts';
import { render } from '../../workflows/template.ts';
import type { Template } from '../../workflows/workflow.ts';
import type { StepKind } from '../step-kind.ts';
import { unknownTool } from './agent-fields.ts';
import { prepareCommand } from './run.ts';

const schema = z.strictObject({ tool: z.string(), with: z._default(z.record(z.string(), z.unknown()), () => ({})) });

/** One tool call, with no model. */
export function toolKind(tools: Tools): StepKind<z.infer<typeof schema>> {
  return {
    key: 'tool',
    schema,
    templates(fields) {
      const templates: Template[] = [];
      mapTexts(fields.with, ['with'], (text, path) => templates.push({ path, text }));
      return templates;
    },
    claimsWorkspace: (fields) => [tools.get(fields.tool)].some((tool) => tool && mayWrite(tool)),

    check({ fields }): Problem[] {
      const tool = tools.get(fields.tool);
      if (!tool) return [unknownTool(fields.tool, ['tool'], tools)];
      const known = Object.keys(tool.parameters().properties ?? {});
      const stray = Object.keys(fields.with).find((key) => !known.includes(key));
      if (stray)
        return [
          {
            path: ['with', stray],
            reason: `gives ${tool.name} "${stray}", which is not a known key`,
            advice: () => suggest(stray, known),
          },
        ];
      const parsed = conform(tool.schema, fields.with);
      return 'problems' in parsed
        ? parsed.problems.map(({ path, reason }) => ({
            path: ['with', ...path],
            reason: `calls ${tool.name}, but ${reason} under "with"`,
          }))
        : [];
    },

    prepare(step, context) {
      const { fields } = step;
      // A value put into a command must stay text here too.
      if (fields.tool === 'shell')
        return prepareCommand(String(fields.with.command), context, fields.with.timeout as number | undefined);
      const tool = tools.get(fields.tool);
      if (!tool) throw new Error(`The tool "${fields.tool}" is not available.`);
      const args = mapTexts(fields.with, [], (text) => render(text, context.scope));
      return {
        content: [tool.name, args],
        async run() {
          const { text, output = text, failed, summary, refused } = await callTool('call', tool, args, context.actor);
          if (refused) throw refused;
          return failed ? { status: 'failed', note: headline(text) } : { status: 'done', output, note: summary };
        },
      };
    },
  };
}

function mapTexts(value: unknown, path: KeyPath, change: (text: string, path: KeyPath) => unknown): unknown {
  if (typeof value === 'string') return change(value, path);
  if (Array.isArray(value)) return value.map((item, index) => mapTexts(item, [...path, index], change));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapTexts(item, [...path, key], change)]));
}
