import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findTariff, free, type PriceTable, type Tariff } from '../budget/prices.ts';
import type { Document } from '../store/document.ts';
import type { Environment } from '../store/home.ts';
import type { Keys, PresetName, Settings } from '../store/settings.ts';
import { suggest } from '../text/nearest.ts';
import { UserError } from '../text/user-error.ts';
import { cliRoute } from './clis/cli-route.ts';
import { type CliStatus, findCli, isReady } from './clis/find-cli.ts';
import { type CliName, cliNames, isCli } from './clis/known-clis.ts';
import { type Connection, listConnections } from './connections.ts';
import { explain } from './explain.ts';
import { traitsFor } from './known-traits.ts';
import { isTier, splitModelName, type Tier } from './model-name.ts';
import { NoModel, UnknownPrice } from './no-model.ts';
import type { Preset } from './preset.ts';
import type { Model, Provider } from './protocol.ts';
import { classify } from './provider-error.ts';
import { isDown, listEmbedders, listModels, openProvider } from './reach-provider.ts';
import { findSearchService } from './search/search-service.ts';
import { type Fetch, fetchFor } from './transport.ts';

export type Route = { model: Model; connection: Connection; provider: Provider; tariff: Tariff };

/** Which providers there are, and which model a tier or a name stands for. */
export type Directory = {
  /** The folder of Weft's own data files. */
  builtin: string;
  /** The providers of language models. */
  connections(): Connection[];
  /** Those, and the ones that make only media. */
  accounts(): Connection[];
  /** Whether an agent CLI can be run, and on whose account. */
  cli(name: CliName): Promise<CliStatus>;
  presets: Record<PresetName, Preset>;
  /** The user's own model: a tier or a name. */
  defaultModel(): string;
  /** The `provider/id` for a tier or a name; nothing where no provider is connected. */
  nameFor(wanted?: string): Promise<string | undefined>;
  /** Refuses, with the way out, a model that cannot be called or has no known price. */
  route(wanted?: string): Promise<Route>;
  listModels(connection: Connection): Promise<string[]>;
  /** Whether a provider's server does not answer. */
  isDown(provider: string): Promise<boolean>;
  /** The user's choice, else one in their Ollama, else OpenAI's unless the text is to stay `local`. */
  embeddingModel(local: boolean): Promise<string | undefined>;
  searchService(): Connection | undefined;
  /** The provider's own cheapest model, whatever the user's tiers are. */
  smallModelOf(provider: string): string;
  fetchFor(connection: Connection): Promise<Fetch>;
  /** Call after the settings or keys have changed. */
  forget(): void;
};

export type DirectorySources = {
  env: Environment;
  /** For the programs that it starts. */
  childEnv(): Environment;
  settings: Document<Settings>;
  keys: Document<Keys>;
  builtin: string;
  /** Where what services report of their models is kept. */
  traitsFile: string;
};
type ModelTable = PriceTable & Pick<Directory, 'presets'> & { tiers: Record<string, Record<Tier, string>> };

