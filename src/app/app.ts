import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { loadPrompts } from '../agent/prompts.ts';
import { loadRoles } from '../agent/roles.ts';
import { openLedger } from '../budget/ledger.ts';
import { createMeter } from '../budget/meter.ts';
import type { Engine } from '../engine/live-run.ts';
import type { StepKind } from '../engine/step-kind.ts';
import { askKind } from '../engine/steps/ask.ts';
import { branchesKind } from '../engine/steps/branches.ts';
import { eachKind } from '../engine/steps/each.ts';
import { type AgentKit, promptKind } from '../engine/steps/prompt.ts';
import { runKind } from '../engine/steps/run.ts';
import { toolKind } from '../engine/steps/tool.ts';
import { verifyKind } from '../engine/steps/verify.ts';
import { workflowKind } from '../engine/steps/workflow.ts';
import { createDirectory } from '../gateway/directory.ts';
import { createGateway } from '../gateway/gateway.ts';
import type { Patience } from '../gateway/retries.ts';
import { createSnapshots } from '../repo/snapshot.ts';
import type { JobServices } from '../session/jobs.ts';
import { createThreads } from '../session/threads.ts';
import { turnKind } from '../session/turn.ts';
import type { Document } from '../store/document.ts';
import { type Environment, findHome, type Home } from '../store/home.ts';
import { type Keys, openKeys, openSettings } from '../store/settings.ts';
import { askUser } from '../tools/ask-user.ts';
import { childEnvironment } from '../tools/child-environment.ts';
import { edit } from '../tools/edit.ts';
import { read } from '../tools/read.ts';
import { search } from '../tools/search.ts';
import { shell } from '../tools/shell.ts';
import { write } from '../tools/write.ts';
import { type Catalog, openCatalog, type Shelf } from '../workflows/catalog.ts';

export type App = JobServices & {
  /** Where Weft is installed. */
  root: string;
  workspace: string;
  env: Environment;
  home: Home;
  keys: Document<Keys>;
  /** The workflows that can be run in a folder. */
  catalogFor(workspace: string): Catalog;
};

export type AppSetup = { root: string; workspace: string; env: Environment; patience?: Patience };

/** Puts the parts together. Nothing here touches the network or writes a file. */
export function createApp({ root, workspace, env, patience }: AppSetup): App {
  const builtin = join(root, 'builtin');
  const home = findHome(env);
  const [settings, keys] = [openSettings(home), openKeys(home)];
  const ledger = openLedger(home);
  const gateway = createGateway(
    createDirectory({ env, settings, keys, builtin }),
    createMeter(ledger, settings),
    patience,
  );
  const tools = new Map([read, search, edit, write, shell, askUser].map((tool) => [tool.name, tool]));
  const roles = loadRoles([join(home.config, 'roles'), join(builtin, 'roles')], [...tools.keys()]);
  const kit: AgentKit = { gateway, tools, roles, prompts: loadPrompts(builtin) };
  const threads = createThreads(home);

  const byKey = (kinds: StepKind[]) => new Map(kinds.map((kind) => [kind.key, kind]));
  const kinds = byKey([
    promptKind(kit),
    runKind,
    verifyKind,
    branchesKind(kit),
    eachKind(kit),
    toolKind(tools),
    askKind,
    workflowKind,
  ]);
  const engine: Engine = {
    home,
    settings,
    ledger,
    tools,
    kinds: byKey([...kinds.values(), turnKind(kit, threads)]),
    snapshots: createSnapshots(home),
    childEnv: () =>
      childEnvironment(
        env,
        gateway.directory.connections().flatMap(({ keyVariable }) => keyVariable ?? []),
      ),
  };

  const shelvesOf = (folder: string): Shelf[] => [
    { origin: 'user', folder: join(home.config, 'workflows'), usable: true },
    { origin: 'project', folder: join(folder, '.weft', 'workflows'), usable: settings.read().trusted.includes(folder) },
    { origin: 'builtin', folder: join(builtin, 'workflows'), usable: true },
  ];
  const catalogFor = (folder: string) => openCatalog(() => shelvesOf(folder), folder, { kinds, tools, roles });

  return {
    ...kit,
    root,
    workspace: realpathSync.native(workspace),
    env,
    home,
    settings,
    keys,
    threads,
    engine,
    catalogFor,
  };
}
