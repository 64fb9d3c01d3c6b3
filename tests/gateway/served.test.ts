import { request } from 'node:http';
import { describe, expect, test } from 'vitest';
import { billOf, tallyOf } from '../support/batched-runs.ts';
import { dummyKey } from '../support/fake-server/server.ts';
import { clientsFor, dialects, setUpGateway } from '../support/served-gateway.ts';

const long = 'Ünïcode and more than one piece of a stream, 🙂 to be passed on as it is.';
const monthOf = (project) =>
  Object.fromEntries(
    Object.entries(tallyOf(project).sums.month ?? { spent: 0 }).map(([key, value]) => [key, value / 1e9]),
  );
const never = () => new Promise(() => {});
const fresh = { headers: { 'cache-control': 'no-cache' } };

describe.each(Object.keys(dialects))('the gateway, over %s', (name) => {
  test.each([false, true])('passes a reply on and settles its usage, with stream: %s', async (stream) => {
    const served = await setUpGateway({ script: () => long });
    expect(await served.text(name, 'Hello. '.repeat(600), { stream })).toBe(long);
    expect(monthOf(served)).toMatchObject({ held: 0, doubt: 0, spent: expect.closeTo(billOf(served.server), 8) });
    const sent = JSON.stringify(served.server.requests[0].headers);
    expect(sent).toContain(dummyKey);
    expect(sent).not.toContain(served.token);
  });

  test('holds its cap against calls side by side, and then gives an error that the SDK does not retry', async () => {
    const script = ({ body }) => ({
      text: 'ok',
      usage: { output: body.max_tokens ?? body.max_output_tokens ?? body.max_completion_tokens },
    });
    const served = await setUpGateway({ budget: 0.1, script });
    const calls = await Promise.allSettled(
      Array.from({ length: 12 }, (_, index) => served.ask(name, `Question ${index}`)),
    );
    expect(billOf(served.server)).toBeLessThanOrEqual(0.1);
    expect(billOf(served.server)).toBeGreaterThan(0.08);
    expect(calls.filter(({ status }) => status === 'fulfilled')).toHaveLength(served.server.billed.length);

    let tries = 0;
    const counting = (...given) => ++tries && fetch(...given);
    const { anthropic, openai } = clientsFor(served, 2);
    const clients = {
      anthropic: anthropic.withOptions({ fetch: counting }),
      openai: openai.withOptions({ fetch: counting }),
    };
    await expect(dialects[name].ask(clients, 'One more')).rejects.toMatchObject({
      type: name === 'anthropic' ? 'billing_error' : 'insufficient_quota',
      message: expect.stringContaining("this gateway's budget of $0.10"),
    });
    expect(tries).toBe(1);
  });

  test.each(['drop', 'eof', 'error'])(
    'counts the whole output limit of a stream that ends with %s, and the client sees it fail',
    async (fault) => {
      const served = await setUpGateway({ script: () => ({ text: long, fault }) });
      await expect(served.text(name, 'Hello', { stream: true })).rejects.toThrow();
      await expect.poll(() => monthOf(served).held).toBe(0);
      const { spent, doubt } = monthOf(served);
      expect(spent + doubt).toBeGreaterThan(0.02);
      expect(served.server.requests).toHaveLength(1);
    },
  );

  test('streams as the provider does, and hangs up on it when the client does', async () => {
    const served = await setUpGateway({ script: () => ({ text: long, pause: (index) => index === 4 && never() }) });
    for await (const event of await served.ask(name, 'Hello', { stream: true })) if (dialects[name].piece(event)) break;
    await served.server.requests[0].closed;
    await expect.poll(() => monthOf(served).held).toBe(0);
    expect(monthOf(served).doubt).toBeGreaterThan(0);
  });

  test('sees a reply that does not stream to its end, though the client has gone', async () => {
    const gone = new AbortController();
    const served = await setUpGateway({
      async script({ prompt }) {
        if (prompt !== 'Hello') return 'ok';
        gone.abort();
        await served.ask(name, 'By the end of this, the gateway has heard of it');
        return long;
      },
    });
    await expect(served.ask(name, 'Hello', {}, { signal: gone.signal })).rejects.toThrow();
    await expect.poll(() => served.server.billed.length === 2 && monthOf(served).held).toBe(0);
    expect(monthOf(served)).toMatchObject({ doubt: 0, spent: expect.closeTo(billOf(served.server), 8) });
  });

  test("passes a provider's error on, without the key, and counts nothing", async () => {
    const served = await setUpGateway({ script: () => ({ status: 400, error: `bad thing for ${dummyKey}` }) });
    await expect(served.ask(name, 'Hello')).rejects.toMatchObject({
      status: 400,
      message: expect.stringContaining('bad thing for [key]'),
    });
    expect(monthOf(served)).toMatchObject({ spent: 0, held: 0 });
  });

  test.each([false, true])('answers one question once, in flight or stored, with stream: %s', async (stream) => {
    const served = await setUpGateway({ script: () => `answer ${served.server.requests.length}` });
    const ask = (options = {}) => served.text(name, 'Hello', { stream }, options);
    expect([...(await Promise.all([ask(), ask()])), await ask(), await ask(fresh)]).toEqual([
      'answer 1',
      'answer 1',
      'answer 1',
      'answer 2',
    ]);
    expect(tallyOf(served).saved.exact).toBeCloseTo(billOf(served.server), 8);
  });

  test('refuses a model with no known price', async () => {
    const served = await setUpGateway();
    const model = name === 'anthropic' ? 'claude-unheard-of-9' : 'unheard-of';
    await expect(served.ask(name, 'Hello', { model })).rejects.toMatchObject({
      status: 400,
      message: expect.stringContaining('no known price'),
    });
    expect(served.server.requests).toEqual([]);
  });
});

