import { count } from '../text/amounts.ts';
import { isReady } from './clis/find-cli.ts';
import { cliNames, isCli } from './clis/known-clis.ts';
import { flawIn } from './connections.ts';
import type { Directory } from './directory.ts';

type ProviderStatus = { name: string; connected: boolean; detail: string };

/** Keys are not tried here; only servers that need none are asked whether they are up. */
export function providerStatuses(directory: Directory): Promise<ProviderStatus[]> {
  const clis = cliNames.map(async (name): Promise<ProviderStatus> => {
    const cli = await directory.cli(name);
    return { name, connected: isReady(cli), detail: isReady(cli) ? `on ${cli.account}` : cli.detail };
  });
  const servers = directory
    .accounts()
    .filter(({ name }) => !isCli(name))
    .map(async (connection): Promise<ProviderStatus> => {
      const { name, key, keySource, keyVariable, needsKey, url } = connection;
      const flaw = flawIn(connection);
      if (flaw) return { name, connected: false, detail: flaw };
      if (key)
        return {
          name,
          connected: true,
          detail: keySource === 'environment' ? `key from ${keyVariable}` : 'stored key',
        };
      if (needsKey) return { name, connected: false, detail: `no key (${keyVariable})` };
      const models = await directory.listModels(connection).catch(() => undefined);
      if (!models) return { name, connected: false, detail: `no answer at ${new URL(url).host}` };
      return { name, connected: models.length > 0, detail: `${count(models.length, 'model')} at ${new URL(url).host}` };
    });
  return Promise.all([...servers, ...clis]);
}
