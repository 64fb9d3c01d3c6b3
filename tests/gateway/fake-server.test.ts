import { expect, onTestFinished, test } from 'vitest';
import { dummyKey, startFakeServer } from '../support/fake-server/server.ts';

const user = { role: 'user', content: 'hello' };
const system = { role: 'system', content: 'be brief' };
const valid = {
  '/v1/messages': { model: 'claude-sonnet-5-6', max_tokens: 100, system: 'be brief', messages: [user] },
  '/v1/responses': { model: 'gpt-6-luna', input: [user] },
  '/compatible/v1/chat/completions': { model: 'm', messages: [system, user] },
  '/api/chat': { model: 'fake:8b', messages: [system, user] },
};
const [messages, responses, chat, ollama] = Object.keys(valid);

const assistant = (...content) => ({ role: 'assistant', content });
const use = { type: 'tool_use', id: 'a', name: 'read', input: {} };
const result = { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'a', content: 'x' }] };
const thought = { type: 'thinking', thinking: 'so', signature: 'signature-1' };
const call = (args) => ({
  role: 'assistant',
  content: '',
  tool_calls: [{ id: 'a', function: { name: 'read', arguments: args } }],
});

async function start() {
  const fake = await startFakeServer(() => ({ thinking: 'so', text: 'ok' }));
  onTestFinished(fake.close);
  async function post(path, change = {}, key = dummyKey) {
    const body = JSON.stringify({ ...valid[path], ...change });
    const response = await fetch(fake.url + path, { method: 'POST', headers: { 'x-api-key': key }, body });
    await response.text();
    return response.status;
  }
  return { fake, post };
}

test.each([
  [messages, 'temperature: Extra inputs', { temperature: 0 }],
  [messages, 'max_tokens is out of range', { max_tokens: 200_000 }],
  [messages, 'only adaptive thinking', { thinking: { type: 'enabled' } }],
  [messages, 'neither effort', { model: 'claude-haiku-4-5', output_config: { effort: 'low' } }],
  [messages, 'prefill', { messages: [user, { role: 'assistant', content: 'Well' }] }],
  [messages, 'non-empty', { messages: [{ role: 'user', content: ' ' }] }],
  [messages, 'without results', { messages: [user, assistant(use), user] }],
  [messages, 'has no call', { messages: [result] }],
  [messages, 'must be unique', { messages: [user, assistant(use), result, assistant(use), result] }],
  [messages, 'cannot be modified', { messages: [user, assistant({ ...thought, thinking: 'no' }), user] }],
  [messages, 'different prefix', { system: 'be long', messages: [user, assistant(thought), user] }],
  [messages, 'different prefix', { messages: [{ ...user, content: 'bye' }, assistant(thought), user] }],
  [responses, 'minimal effort', { reasoning: { effort: 'minimal' } }],
  [responses, 'strict schema', { tools: [{ type: 'function', name: 'read', parameters: {} }] }],
  [
    responses,
    'could not be verified',
    { input: [user, { type: 'reasoning', id: 'rs_1', encrypted_content: 'unfinished' }] },
  ],
  [responses, 'could not be verified', { input: [user, { type: 'reasoning', id: 'rs_unknown' }] }],
  [responses, 'required reasoning item', { input: [user, { id: 'msg_1', role: 'assistant', content: 'ok' }, user] }],
  [responses, 'without results', { input: [user, { type: 'function_call', call_id: 'a' }, user] }],
  [chat, 'Extra inputs', { max_completion_tokens: 9 }],
  [chat, 'developer', { messages: [{ ...system, role: 'developer' }, user] }],
  [chat, 'without results', { messages: [system, user, call('{}'), user] }],
  [ollama, 'does not support thinking', { think: true }],
  [ollama, 'cannot unmarshal', { messages: [system, user, call('{}')] }],
  [ollama, 'exceeds the context', { truncate: false, messages: [system, { ...user, content: 'x'.repeat(20_000) }] }],
])('%s accepts a valid request, then rejects one with "%s"', async (path, reason, change) => {
  const { fake, post } = await start();
  expect(await post(path)).toBe(200);
  const response = await post(path, change);
  expect([response, fake.requests.length]).toEqual([400, 1]);
  // A full window is no fault of the client's, so it is not listed.
  expect(fake.rejected).toEqual(reason.includes('context') ? [] : [expect.stringContaining(reason)]);
});

test.each([messages, responses])('%s rejects a wrong key', async (path) => {
  expect(await (await start()).post(path, {}, 'wrong')).toBe(401);
});

test("Ollama's default window silently loses the oldest messages", async () => {
  const { fake, post } = await start();
  await post(ollama, { messages: [system, { ...user, content: 'x'.repeat(20_000) }, user] });
  expect(fake.requests[0].prompt).toBe('hello');
});
