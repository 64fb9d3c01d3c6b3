import { type AssistantMessage, argumentText, parseArguments } from '../gateway/protocol.ts';
import { newId } from '../store/ids.ts';
import { conform } from '../text/schema-issues.ts';
import type { Tool } from '../tools/tool.ts';

const callKeys = ['name', 'arguments', 'parameters', 'type', 'id'];
const wrapped = /^(?:<tool_call>([\s\S]*)<\/tool_call>|```(?:json|tool_call)?\s([\s\S]*)```)$/;

/**
 * Small models print a tool call as text. A reply that is wholly one valid call to an offered tool becomes that call.
 * Any other attempt at one is `garbled`: it is not an answer, and nothing in it may run.
 */
export function readPrintedCall(message: AssistantMessage, tools: readonly Tool[]): AssistantMessage | 'garbled' {
  if (message.calls.length > 0 || tools.length === 0) return message;
  const text = message.text.trim();
  const [, tagged, fenced] = wrapped.exec(text) ?? [];
  const json = (tagged ?? fenced ?? text).trim();
  const printed = json.startsWith('{') ? parseArguments(json) : undefined;
  const given = printed?.arguments ?? printed?.parameters;
  if (typeof printed?.name === 'string' && given !== undefined) {
    const args = parseArguments(argumentText(given));
    const tool = tools.find(({ name }) => name === printed.name);
    // A structured answer may well have a name and parameters.
    if (!tool && !tagged && (!args || Object.keys(printed).some((key) => !callKeys.includes(key)))) return message;
    if (!tool || !args || 'problems' in conform(tool.schema, args)) return 'garbled';
    return { role: 'assistant', text: '', calls: [{ id: `call_${newId()}`, name: tool.name, args }] };
  }
  const attempts = [...text.matchAll(/\{\s*"name"\s*:\s*"([\w-]+)"\s*,\s*"(?:arguments|parameters)"\s*:/g)];
  const garbled = /^<tool_call>/m.test(text) || attempts.some(([, name]) => tools.some((tool) => tool.name === name));
  return garbled ? 'garbled' : message;
}