export function createDirectory({ env, childEnv, settings, keys, builtin, traitsFile }: DirectorySources): Directory {
  const table: ModelTable = JSON.parse(readFileSync(join(builtin, 'models.json'), 'utf8'));
  const routes = new Map<string, Promise<Route>>();
  const clis = new Map<CliName, Promise<CliStatus>>();
  let known: Connection[] | undefined;
  let talking: Connection[] | undefined;

  const accounts = () => (known ??= listConnections(env, settings.read(), keys.read()));
  const connections = () => (talking ??= accounts().filter(({ protocol }) => protocol !== 'fal'));
  const connectionTo = (provider: string) => connections().find(({ name }) => name === provider);

  const defaultModel = () => settings.read().model ?? 'medium';

  /** One that is not ready is asked again, since the user may have signed in since. */
  async function cli(name: CliName): Promise<CliStatus> {
    const finding =
      clis.get(name) ?? findCli(name, { env, childEnv, settings: settings.read(), connections: connections() });
    clis.set(name, finding);
    const status = await finding;
    if (!isReady(status)) clis.delete(name);
    return status;
  }

  async function nameFor(wanted?: string): Promise<string | undefined> {
    const { model: preferred, tiers, servers } = settings.read();
    const tier = wanted ?? defaultModel();
    if (!isTier(tier)) return tier;
    if (tiers?.[tier]) return tiers[tier];
    const chosen = preferred && splitModelName(preferred)?.provider;
    if (chosen) return tier !== 'medium' && table.tiers[chosen] ? `${chosen}/${table.tiers[chosen][tier]}` : preferred;
    for (const connection of connections()) {
      if (connection.needsKey && !connection.key) continue;
      const id =
        table.tiers[connection.name]?.[tier] ??
        servers[connection.name]?.model ??
        (await listModels(connection, env).catch(() => []))[0];
      if (id) return `${connection.name}/${id}`;
    }
    for (const name of cliNames)
      if (isReady(await cli(name))) return `${name}/${table.tiers[name]?.[tier] ?? 'default'}`;
    return undefined;
  }

  async function findRoute(wanted?: string): Promise<Route> {
    const name = await nameFor(wanted);
    if (!name) throw new NoModel();
    const parts = splitModelName(name);
    if (!parts) {
      throw new UserError(
        name === wanted && !isTier(name)
          ? `"${name}" is not a model. Give a tier (small, medium, large) or provider/id.`
          : `${settings.file}: "${name}" is not a model. Give it as provider/id.`,
      );
    }
    if (name !== wanted) return route(name);
    if (isCli(parts.provider)) return cliRoute(await cli(parts.provider), parts.id);
    const connection = connectionTo(parts.provider);
    if (!connection) {
      throw new UserError(
        `${name}: there is no provider "${parts.provider}".${suggest(parts.provider, [
          ...connections().map((each) => each.name),
          ...cliNames,
        ])}`,
      );
    }
    if (connection.needsKey && !connection.key) {
      throw new UserError(
        `${name} needs a key for ${connection.name}. Set ${connection.keyVariable}, or use /providers in the chat.`,
      );
    }
    const provider = await openProvider(connection, env);
    const describe = () => provider.describe(parts.id, AbortSignal.timeout(30_000));
    const traits = await traitsFor(traitsFile, connection, parts.id, describe).catch((error) => {
      throw new UserError(explain(connection, classify(error), parts.id));
    });
    const own = settings.read().prices[name];
    // The user's rates replace the table's, but a long prompt stays dearer unless they say otherwise.
    const prices = own ? { [name]: { long: table.prices[name]?.long, ...own } } : table.prices;
    const tariff =
      traits.billing === 'key' || prices[name]
        ? await findTariff(parts.provider, parts.id, { ...table, prices })
        : free;
    if (!tariff) throw new UnknownPrice(name);
    return { model: { ...traits, ...parts, name }, connection, provider, tariff };
  }

  function route(wanted?: string): Promise<Route> {
    const key = wanted ?? '';
    const found = routes.get(key) ?? findRoute(wanted);
    routes.set(key, found);
    found.catch(() => routes.delete(key));
    return found;
  }

  async function embeddingModel(local: boolean): Promise<string | undefined> {
    const { embeddings } = settings.read();
    if (embeddings) return embeddings;
    const [ollama, openai] = ['ollama', 'openai'].map(connectionTo);
    const [id] = ollama ? await listEmbedders(ollama, env) : [];
    if (id) return `ollama/${id}`;
    return openai?.key && !local ? 'openai/text-embedding-3-small' : undefined;
  }

  function forget(): void {
    known = undefined;
    talking = undefined;
    routes.clear();
    clis.clear();
  }

  return {
    builtin,
    connections,
    accounts,
    cli,
    presets: table.presets,
    defaultModel,
    nameFor,
    route,
    listModels: (connection) => listModels(connection, env),
    async isDown(provider) {
      const connection = connectionTo(provider);
      return connection !== undefined && isDown(connection, env);
    },
    embeddingModel,
    searchService: () => findSearchService(connections(), settings.read(), env),
    smallModelOf: (provider) => `${provider}/${table.tiers[provider]?.small}`,
    fetchFor: (connection) => fetchFor(connection, env),
    forget,
  };
}
