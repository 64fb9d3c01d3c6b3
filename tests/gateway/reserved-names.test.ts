import { expect, test } from 'vitest';
import { writeFiles } from '../support/project.ts';
import { setUpRuns } from '../support/runs.ts';
import { appFor } from '../support/setup.ts';

const names = ['anthropic', 'openai', 'ollama', 'ollama-cloud', 'fal', 'claude-code', 'codex', 'cursor'];

test.for(names)(
  'a server named %s is refused, and one that is stored is explained and can be removed',
  async (name) => {
    const weft = await setUpRuns([{ id: 'do', prompt: 'Do it.' }]);
    const url = `${weft.server.url}/v1`;
    await expect(weft.call('providers', ['add', name, url])).rejects.toThrow('is a built-in provider');

    writeFiles(weft.home, { 'settings.json': { version: 1, servers: { [name]: { url, model: 'mine' } } } });
    const clash = new RegExp(`Your server "${name}" has the name of a built-in provider.*providers remove ${name}`);
    await expect(weft.run({ model: `${name}/mine` })).rejects.toThrow(clash);
    expect(weft.server.requests).toEqual([]);
    const told = [];
    appFor(weft).notices.listen((text) => told.push(text));
    expect(told).toEqual([expect.stringMatching(clash)]);
    const listed = async () => (await weft.call('providers', [])).json.filter((each) => each.name === name);
    expect(await listed()).toEqual([{ name, connected: false, detail: expect.stringMatching(clash) }]);

    await weft.call('providers', ['remove', name]);
    expect(await listed()).toMatchObject([{ detail: expect.not.stringMatching(clash) }]);
  },
);
