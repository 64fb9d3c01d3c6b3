import { digest } from '../../text/digest.ts';

export type Schema = Record<string, unknown>;
export type ObjectSchema = Schema & { properties: Record<string, Schema>; required?: string[] };

const keywords = {
  text: ['title', 'description', 'format', 'pattern', '$ref'],
  number: [
    ...['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
    ...['minLength', 'maxLength', 'minItems', 'maxItems'],
  ],
  list: ['required', 'enum'],
  any: ['type', 'const', 'default'],
  schema: ['items', 'additionalProperties', 'not'],
  schemas: ['anyOf', 'oneOf', 'allOf', 'prefixItems'],
  table: ['properties', '$defs', 'definitions'],
};
const maxDepth = 32;

const isObject = (value: unknown): value is Schema =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function cleanValue(key: string, value: unknown, depth: number): unknown {
  const is = (group: keyof typeof keywords) => keywords[group].includes(key);
  const below = (schema: unknown) => clean(schema, depth + 1);
  if (is('schema')) return typeof value === 'boolean' ? value : below(value);
  if (is('schemas')) return Array.isArray(value) ? value.map(below) : undefined;
  if (is('table'))
    return isObject(value)
      ? Object.fromEntries(Object.entries(value).map(([name, schema]) => [name, below(schema)]))
      : undefined;
  const fits =
    is('any') ||
    (is('text') && typeof value === 'string') ||
    (is('number') && typeof value === 'number') ||
    (is('list') && Array.isArray(value));
  return fits ? value : undefined;
}

function clean(schema: unknown, depth: number): Schema {
  if (!isObject(schema) || depth > maxDepth) return {};
  const kept = Object.entries(schema).map(([key, value]) => [key, cleanValue(key, value, depth)] as const);
  // OpenAI refuses an array that does not say what it holds.
  const items = [schema.type].flat().includes('array') && { items: {} };
  return { ...items, ...Object.fromEntries(kept.filter(([, value]) => value !== undefined)) };
}

/**
 * A tool's arguments in the part of JSON Schema that every provider takes, since one schema that is refused fails the
 * whole request. It may allow more than the original did; the server still checks what it is sent.
 */
export function cleanSchema(schema: unknown): ObjectSchema {
  const { anyOf, oneOf, allOf, not: _not, enum: _enum, ...root } = clean(schema, 0);
  // The root must be a plain object, so its alternatives give their properties to it.
  const parts = [anyOf, oneOf, allOf, root].flat().filter(isObject);
  return { ...root, type: 'object', properties: Object.assign({}, ...parts.map(({ properties }) => properties)) };
}

/** Anthropic refuses an argument called, say, `$top` or `filter[id]`. */
const aliasOf = (name: string) =>
  /^[\w.-]{1,64}$/.test(name) ? name : `${name.replace(/[^\w.-]/g, '_').slice(0, 59)}-${digest(name).slice(0, 4)}`;

/** The schema as a model is given it. `fitArguments` gives the names back. */
export function withAliases(schema: ObjectSchema): ObjectSchema {
  const properties = Object.entries(schema.properties).map(([name, property]) => [aliasOf(name), property]);
  return { ...schema, properties: Object.fromEntries(properties), required: schema.required?.map(aliasOf) };
}

/** Models send null for what they leave out, and a workflow's placeholders give text where a number is wanted. */
export function fitArguments(args: unknown, { properties, required = [] }: ObjectSchema): Schema {
  const entries = Object.entries(args ?? {}).flatMap(([given, value]) => {
    const name = Object.keys(properties).find((own) => aliasOf(own) === given) ?? given;
    const { type } = properties[name] ?? {};
    const typed = typeof type === 'string';
    if (value === null && typed && type !== 'null' && !required.includes(name)) return [];
    return [[name, typed && type !== 'string' && typeof value === 'string' ? parsed(value) : value]];
  });
  return Object.fromEntries(entries);
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
