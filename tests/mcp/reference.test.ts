import { expect, test } from 'vitest';
import { calling, converse, replies } from '../support/conversation.ts';
import { giveServers, reference, referenceOverHttp, referenceScript } from '../support/mcp.ts';
import { protocols } from '../support/project.ts';
import { setUpRuns } from '../support/runs.ts';
import { setUp } from '../support/setup.ts';

const lastResult = ({ results }) => results.at(-1).text;
const echo = { id: 'echo', tool: 'mcp__ref__echo', with: { message: 'hi' } };

test.each(protocols)('a chat over %s calls a tool of a stdio server', async (protocol) => {
  const chat = await converse({ protocol, script: replies(calling('mcp__ref__get-sum', { a: 2, b: 3 }), lastResult) });
  giveServers(chat, { ref: reference });
  expect((await chat.say('add')).output).toBe('The sum of 2 and 3 is 5.');
  expect(JSON.stringify(chat.requests[0].body.tools)).not.toContain('$schema');
});

test('an HTTP server gets its headers, and is reached again after it has forgotten the session', async () => {
  const weft = await setUpRuns([echo], { env: { TOKEN: 'a-dummy-token' } });
  const { url, tokens, restart } = await referenceOverHttp(weft);
  giveServers(weft, { ref: { type: 'http', url, headers: { Authorization: `Bearer \${TOKEN}` } } });
  expect((await weft.run()).step('echo').output).toBe('Echo: hi');
  expect([...tokens]).toEqual(['Bearer a-dummy-token']);
  await restart();
  expect((await weft.run()).step('echo').note).toContain('The call to "ref" failed');
  expect((await weft.run()).status).toBe('done');
});

test('a step gets the tools that it names, or all of a server, and so does a role', async () => {
  const weft = await setUpRuns([
    { id: 'one', prompt: 'one', tools: ['read', 'mcp__ref__echo'] },
    { id: 'all', needs: ['one'], prompt: 'all', role: 'caller' },
  ]);
  weft.write({ '../home/weft/roles/caller.md': '---\ndescription: Calls\ntools: [mcp__ref]\n---\nCall.' });
  giveServers(weft, { ref: reference });
  expect((await weft.run()).status).toBe('done');
  const [one, all] = weft.server.requests.map(({ tools }) => tools);
  expect(one).toEqual(['read', 'mcp__ref__echo']);
  expect(all).toEqual(expect.arrayContaining(['mcp__ref__echo', 'mcp__ref__get-sum']));
  expect(all).not.toContain('read');
});

test("a tool step's text becomes the number that is wanted, and a tool's error or absence fails the step", async () => {
  const weft = await setUpRuns([
    { id: 'sum', tool: 'mcp__ref__get-sum', with: { a: '{{ inputs.job }}', b: 1 } },
    { id: 'bad', tool: 'mcp__ref__get-sum', with: { a: 'many' } },
    { id: 'gone', tool: 'mcp__ref__ecko', optional: true },
    { id: 'picture', tool: 'mcp__ref__get-tiny-image' },
  ]);
  giveServers(weft, { ref: reference });
  const { step, statuses } = await weft.run({}, '41');
  expect(statuses).toEqual({ sum: 'done', bad: 'failed', gone: 'untested', picture: 'done' });
  expect(step('sum').output).toContain('is 42');
  expect(step('gone').note).toContain('Did you mean "mcp__ref__echo"?');
  expect(step('picture').output).toContain('[image/png, not shown]');
});

test.each([
  ['tool: mcp__reff__echo', /w\.yaml:4: .*"mcp__reff__echo".*Did you mean "mcp__ref"/],
  ['tools: [mcp__other]\n    prompt: go', /w\.yaml:4: .*No such MCP server/],
  ['tool: mcp__ref', /w\.yaml:4: .*names a whole MCP server/],
])('the validator refuses %j with file and line', async (text, message) => {
  const weft = await setUpRuns([]);
  giveServers(weft, { ref: reference });
  weft.write({ 'w.yaml': `name: w\nsteps:\n  - id: a\n    ${text}\n` });
  await expect(weft.run()).rejects.toThrow(message);
});

test('a result that used a server is not reused, even where the tool only reads', async () => {
  const steps = [
    echo,
    { id: 'uses', prompt: 'use it', tools: ['mcp__ref'] },
    { id: 'helped', prompt: 'delegate', tools: ['mcp__ref', 'helper'] },
    { id: 'could', prompt: 'no need', tools: ['mcp__ref'] },
  ];
  const calls = { 'use it': calling(echo.tool, echo.with), delegate: calling('helper', { task: 'use it' }) };
  const weft = await setUpRuns(steps, { script: ({ prompt, results }) => (!results.length && calls[prompt]) || 'ok' });
  giveServers(weft, { ref: reference });
  await weft.app.servers.file.update(({ readOnly }) => Object.assign(readOnly, { ref: ['mcp__ref'] }));
  const { statuses } = await weft.command('again', [(await weft.run()).id]);
  expect(statuses).toEqual({ echo: 'done', uses: 'done', helped: 'done', could: 'reused' });
});

test("a server gets no provider key, unless the user's own file names it", async () => {
  const weft = await setUpRuns(['plain', 'keyed', 'theirs'].map((id) => ({ id, tool: `mcp__${id}__get-env` })));
  const keyed = { ...reference, env: { KEY: `\${ANTHROPIC_API_KEY}` } };
  giveServers(weft, { plain: { ...reference, env: { MARK: `\${UNSET:-fallback}` } }, keyed });
  weft.write({ '.mcp.json': { mcpServers: { theirs: keyed } } });
  await weft.weft(['trust']);
  const { step } = await weft.run();
  expect(JSON.parse(step('plain').output).MARK).toBe('fallback');
  expect(step('plain').output).not.toContain('[provider key]');
  expect(JSON.parse(step('keyed').output).KEY).toBe('[provider key]');
  expect(step('theirs')).toMatchObject({
    status: 'failed',
    note: expect.stringContaining('never given a provider key'),
  });
});

test('weft mcp adds, lists, marks and removes a server, and a call asks with its arguments until it is marked', async () => {
  const project = await setUp({ files: { 'w.yaml': { name: 'w', steps: [echo] } } });
  const added = await project.weft([
    'mcp',
    'add',
    'ref',
    '--env',
    'A=b c',
    '--',
    'node',
    '--no-warnings',
    referenceScript,
  ]);
  expect(added.stdout).toMatch(/^Added ref, with \d+ tools\.$/);
  expect((await project.weft(['mcp', 'add', 'ref', 'other'])).exitCode).toBe(2);
  expect(await project.json('mcp')).toMatchObject([{ name: 'ref', origin: 'user', status: 'not started' }]);

  const asked = await project.weft(['run', 'w.yaml', '--permissions', 'auto']);
  expect([asked.exitCode, asked.stderr]).toEqual([3, expect.stringMatching(/Use echo of ref.*"message": "hi"/s)]);
  await project.weft(['mcp', 'read-only', 'ref', 'echo']);
  const readers = (await project.json('mcp', 'tools', 'ref')).filter(({ readOnly }) => readOnly);
  expect(readers.map(({ name }) => name)).toEqual([echo.tool]);
  expect((await project.json('run', 'w.yaml', '--permissions', 'read-only')).status).toBe('done');
  await project.weft(['mcp', 'read-only', 'ref', '--remove']);
  expect((await project.json('run', 'w.yaml', '--permissions', 'read-only')).status).toBe('failed');

  await project.weft(['mcp', 'remove', 'ref']);
  expect([...(await project.json('mcp'))]).toEqual([]);
});
