import type { App } from '../app/app.ts';
import { isReady } from '../gateway/clis/find-cli.ts';
import { isCli, knownClis } from '../gateway/clis/known-clis.ts';
import { type Connection, clashOf, flawIn, isBuiltIn, looksLikeKey } from '../gateway/connections.ts';
import { isTier, tiers } from '../gateway/model-name.ts';
import { classify } from '../gateway/provider-error.ts';
import { providerStatuses } from '../gateway/provider-statuses.ts';
import { noSearch, searchAdvice, searchProviders } from '../gateway/search/search-service.ts';
import { messageOf, UserError } from '../text/user-error.ts';
import { findNamed } from './choices.ts';
import {
  type Command,
  type CommandContext,
  type CommandInput,
  type Outcome,
  report,
  table,
  wordedIn,
} from './command.ts';
import { readCount, readModel, readUsd } from './run-options.ts';
import { findVerb, offered, readVerb } from './verbs.ts';

function connectionNamed(name: string | undefined, app: App): Connection {
  if (isCli(name) && !app.settings.read().servers[name])
    throw new UserError(
      `${knownClis[name].title} keeps its own sign-in: ${knownClis[name].login}. See also: weft providers pay`,
    );
  return findNamed('provider', app.gateway.directory.accounts(), name);
}

async function storeKey(
  [, name, extra]: CommandInput['args'],
  { app, chat, readSecret }: CommandContext,
): Promise<Outcome> {
  if (extra)
    throw new UserError(
      'A key given as an argument stays in your history. Leave it out: it is asked for, or read from a pipe.',
    );
  const connection = connectionNamed(name, app);
  if (connection.clashes) throw new UserError(clashOf(connection.name));
  const key = (await readSecret(`API key for ${connection.name}`)).trim();
  if (!looksLikeKey(key))
    throw new UserError('That is not a key: it is empty, or holds spaces or unusual characters. Nothing was stored.');
  const tryKey = connection.protocol === 'fal' ? (await app.gateway.media()).tryKey : app.gateway.directory.listModels;
  const doubt = await tryKey({ ...connection, key }).then(
    () => '',
    (error) => {
      if (classify(error.cause).fault === 'key')
        throw new UserError(`${connection.name} did not accept that key, so it was not stored.`);
      return ` It could not be tried: ${wordedIn({ chat }, messageOf(error))}`;
    },
  );
  await app.keys.update(({ keys }) => {
    keys[connection.name] = key;
  });
  const shadowed =
    connection.keySource === 'environment' ? ` ${connection.keyVariable} is set, and is used first.` : '';
  return report(`Stored the key for ${connection.name}, readable only by you.${doubt}${shadowed}`, {
    name: connection.name,
    stored: true,
  });
}

async function addServer({ args: [, name = '', url = ''], options }: CommandInput, app: App): Promise<Outcome> {
  if (!/^[a-z][\w.-]*$/i.test(name) || !url) {
    throw new UserError('Give a name and an address, as in: providers add lmstudio http://localhost:1234/v1');
  }
  const flaw = flawIn({ name, url });
  if (flaw) throw new UserError(flaw);
  if (isBuiltIn(name)) throw new UserError(`"${name}" is a built-in provider. Choose another name.`);
  const window = options.window?.at(-1);
  const server = {
    url,
    keyVariable: options['key-variable']?.at(-1),
    model: options.default?.at(-1),
    window: window ? Math.max(1024, readCount(window, '--window')) : undefined,
  };
  await app.settings.update(({ servers }) => {
    servers[name] = server;
  });
  return report(`Added ${name}. Its models are ${name}/ID.`, { name, ...server });
}

async function remove(typed: string | undefined, app: App): Promise<Outcome> {
  const { name } = connectionNamed(typed, app);
  await app.keys.update(({ keys }) => delete keys[name]);
  await app.settings.update((settings) => {
    delete settings.servers[name];
    if (settings.model?.startsWith(`${name}/`)) settings.model = undefined;
    for (const tier of tiers) if (settings.tiers?.[tier]?.startsWith(`${name}/`)) delete settings.tiers[tier];
  });
  return report(`Removed what was stored for ${name}.`, { name, removed: true });
}

async function setJobPrice(model: string, typed: string, app: App): Promise<Outcome> {
  const usd = readUsd(typed, 'The price of one job');
  await app.settings.update((settings) => {
    settings.media = { ...settings.media, prices: { ...settings.media?.prices, [model]: usd } };
  });
  return report(`${model} counts as $${usd} for each job.`, { model, usd });
}