const tools = [{ name: 'look', input_schema: { type: 'object' } }];

test('an agent keeps its tools, thinking and beta headers, is never answered from the cache, and gets a marker only if it set none', async () => {
  const script = ({ results }) => (results.length > 0 ? 'seen' : { thinking: 'hm', calls: [{ name: 'look' }] });
  const { anthropic, server } = await setUpGateway({ script });
  const messages = [{ role: 'user', content: 'Look' }];
  const body = { model: 'claude-sonnet-5-6', max_tokens: 2000, tools, messages, betas: ['some-beta'] };
  await anthropic.beta.messages.create(body);
  const { content } = await anthropic.beta.messages.stream(body).finalMessage();
  const result = {
    type: 'tool_result',
    tool_use_id: content[1].id,
    content: 'here',
    cache_control: { type: 'ephemeral' },
  };
  const turns = [...messages, { role: 'assistant', content }, { role: 'user', content: [result] }];
  expect((await anthropic.beta.messages.create({ ...body, messages: turns })).content[0].text).toBe('seen');
  expect(server.requests.map(({ body }) => Boolean(body.cache_control))).toEqual([true, true, false]);
  expect(server.requests[0].headers['anthropic-beta']).toBe('some-beta');
});

test('a reply that was cut off is not kept', async () => {
  const served = await setUpGateway({ script: () => ({ text: 'half', stop: 'length' }) });
  for (const name of [...Object.keys(dialects), ...Object.keys(dialects)]) await served.ask(name, 'Hello');
  expect(served.server.requests).toHaveLength(6);
});

test('an output limit and a tier are set where the client gave none', async () => {
  const served = await setUpGateway();
  await served.ask('responses', 'Hello', { max_output_tokens: undefined });
  await served.ask('chat', 'Hello', { max_completion_tokens: undefined });
  expect(served.server.requests.map(({ body }) => body)).toMatchObject([
    { max_output_tokens: 32_000, service_tier: 'default' },
    { max_completion_tokens: 32_000, service_tier: 'default' },
  ]);
});

