import * as z from 'zod/mini';
import { gaveUp, readStructured } from '../../agent/final-answer.ts';
import { type AgentServices, runAgent } from '../../agent/run-agent.ts';
import { systemPrompt } from '../../agent/system-prompt.ts';
import type { Skills } from '../../skills/skills.ts';
import { headline } from '../../text/clip.ts';
import { refusal, UserError } from '../../text/user-error.ts';
import { isAvailable, type Tools } from '../../tools/tool.ts';
import { textSchema } from '../../workflows/file-schema.ts';
import type { Outfit } from '../../workflows/workflow.ts';
import type { PreparedStep, StepKind, StepResult } from '../step-kind.ts';
import {
  agentShape,
  checkAgent,
  defaultTools,
  hasChatTools,
  roleOf,
  searchNeedOf,
  toolNamesOf,
} from './agent-fields.ts';
import { takeUpHistory, transcriptToPassOn } from './agent-history.ts';

import { deniedEdit } from './denied-edits.ts';
import { withHelpers } from './helper.ts';
import { cachePolicyOf, checkCache, labelled } from './step-cache.ts';
import { agentModels, chooseModel, tuningOf } from './step-model.ts';
import { composeRequest, worldTextsOf } from './step-request.ts';
import { skillsFor, wantedByStep } from './step-skills.ts';

export type AgentKit = AgentServices & {
  /** Weft's own. */
  tools: Tools;
  skills: Skills;
  /** A run may be taken up from anywhere, so its roles and servers go by its own folder. */
  outfitFor(workspace: string): Outfit;
};

const schema = z.strictObject({ prompt: z._default(textSchema, ''), ...agentShape });
/** No file can set the last two. They are for a step that makes agents of its own. */
export type PromptFields = z.infer<typeof schema> & {
  /** The start of its prompt, where siblings send the same. It may be empty. */
  sharedPrompt?: string;
  /** Being kept from a file outside its claims does not fail it. */
  straysExcused?: boolean;
};

/** One agent. */
export function promptKind(kit: AgentKit): StepKind<PromptFields> {
  const { outfitFor, prompts, gateway } = kit;
  const kind: StepKind<PromptFields> = {
    key: 'prompt',
    schema,
    templates: ({ prompt }) => [{ path: ['prompt'], text: prompt }],
    check: ({ fields }, vocabulary) => [...checkAgent(fields, vocabulary), ...checkCache(fields, vocabulary.roles)],
    outputFields: ({ output }) => output?.properties && Object.keys(output.properties),
    claimsWorkspace(fields, workspace) {
      const { roles, tools } = outfitFor(workspace);
      return toolNamesOf(fields, roles).some(tools.mayWrite);
    },
    webSearch: (fields, workspace) => searchNeedOf([fields], outfitFor(workspace).roles),
    models: agentModels(kit),

    async prepare(step, context) {
      const { fields } = step;
      const { run, scope, actor } = context;
      const { roles, tools: toolbox } = outfitFor(actor.project);
      const role = roleOf(fields, roles);
      if (fields.role !== undefined && !role) return unable(`The role "${fields.role}" is gone, or no longer trusted.`);
      const named = toolNamesOf(fields, roles);
      const request = composeRequest(fields, context, prompts);
      const agent = { fields, role, workflow: scope.workflow, options: run.options };
      const work = { request: request.text, tools: named, writes: named.some(toolbox.mayWrite) };
      const choice = await chooseModel(gateway.directory, agent, work, context).catch(refusal);
      if (choice instanceof UserError) return unable(choice.message);
      const { model, effort, fast, largeTariff } = choice;
      const oneTierUp = async (reason: string) => (await choice.raise(reason)) && kind.prepare(step, context);
      if (!model.tools && named !== defaultTools && !hasChatTools(fields) && named.length > 0) {
        const reason = `${model.name} cannot use tools, and this step needs ${named.join(', ')}.`;
        return (await oneTierUp(reason)) || unable(reason);
      }
      const opened = model.tools ? await toolbox.open(named, actor.signal).catch(refusal) : [];
      if (opened instanceof UserError) return unable(opened.message);

      const available = opened.filter((tool) => isAvailable(tool, model));
      const skills = await skillsFor({ ...wantedByStep(fields.prompt, context), tools: available }, context, kit);
      const tools = withHelpers({
        context,
        tools: skills.tools,
        model: model.name,
        roles,
        urgent: fields.urgent,
      });
      const system = await systemPrompt(
        [prompts('step'), ...worldTextsOf(context), role?.prompt, skills.list, skills.matched],
        actor.workspace,
        prompts,
      );
      const { output: shape } = fields;
      const object = async (answer: string) => {
        const read = shape && !gaveUp(answer) && (await readStructured(answer, shape));
        return read && 'problem' in read ? read.problem : undefined;
      };

      return {
        // A helper is reused only as part of its parent, which answers for what it read.
        content: scope.helper
          ? undefined
          : [choice.first, effort, system, request.text, request.images, named, fields.cache],
        async run(): Promise<StepResult> {
          skills.declare();
          if (choice.remark) context.caller.warn(choice.remark);
          if (effort || fast)
            context.emit({
              type: 'step.tuned',
              path: context.state.path,
              tuning: tuningOf(choice, fields, run.options),
            });
          const history = takeUpHistory(context, [], request, prompts);
          const task = {
            model,
            system,
            history,
            tools,
            effort,
            fast,
            largeTariff,
            urgent: fields.urgent,
            turns: fields.turns ?? role?.turns,
            maxOutputTokens: role?.maxOutputTokens,
            object,
            cache: cachePolicyOf(fields, context, request.text, object),
          };
          const outcome = await runAgent({ ...task, agent: role?.name }, context, kit);
          if ('failure' in outcome) {
            const retry = outcome.unfit && (await oneTierUp(outcome.failure));
            return retry ? retry.run() : { status: 'failed', note: outcome.failure };
          }
          const { answer } = outcome;
          const within = fields.straysExcused ? actor.policy().claims : undefined;
          const setting = { workspace: actor.workspace, env: actor.env, known: kit.tools, offered: tools, within };
          const failure = gaveUp(answer) ?? deniedEdit(context.state.progress?.transcript ?? [], setting);
          if (failure) return { status: 'failed', output: answer, note: failure };
          const read = shape && (await readStructured(answer, shape));
          const value =
            read && 'value' in read ? { output: read.value } : { output: answer.trim(), note: headline(answer) };
          const transcript = scope.workflow.flow && !scope.fannedOut ? transcriptToPassOn(context.state) : undefined;
          return labelled({ status: 'done', ...value, transcript }, context.state);
        },
      };
    },
  };
  return kind;
}

export const unable = (note: string): PreparedStep => ({ run: async () => ({ status: 'unable', note }) });
