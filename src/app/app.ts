import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { loadPrompts } from '../agent/prompts.ts';
import { defaultCaps } from '../budget/caps.ts';
import { openLedger } from '../budget/ledger.ts';
import { createMeter } from '../budget/meter.ts';
import type { Engine } from '../engine/live-run.ts';
import type { Routines } from '../engine/routine.ts';
import type { AgentKit } from '../engine/steps/prompt.ts';
import { openAnswerStore } from '../gateway/caches/answer-store.ts';
import { locateCli } from '../gateway/clis/find-cli.ts';
import { cliNames } from '../gateway/clis/known-clis.ts';
import { clashOf, isBuiltIn, listConnections } from '../gateway/connections.ts';
import { createDirectory } from '../gateway/directory.ts';
import { createGateway } from '../gateway/gateway.ts';
import { isTier, splitModelName } from '../gateway/model-name.ts';
import type { Patience } from '../gateway/retries.ts';
import { createSnapshots } from '../repo/snapshot.ts';
import { listRoutines } from '../routines/routines.ts';
import type { JobServices } from '../session/jobs.ts';
import { createThreads } from '../session/threads.ts';
import { openSkills } from '../skills/skills.ts';
import type { Document } from '../store/document.ts';
import { layerSettings } from '../store/folder-settings.ts';
import { dataPath, type Environment, findHome, type Home } from '../store/home.ts';
import { type Keys, openKeys, openSettings } from '../store/settings.ts';
import { openTrust, type Trust } from '../store/trust.ts';
import { attempt } from '../text/attempt.ts';
import { redactor } from '../text/redact.ts';
import { childEnvironment } from '../tools/child-environment.ts';
import { openServers, type Servers } from '../tools/mcp/servers.ts';
import { createSandbox } from '../tools/sandbox/sandbox.ts';
import { type Catalog, openCatalog, type Shelf } from '../workflows/catalog.ts';
import { type Matcher, openMatcher } from '../workflows/matcher/matcher.ts';
import { withCliCalls } from './cli-calls.ts';
import { knownKeys } from './known-keys.ts';
import { draftRoutines } from './library/routines.ts';
import { createNotices, type Notices } from './notices.ts';
import { openOutfits } from './outfits.ts';
import { listStepKinds } from './step-kinds.ts';

export type App = JobServices & {
  /** Where Weft is installed. */
  root: string;
  workspace: string;
  env: Environment;
  home: Home;
  keys: Document<Keys>;
  trust: Trust;
  servers: Servers;
  notices: Notices;
  routines: Routines;
  /** Present while `/gateway` is serving. It gives what to tell the user. */
  stopGateway?(): Promise<string>;
  /** The workflows that can be run in a folder. */
  catalogFor(workspace: string): Catalog;
  matcher(): Matcher;
};

export type AppSetup = { root: string; workspace: string; env: Environment; patience?: Patience };

/** Puts the parts together. Nothing here touches the network or writes a file. */
export function createApp({ root, workspace: given, env, patience }: AppSetup): App {
  const workspace = realpathSync.native(given);
  const builtin = join(root, 'builtin');
  const home = findHome(env);
  const [ownSettings, keys] = [openSettings(home), openKeys(home)];
  const trust = openTrust(home, ownSettings);
  const settings = layerSettings(ownSettings, trust, workspace, {
    caps: defaultCaps,
    mayUse: (model, user) =>
      isTier(model) ||
      cliNames.some((name) => model.startsWith(`${name}/`) && locateCli(name, env)) ||
      listConnections(env, user, keys.read()).some(
        ({ name, key, needsKey }) => name === splitModelName(model)?.provider && (key || !needsKey),
      ),
  });
  const ledger = openLedger(home);
  const meter = createMeter(ledger, settings);
  const answers = openAnswerStore(dataPath(home, 'answers'));
  const childEnv = () => engine.childEnv();
  const directory = createDirectory({
    env,
    childEnv,
    settings,
    keys,
    builtin,
    traitsFile: dataPath(home, 'models.json'),
  });
  const prompts = loadPrompts(builtin);
  const gateway = withCliCalls(createGateway(directory, meter, answers, home, patience), prompts, workspace, childEnv);

  const notices = createNotices();
  // A tier would otherwise pass over such a server, to another provider, without a word.
  for (const name of Object.keys(attempt(ownSettings.read)?.servers ?? {}))
    if (isBuiltIn(name)) notices.tell(clashOf(name));
  const skills = openSkills(home, env, trust, notices.tell);

  const servers = openServers({ home, env, childEnv }, trust);

  const parts = { home, env, trust, gateway, prompts, skills, servers, notices };
  const { tools, outfitFor } = openOutfits(parts, builtin);
  const kit: AgentKit = { gateway, tools, outfitFor, prompts, skills };
  const redact = redactor(knownKeys(env, gateway.directory, keys));
  const threads = createThreads(home, redact);

  const routines = listRoutines(
    () => app,
    draftRoutines(() => app),
  );

  const { written: kinds, all } = listStepKinds({ kit, home, threads, routines }, () => app);
  const engine: Engine = {
    home,
    settings,
    ledger,
    openBatches: gateway.openBatches,
    isDown: gateway.directory.isDown,
    prompts,
    rolesFor: (folder) => outfitFor(folder).roles,
    tools,
    kinds: all,
    snapshots: createSnapshots(home),
    sandbox: createSandbox(home, env),
    redact,
    childEnv: () =>
      childEnvironment(
        env,
        gateway.directory.connections().flatMap(({ keyVariable }) => keyVariable ?? []),
        redact,
      ),
  };

  const shelvesOf = (folder: string): Shelf[] => [
    { origin: 'user', folder: join(home.config, 'workflows'), usable: true },
    { origin: 'project', folder: join(folder, '.weft', 'workflows'), usable: trust.holds(folder) },
    { origin: 'builtin', folder: join(builtin, 'workflows'), usable: true },
    { origin: 'builtin', folder: join(builtin, 'flows'), usable: true },
    { origin: 'builtin', folder: join(builtin, 'creations'), usable: true },
  ];
  const catalogFor = (folder: string) => openCatalog(() => shelvesOf(folder), folder, { kinds, ...outfitFor(folder) });

  let matcher: Matcher | undefined;
  const app: App = {
    ...kit,
    root,
    workspace,
    env,
    home,
    settings,
    keys,
    trust,
    servers,
    notices,
    threads,
    engine,
    routines,
    catalogFor,
    matcher: () => (matcher ??= openMatcher(builtin, dataPath(home, 'triggers.json'))),
  };
  return app;
}