const opus = { model: 'claude-opus-5-6' };
const pdf = [{ type: 'document', source: { type: 'url', url: 'https://example.invalid/a.pdf' } }];
const hourly = [{ type: 'text', text: 'x'.repeat(100_000), cache_control: { type: 'ephemeral', ttl: '1h' } }];
const search = { type: 'web_search_20260318', name: 'web_search' };

test.each([
  ['the fast tier', 'anthropic', 'Hello', { ...opus, speed: 'fast' }, { fast: true }],
  ['the priority tier', 'responses', 'Hello', { service_tier: 'priority' }, { fast: true }],
  ['an hour-long cache write', 'anthropic', hourly, {}, { input: 0, cacheWrite: 100_000, cacheWriteHour: 100_000 }],
  ['several choices', 'chat', 'Hello', { n: 4 }, { output: 8000 }],
  [
    'an image by its URL',
    'responses',
    [{ type: 'input_image', image_url: 'https://example.invalid/a.png' }],
    {},
    { input: 30_000 },
  ],
  ['a document by its URL', 'anthropic', pdf, {}, { input: 900_000 }],
  ['an earlier reply', 'responses', 'Hello', { previous_response_id: 'resp_elsewhere' }, { input: 900_000 }],
  ['web search', 'anthropic', 'Hello', { tools: [search] }, { input: 200_000, searches: 3 }],
  ['web search', 'responses', 'Hello', { tools: [{ type: 'web_search' }] }, { input: 200_000, searches: 3 }],
])('what is reserved covers %s, over %s', async (_, name, content, more, usage) => {
  let reserved = 0;
  const served = await setUpGateway({
    budget: 20,
    webSearch: true,
    script() {
      reserved = monthOf(served).held;
      return { text: 'ok', usage: { output: 2000, ...usage } };
    },
  });
  await served.ask(name, content, more);
  // A plain call of this size costs 2 cents on the medium tier, and 4 on the large.
  expect(monthOf(served).spent).toBeGreaterThan(0.05);
  expect(reserved).toBeGreaterThanOrEqual(monthOf(served).spent);
  const { body } = served.server.requests[0];
  if (usage.searches) expect(body.max_tool_calls ?? body.tools[0].max_uses).toBe(3);
});

test('a reply that went through the gateway, and the data of an image, count at their size and not as a whole window', async () => {
  const served = await setUpGateway({ budget: 0.2 });
  const { id } = await served.ask('responses', 'Hello');
  expect(await served.text('responses', 'More', { previous_response_id: id })).toBe('ok');
  await expect(served.ask('responses', 'More', { previous_response_id: 'other' })).rejects.toThrow(
    'full context window',
  );
  const source = { type: 'base64', media_type: 'image/png', data: 'A'.repeat(200_000) };
  served.server.script = () => ({ text: 'ok', usage: { input: 1500, cacheWrite: 0 } });
  expect(
    await served.text('anthropic', [
      { type: 'image', source },
      { type: 'text', text: 'See' },
    ]),
  ).toBe('ok');
});

test.each([
  ['anthropic', { tools: [{ type: 'code_execution_20260521', name: 'code_execution' }] }, 'code_execution'],
  ['anthropic', { mcp_servers: [{ name: 'x' }] }, 'mcp_servers'],
  ['anthropic', { context_management: { edits: [{ type: 'compact_20260112' }] } }, 'compact'],
  ['anthropic', { max_tokens: -5 }, 'max_tokens'],
  ['anthropic', { messages: 'none' }, 'messages'],
  ['anthropic', { model: 'openai/gpt-6.2-sol' }, 'not served at'],
  ['responses', { input: [{ type: 'additional_tools', tools: [{ type: 'image_generation' }] }] }, 'image_generation'],
  ['responses', { background: true }, 'background'],
  ['responses', { service_tier: 'ultrafast' }, 'ultrafast'],
  ['responses', { model: undefined }, 'model'],
  ['anthropic', { tools: [search] }, '--web-search'],
  ['responses', { tools: [{ type: 'web_search' }] }, '--web-search'],
  ['chat', { web_search_options: {} }, 'web_search_options'],
  ['chat', { n: '9' }, 'cannot be read'],
])('over %s, %j is refused before it is sent', async (name, more, word) => {
  const served = await setUpGateway();
  await expect(served.ask(name, 'Hello', more)).rejects.toMatchObject({
    status: 400,
    message: expect.stringContaining(word),
  });
  expect(served.server.requests).toEqual([]);
});

