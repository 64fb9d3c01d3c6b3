import { parseYaml } from '../store/yaml-source.ts';
import { LineFaults } from '../text/line-faults.ts';
import { nearest, suggest } from '../text/nearest.ts';
import { conform, type KeyPath, type Problem } from '../text/schema-issues.ts';
import type { UserError } from '../text/user-error.ts';
import { checkFlow } from './agents.ts';
import { checkOrder } from './check-order.ts';
import { checkPlaceholders, templatesOf } from './check-placeholders.ts';
import { commonStepSchema, fileSchema, stepFor } from './file-schema.ts';
import type { Step, Vocabulary, Workflow } from './workflow.ts';

export type ParsedWorkflow = {
  workflow: Workflow;
  /** The error for faults found later, such as in what it includes. */
  refuse(problems: Problem[]): UserError;
};

const maxReported = 10;

/** Its message gives file, line and reason. An editor wants each fault by its place in the value instead. */
export class InvalidWorkflow extends LineFaults {
  constructor(
    file: string,
    lines: LineFaults['lines'],
    untold: number,
    readonly isFlow: boolean,
    readonly faults: Pick<Problem, 'path' | 'reason'>[],
  ) {
    super(file, lines, untold);
  }
}

/** The one validator, for built-in workflows and the user's alike. It refuses with file, line and reason. */
export function parseWorkflow(text: string, file: string, vocabulary: Vocabulary): ParsedWorkflow {
  const source = parseYaml(text, file, 1, ['inputs', 'with', 'choices']);
  const isShort = 'instructions' in Object(source.value) && !('steps' in Object(source.value));
  function refuse(problems: Problem[]): UserError {
    const faults = problems.slice(0, maxReported).map(({ advice, reason, ...place }) => ({
      ...place,
      ...(isShort && place.path[0] === 'steps' && { path: ['instructions'] }),
      reason: `${reason}${/[.?]$/.test(reason) ? '' : '.'}${advice?.() ?? ''}`,
    }));
    const lines = faults.map(({ path, needle, reason }) => ({ line: source.lineOf(path, needle), reason }));
    const isFlow = Reflect.get(Object(source.value), 'flow') === true;
    return new InvalidWorkflow(file, lines, problems.length - faults.length, isFlow, faults);
  }

  if (source.value === null)
    throw refuse([{ path: [], reason: 'the file is empty; a workflow needs "name" and "steps"' }]);
  const parsed = conform(fileSchema, source.value);
  if ('problems' in parsed)
    throw refuse(parsed.problems.map((problem) => suggestKey(problem, Object.keys(fileSchema.shape))));

  const { version: _, inputs, instructions, steps: listed, ...rest } = parsed.value;
  if (instructions && listed)
    throw refuse([{ path: ['instructions'], reason: '"instructions" stand in place of "steps". Give only one' }]);
  if (!instructions && !listed)
    throw refuse([{ path: [], reason: '"steps" is missing. The simplest workflow has "instructions" in their place' }]);

  const problems: Problem[] = [];
  const steps = (listed ?? [stepFor(instructions)]).flatMap((raw: Record<string, unknown>, index) => {
    const result = parseStep(raw, vocabulary);
    if (!Array.isArray(result)) return result;
    const name = typeof raw.id === 'string' ? `"${raw.id}"` : index + 1;
    problems.push(
      ...result.map((problem) => ({
        ...problem,
        path: ['steps', index, ...problem.path],
        reason: `step ${name}${problem.reason}`,
      })),
    );
    return [];
  });
  if (problems.length > 0) throw refuse(problems);

  const declared = Object.entries(inputs).map(
    ([name, input]) => [name, { ...input, required: input?.required ?? false }] as const,
  );
  const workflow: Workflow = { ...rest, inputs: Object.fromEntries(declared), steps };
  const order = checkOrder(steps, vocabulary);
  const faults = 'problems' in order ? order.problems : checkPlaceholders(workflow, order, vocabulary);
  faults.push(...checkFlow(workflow, vocabulary));
  for (const kind of 'problems' in order ? [] : new Set(steps.map((step) => step.kind)))
    faults.push(...(vocabulary.kinds.get(kind)?.checkTogether?.(steps) ?? []));
  if (faults.length > 0) throw refuse(faults);

  // A job that no step places is handed to every agent, so that it is never silently ignored.
  const placesJob = steps.some((step) =>
    templatesOf(step, vocabulary).some(({ text }) => /\{\{\s*inputs\.job\s*\}\}/.test(text)),
  );
  return { workflow: placesJob ? { ...workflow, placesJob } : workflow, refuse };
}

/** Each problem's reason follows the words `step "id"`. */
function parseStep(raw: Record<string, unknown>, vocabulary: Vocabulary): Step | Problem[] {
  const { kinds } = vocabulary;
  const commonKeys = Object.keys(commonStepSchema.shape);
  const own = Object.fromEntries(Object.entries(raw).filter(([key]) => !commonKeys.includes(key)));
  const present = Object.keys(own).filter((key) => kinds.has(key));
  // A role is a whole behaviour, so it needs no prompt beside it.
  if (present.length === 0 && 'role' in own) present.push('prompt');
  // `each` and `branches` take a prompt of their own.
  const kind = present
    .map((key) => kinds.get(key))
    .find((each) => each && present.every((key) => key in each.schema.shape));
  if (!kind) {
    if (present.length > 1)
      return [
        { path: [present[1] ?? ''], reason: ` has both "${present[0]}" and "${present[1]}"; a step does one thing` },
      ];
    const known = [...kinds.values()].flatMap((each) => Object.keys(each.schema.shape));
    const stray = Object.keys(own).find((key) => !known.includes(key));
    if (stray)
      return [{ path: [stray], reason: `: "${stray}" is not a known key`, advice: () => suggest(stray, kinds.keys()) }];
    return [{ path: [], reason: ` does nothing. Give it one of: ${[...kinds.keys()].join(', ')}` }];
  }

  const common = conform(commonStepSchema, raw);
  const fields = conform(kind.schema, own);
  if ('problems' in common || 'problems' in fields) {
    const known = [...commonKeys, ...Object.keys(kind.schema.shape)];
    return [common, fields]
      .flatMap((result) => ('problems' in result ? result.problems : []))
      .map((problem) => suggestKey({ ...problem, reason: `: ${problem.reason}` }, known));
  }
  const { timeout, ...shared } = common.value;
  const step: Step = { ...shared, kind: kind.key, ...(timeout && { timeoutMs: timeout }), fields: fields.value };
  const problems = kind.check?.(step, vocabulary) ?? [];
  return problems.length > 0 ? problems.map((problem) => ({ ...problem, reason: ` ${problem.reason}` })) : step;
}

function suggestKey(problem: Problem, known: string[]): Problem {
  const [key, ...deeper]: KeyPath = problem.path;
  const match = deeper.length === 0 && problem.unknownKey && nearest(String(key), known);
  return match ? { ...problem, advice: () => ` Did you mean "${match}"?` } : problem;
}
