import type * as z from 'zod/mini';

export type KeyPath = (string | number)[];
export type Problem = {
  path: KeyPath;
  reason: string;
  /** The last key of the path is one that the schema does not have. */
  unknownKey?: boolean;
  /** Text to look for below the path, to tell the exact line; or the number of a line of the text there. */
  needle?: string | number;
  /** Worked out only for the problems that are shown, since it may search every name. */
  advice?(): string;
};

const nouns: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a set of keys and values',
  record: 'a set of keys and values',
};

/** Parses a value, or says in plain words what is wrong with it and where. */
export function conform<T>(schema: z.ZodMiniType<T>, value: unknown): { value: T } | { problems: Problem[] } {
  const result = schema.safeParse(value, { reportInput: true, error: describe });
  if (result.success) return { value: result.data };
  const problems = result.error.issues.flatMap((issue): Problem[] => {
    const path = issue.path as KeyPath;
    if (issue.code === 'unrecognized_keys') {
      return issue.keys.map((key) => ({
        path: [...path, key],
        reason: `"${key}" is not a known key`,
        unknownKey: true,
      }));
    }
    const name = path.findLast((key) => typeof key === 'string');
    return [{ path, reason: `${name === undefined ? 'it' : `"${name}"`} ${issue.message}` }];
  });
  return { problems };
}

function describe(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined) return 'is missing';
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${nouns[issue.expected] ?? issue.expected}, not ${nounOf(issue.input)}`;
    case 'invalid_value':
      return `must be ${issue.values.join(' or ')}, not ${nounOf(issue.input)}`;
    case 'too_small':
      if (issue.origin !== 'number') return 'must not be empty';
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
    case 'too_big':
      return issue.origin === 'number'
        ? `must be at most ${issue.maximum}`
        : `is longer than the limit of ${issue.maximum}`;
    case 'invalid_key':
      return issue.issues[0]?.message ?? 'is not a valid name';
    default:
      return 'is not valid';
  }
}

function nounOf(value: unknown): string {
  if (value === null) return 'empty';
  if (Array.isArray(value)) return 'a list';
  if (typeof value === 'object') return 'a set of keys and values';
  return typeof value === 'string' ? JSON.stringify(value.slice(0, 40)) : String(value);
}