test("a rate limit is waited out, and one that lasts is the provider's own error", async () => {
  const limited = { status: 429, error: 'slow down', headers: { 'retry-after-ms': '5' } };
  const served = await setUpGateway({ script: () => (served.server.requests.length === 1 ? limited : 'ok') });
  expect(await served.text('anthropic', 'Hello')).toBe('ok');
  served.server.script = () => limited;
  await expect(served.ask('anthropic', 'Again')).rejects.toMatchObject({ status: 429, type: 'rate_limit_error' });
});

test('stopping it settles the calls in flight', async () => {
  const served = await setUpGateway({ script: never });
  const failed = expect(served.ask('anthropic', 'Hello')).rejects.toThrow();
  await expect.poll(() => served.server.requests.length).toBe(1);
  await Promise.all([served.stop(), failed]);
  const { held, spent, doubt } = monthOf(served);
  expect(held).toBe(0);
  expect(spent + doubt).toBeGreaterThan(0.02);
});

test('it lists models and counts tokens for nothing, reaches a compatible server by name, and serves no other path', async () => {
  const served = await setUpGateway({ protocol: 'chat', env: { ANTHROPIC_API_KEY: dummyKey } });
  const { anthropic } = served;
  expect((await anthropic.models.list()).data[0].id).toBe('claude-sonnet-5-6');
  const question = { model: 'claude-sonnet-5-6', messages: [{ role: 'user', content: 'Hello' }] };
  expect((await anthropic.messages.countTokens(question)).input_tokens).toBeGreaterThan(0);
  expect(await served.text('chat', 'Hello', { model: 'local/fake-model', max_completion_tokens: undefined })).toBe(
    'ok',
  );
  await expect(anthropic.messages.batches.create({ requests: [] })).rejects.toMatchObject({ status: 404 });
  await expect(served.ask('responses', 'Hello')).rejects.toThrow('OPENAI_API_KEY');
  expect(monthOf(served).spent).toBe(0);
});

test('it refuses a wrong token, a foreign Host and any web page', async () => {
  const { url, token } = await setUpGateway();
  const statusFor = (headers) =>
    new Promise((resolve) =>
      request(`${url}/v1/models`, { headers }, (reply) => resolve(reply.resume().statusCode)).end(),
    );
  const authorization = `Bearer ${token}`;
  const cases = [
    { authorization },
    { authorization, host: 'localhost:9' },
    {},
    { authorization: `${authorization}x` },
    { 'x-api-key': dummyKey },
    { authorization, host: 'example.invalid' },
    { authorization, origin: 'https://example.invalid' },
    { authorization, origin: 'null' },
  ];
  expect(await Promise.all(cases.map(statusFor))).toEqual([200, 200, 401, 401, 401, 403, 403, 403]);
});

test('it does not call itself when it was started with its own token for a key', async () => {
  const served = await setUpGateway({ env: { WEFT_GATEWAY_TOKEN: dummyKey } });
  await expect(served.ask('anthropic', 'Hello')).rejects.toThrow('would call itself');
});

test("the gateway's notices speak of its own budget, and of no job", async () => {
  const served = await setUpGateway({ budget: 0.025, script: () => ({ text: 'ok', usage: { output: 2000 } }) });
  const notices = [];
  served.app.notices.listen((text) => notices.push(text));
  await served.ask('anthropic', 'Hello');
  await expect(served.ask('anthropic', 'More')).rejects.toThrow("this gateway's budget");
  expect(notices).toEqual([
    expect.stringMatching(/^Gateway: \d\d% of its budget of/),
    'Gateway: a call was refused, as it did not fit its budget',
  ]);
});
