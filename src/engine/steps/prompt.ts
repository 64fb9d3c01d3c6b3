import * as z from 'zod/mini';
import { gaveUp, readStructured } from '../../agent/final-answer.ts';
import type { Entry } from '../../agent/history.ts';
import type { Prompts } from '../../agent/prompts.ts';
import type { Roles } from '../../agent/roles.ts';
import { type AgentServices, runAgent } from '../../agent/run-agent.ts';
import { systemPrompt } from '../../agent/system-prompt.ts';
import { clip, headline } from '../../text/clip.ts';
import { UserError } from '../../text/user-error.ts';
import { mayWrite, type Tools } from '../../tools/tool.ts';
import { textSchema } from '../../workflows/file-schema.ts';
import { asText, placeholdersIn, render } from '../../workflows/template.ts';
import type { StepContext, StepKind, StepResult } from '../step-kind.ts';
import { agentShape, checkAgent, defaultTools, modelOf, roleOf, toolNamesOf } from './agent-fields.ts';
import { takeUpHistory } from './agent-history.ts';

export type AgentKit = AgentServices & { roles: Roles; tools: Tools };

const schema = z.strictObject({ prompt: textSchema, ...agentShape });
export type PromptFields = z.infer<typeof schema>;

/** Of an earlier result that the prompt did not ask for by name. */
const maxUpstreamLength = 60_000;

/** One agent. */
export function promptKind(kit: AgentKit): StepKind<PromptFields> {
  const { roles, prompts, gateway } = kit;
  const toolsOf = (fields: PromptFields) => toolNamesOf(fields, roles).flatMap((name) => kit.tools.get(name) ?? []);
  return {
    key: 'prompt',
    schema,
    templates: ({ prompt }) => [{ path: ['prompt'], text: prompt }],
    check: ({ fields }, vocabulary) => checkAgent(fields, vocabulary),
    outputFields: ({ output }) => output?.properties && Object.keys(output.properties),
    claimsWorkspace: (fields) => toolsOf(fields).some(mayWrite),
    models: (fields, workflow, options) => [modelOf(fields, workflow, options, roles)],

    async prepare({ fields }, context) {
      const { run, scope, actor } = context;
      const route = await gateway.directory
        .route(modelOf(fields, scope.workflow, run.options, roles))
        .catch((error) => {
          if (error instanceof UserError) return error;
          throw error;
        });
      if (route instanceof UserError) return { run: async () => ({ status: 'unable', note: route.message }) };
      const { model } = route;
      const named = toolNamesOf(fields, roles);
      if (!model.tools && named !== defaultTools && named.length > 0) {
        return {
          run: async () => ({
            status: 'unable',
            note: `${model.name} cannot use tools, and this step needs ${named.join(', ')}.`,
          }),
        };
      }

      const role = roleOf(fields, roles);
      const tools = model.tools ? toolsOf(fields) : [];
      const system = await systemPrompt([prompts('step'), role?.prompt], actor.workspace, prompts);
      const request = composeRequest(fields, context, prompts);
      const effort = fields.effort ?? role?.effort;
      const { output: shape } = fields;
      const object = async (answer: string) => {
        const read = shape && !gaveUp(answer) && (await readStructured(answer, shape));
        return read && 'problem' in read ? read.problem : undefined;
      };

      return {
        content: [model.name, effort, system, request, named],
        async run(): Promise<StepResult> {
          const history = takeUpHistory(context, [], request, prompts);
          const task = {
            model,
            system,
            history,
            tools,
            effort,
            turns: fields.turns ?? role?.turns,
            maxOutputTokens: role?.maxOutputTokens,
            object,
          };
          const outcome = await runAgent({ ...task, agent: role?.name }, context, kit);
          if ('failure' in outcome) return { status: 'failed', note: outcome.failure };
          const { answer } = outcome;
          const failure = gaveUp(answer) ?? editsRefused(context.state.progress?.transcript ?? [], kit.tools);
          if (failure) return { status: 'failed', output: answer, note: failure };
          const read = shape && (await readStructured(answer, shape));
          return read && 'value' in read
            ? { status: 'done', output: read.value }
            : { status: 'done', output: answer.trim(), note: headline(answer) };
        },
      };
    },
  };
}

/** What is shared comes first and what is particular last, so that sibling agents have a prefix in common. */
function composeRequest({ prompt, output }: PromptFields, { run, scope }: StepContext, prompts: Prompts): Entry {
  const placed = placeholdersIn(prompt).map(({ names }) => names.join('.'));
  const { conversation } = run.header;
  const earlier = scope.upstream
    .filter((id) => !placed.includes(`steps.${id}.output`))
    .map((id) => `<result step="${id}">\n${clip(asText(scope.output(id)), maxUpstreamLength)}\n</result>`);
  const parts = [
    conversation?.text && prompts('conversation', { conversation: conversation.text }),
    scope.inputs.job && !scope.workflow.placesJob && `<job>\n${scope.inputs.job}\n</job>`,
    ...earlier,
    render(prompt, scope),
    scope.item !== undefined &&
      !placed.some((name) => /^item\b/.test(name)) &&
      `<item>\n${asText(scope.item)}\n</item>`,
    scope.findings !== undefined && !placed.includes('findings') && prompts('findings', { findings: scope.findings }),
    output
      ? prompts('structured', { schema: JSON.stringify(output) })
      : scope.until && prompts('verdict', { marker: scope.until }),
  ];
  return {
    role: 'user',
    text: parts.filter(Boolean).join('\n\n'),
    ...(conversation?.images.length && { images: conversation.images }),
  };
}

/** Whatever the agent says, a step whose last attempt at an edit was refused has not made that edit. */
function editsRefused(transcript: Entry[], tools: Tools): string | undefined {
  const last = transcript.findLast(
    (entry) => entry.role === 'tool' && tools.get(entry.name)?.effect === 'write' && (entry.refused || !entry.failed),
  );
  return last?.role === 'tool' && last.refused ? `Its edit was not made. ${last.text}` : undefined;
}
