import type { App } from '../app/app.ts';
import { capsOf } from '../budget/caps.ts';
import { gatewayJob } from '../budget/tally.ts';
import { newId } from '../store/ids.ts';
import { count, formatUsd } from '../text/amounts.ts';
import { UserError } from '../text/user-error.ts';
import { type Command, type Outcome, report } from './command.ts';
import { readUsd } from './run-options.ts';

const defaultPort = '4747';

export const gateway: Command = {
  name: 'gateway',
  summary: 'Serve models to other agents, under your caps',
  options: [
    { name: 'port', value: 'N', summary: `on 127.0.0.1; ${defaultPort} by default, and 0 for any` },
    { name: 'budget', value: 'USD', summary: "this gateway's cap" },
    { name: 'web-search', summary: "allow the providers' web search, which can cost more than is reserved" },
  ],
  async run({ options }, { app }) {
    const [port = defaultPort, budget] = [options.port?.at(-1), options.budget?.at(-1)];
    if (app.stopGateway) {
      if (options.port || options.budget || options['web-search'])
        throw new UserError('The gateway is serving. First stop it with: /gateway');
      return report(await app.stopGateway(), { stopped: true });
    }
    if (!/^\d{1,5}$/.test(port) || Number(port) > 65_535)
      throw new UserError(`--port takes a number up to 65535, not "${port}".`);
    return serve(
      app,
      Number(port),
      budget === undefined ? capsOf(app.settings.read()).job : readUsd(budget, '--budget'),
      Boolean(options['web-search']),
    );
  },
};

async function serve(app: App, port: number, budgetUsd: number, webSearch: boolean): Promise<Outcome> {
  const [{ startProxy }, { gatewayToken }] = await Promise.all([
    import('../gateway/proxy/proxy-server.ts'),
    import('../gateway/proxy/token.ts'),
  ]);
  const token = await gatewayToken(app.home, app.env);
  let [calls, spent] = [0, 0];
  const proxy = await startProxy({
    gateway: app.gateway,
    env: app.env,
    token,
    port,
    webSearch,
    account: {
      spender: { run: gatewayJob + newId(), step: 'gateway' },
      since: Date.now(),
      signal: new AbortController().signal,
      jobCapUsd: () => budgetUsd,
      jobCapPhrase: 'its budget',
      charged({ usd }) {
        calls++;
        spent += usd;
      },
      warn: (text) => app.notices.tell(`Gateway: ${text}`),
    },
  });
  async function stop(): Promise<string> {
    app.stopGateway = undefined;
    await proxy.stop();
    return `The gateway has stopped, after ${count(calls, 'call')} and ${formatUsd(spent)} of ${formatUsd(budgetUsd)}.`;
  }
  app.stopGateway = stop;

  const { url } = proxy;
  const env = {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: token,
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_KEY: token,
  };
  const text = [
    `The gateway is at ${url}, with a cap of ${formatUsd(budgetUsd)}. For the other agent, set:`,
    ...Object.entries(env).map(([name, value]) => `  export ${name}=${value}`),
  ].join('\n');
  return { type: 'service', text, json: { url, token, budgetUsd, env }, stop };
}