async function setPrice([, model = '', input = '', output = '']: CommandInput['args'], app: App): Promise<Outcome> {
  if (!output && /^(fal\/|openai\/.*image)/.test(model)) return setJobPrice(model, input, app);
  if (isTier(readModel(model))) throw new UserError('A price belongs to a provider/id, not to a tier.');
  const price = { input: readUsd(input, 'The input price'), output: readUsd(output, 'The output price') };
  await app.settings.update(({ prices }) => {
    prices[model] = price;
  });
  return report(`${model} costs $${price.input} in and $${price.output} out for a million tokens.`, {
    model,
    ...price,
  });
}

async function chooseSearch(choice: string | undefined, { app, chat }: CommandContext): Promise<Outcome> {
  const words = [...searchProviders, 'none', 'auto'];
  if (choice && !words.includes(choice) && flawIn({ name: 'SearXNG', url: choice }))
    throw new UserError(`Give the http(s) address of your SearXNG, with no password, or one of: ${words.join(', ')}.`);
  if (choice)
    await app.settings.update((settings) =>
      Object.assign(settings, { search: choice === 'auto' ? undefined : choice }),
    );
  const service = app.gateway.directory.searchService();
  const text = service ? `Web search goes through ${service.name} at ${service.url}.` : `${noSearch} ${searchAdvice}`;
  return report(wordedIn({ chat }, text), { search: service?.name ?? null });
}

async function choosePayer([, name, payer]: CommandInput['args'], { app, chat }: CommandContext): Promise<Outcome> {
  if (!isCli(name) || !knownClis[name].keyOf || (payer !== 'plan' && payer !== 'key' && payer !== 'auto'))
    throw new UserError('Give claude-code or codex, then plan, key or auto, as in: providers pay codex plan');
  await app.settings.update(({ cliPayers }) => {
    if (payer === 'auto') delete cliPayers[name];
    else cliPayers[name] = payer;
  });
  app.gateway.directory.forget();
  const cli = await app.gateway.directory.cli(name);
  return report(
    isReady(cli) ? `${knownClis[name].title} now runs on ${cli.account}.` : wordedIn({ chat }, `Saved. ${cli.advice}`),
    {
      name,
      payer,
    },
  );
}

const verbs = {
  key: 'NAME: store an API key',
  add: 'NAME URL: add an OpenAI-compatible server',
  remove: 'NAME: forget a key or a server',
  price: 'MODEL INPUT OUTPUT: USD per million tokens',
  pay: 'CLI plan|key|auto: who pays for Claude Code or Codex',
  search: 'NAME or URL: the web search service, or your SearXNG',
  list: 'List the providers, and which are connected',
};

export const providers: Command = {
  name: 'providers',
  aliases: ['login', 'connect'],
  summary: 'Connect a model provider',
  args: ['[key|add|remove|price|pay|search]', '[name]', '[value]', '[value]'],
  options: [
    { name: 'key-variable', value: 'NAME', summary: "add: the environment variable that holds the server's key" },
    { name: 'default', value: 'ID', summary: 'add: the model to use for every tier' },
    { name: 'window', value: 'TOKENS', summary: "add: the size of its models' context window" },
  ],
  mayHoldSecret: true,
  complete([verb, ...rest], app) {
    if (!verb) return offered(verbs);
    return rest.length === 0 && (verb === 'key' || findVerb(verbs, verb) === 'remove')
      ? app.gateway.directory.accounts().map(({ name }) => ({ value: name }))
      : [];
  },
  async run(input, context) {
    const { app } = context;
    const [typed, name] = input.args;
    const verb = readVerb('providers', verbs, typed);
    try {
      if (verb === 'key') return await storeKey(input.args, context);
      if (verb === 'add') return await addServer(input, app);
      if (verb === 'remove') return await remove(name, app);
      if (verb === 'pay') return await choosePayer(input.args, context);
      if (verb === 'search') return await chooseSearch(name, context);
      if (verb === 'price') return await setPrice(input.args, app);
    } finally {
      app.gateway.directory.forget();
    }

    const statuses = await providerStatuses(app.gateway.directory);
    return report(
      table(
        statuses.map((status) => [
          status.name,
          status.connected ? 'connected' : 'not connected',
          wordedIn(context, status.detail),
        ]),
      ),
      statuses,
    );
  },
};
