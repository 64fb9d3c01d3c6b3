import { modeSummaries } from '../../commands/permissions.ts';
import { isReady } from '../../gateway/clis/find-cli.ts';
import { cliNames, isCli, knownClis, usualModel } from '../../gateway/clis/known-clis.ts';
import { tiers } from '../../gateway/model-name.ts';
import { providerStatuses } from '../../gateway/provider-statuses.ts';
import { type PermissionMode, permissionModes } from '../../store/settings.ts';
import { formatAge } from '../../text/amounts.ts';
import { type Option, searchable } from '../panels/picker.ts';
import type { Chat } from './chat.ts';

export async function searchHistory({ stage, history, composer }: Chat): Promise<void> {
  const options = history
    .entries()
    .toReversed()
    .map((value) => ({ label: value, value }));
  const text = await stage.pick({ title: 'Search what you have sent', options: searchable(options), also: ['ctrl+r'] });
  if (text !== undefined) composer.replace(text);
}

export async function pickThread(chat: Chat): Promise<void> {
  const { threads, workspace } = chat.app;
  const options = (query: string) =>
    threads
      .list(workspace, query.trim())
      .map(({ id, title, updatedAt }) => ({ label: title, summary: formatAge(updatedAt, Date.now()), value: id }));
  const id = await chat.stage.pick({ title: 'Threads in this folder', options, empty: 'No threads found.' });
  if (id) chat.open(threads.open(workspace, id));
}

/** It holds for the run in front too, from its next action on. */
export function setPermissions({ session, stage }: Chat, mode: PermissionMode): void {
  session.options.permissions = mode;
  session.foreground?.owned?.configure({ permissions: mode });
  stage.flash(`${mode}: ${modeSummaries[mode]}`);
}

export async function pickPermissions(chat: Chat): Promise<void> {
  const options = permissionModes.map((value) => ({ label: value, summary: modeSummaries[value], value }));
  const mode = await chat.stage.pick({
    title: 'What needs your approval in this chat?',
    options,
    selected: permissionModes.indexOf(chat.status.options().permissions),
  });
  if (mode) setPermissions(chat, mode);
}

/** What each tier stands for, and every model that the connected providers list. */
export async function modelsOnOffer({ gateway: { directory } }: Chat['app']) {
  const connected = directory.connections().filter(({ needsKey, key }) => key || !needsKey);
  const [byTier, ...listed] = await Promise.all([
    Promise.all(tiers.map((tier) => directory.nameFor(tier))),
    ...connected.map(async (connection) =>
      (await directory.listModels(connection).catch(() => [])).map((id) => `${connection.name}/${id}`),
    ),
    ...cliNames.map(async (name) =>
      isReady(await directory.cli(name)) ? knownClis[name].models.map((id) => `${name}/${id}`) : [],
    ),
  ]);
  return { byTier, names: [...new Set([...byTier, ...listed.flat()])].filter((name) => name !== undefined) };
}

export async function pickModel({ app, stage, status, perform }: Chat): Promise<void> {
  stage.flash('Asking the providers for their models');
  const { byTier, names: offered } = await modelsOnOffer(app);
  stage.flashed = undefined;
  const names = new Set([status.model ?? [], offered].flat());
  const summaryOf = (name: string) =>
    [name === status.model && 'current', ...tiers.filter((_, index) => byTier[index] === name)]
      .filter(Boolean)
      .join(', ');
  const options = [...names].map((value) => ({ label: value, summary: summaryOf(value), value }));
  const name = await stage.pick({
    title: 'Choose a model',
    options: searchable(options),
    empty: 'No model found. /providers connects one.',
  });
  if (name) await perform('model', [name]);
}

export async function pickProvider({ app, stage, theme, perform }: Chat): Promise<void> {
  const statuses = await providerStatuses(app.gateway.directory);
  const options: Option<string>[] = statuses.map(({ name, connected, detail }) => ({
    label: name,
    summary: connected ? `${theme.glyphs.done} ${detail}` : detail,
    value: name,
  }));
  const name = await stage.pick({
    title: 'Connect a provider',
    options: [...options, { label: 'another server', summary: 'any that speaks the OpenAI protocol', value: '' }],
  });
  if (name === undefined) return;
  if (isCli(name)) {
    const cli = await app.gateway.directory.cli(name);
    return isReady(cli) ? perform('model', [usualModel(name)]) : stage.advise(cli.advice);
  }
  if (name === 'ollama') {
    const running = statuses.some((each) => each.name === name && each.connected);
    return stage.say(
      running
        ? 'Ollama is connected. /model chooses among its models.'
        : 'Ollama needs no key. Start it with `ollama serve` and get a model with `ollama pull`; Weft then finds it.',
    );
  }
  if (name) return perform('providers', ['key', name]);
  const url = await stage.field({ title: "The server's address", placeholder: 'http://localhost:1234/v1' });
  const called = url && (await stage.field({ title: 'A name for it', placeholder: 'lmstudio' }));
  if (url && called) await perform('providers', ['add', called, url]);
}
