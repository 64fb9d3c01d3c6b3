import { askProgram, findProgram } from '../../repo/programs.ts';
import type { Environment } from '../../store/home.ts';
import type { Settings } from '../../store/settings.ts';
import { type Connection, clashOf } from '../connections.ts';
import { cliEnvironment } from './cli-environment.ts';
import { type CliName, knownClis, type SignIn } from './known-clis.ts';

/** A CLI that can be run, and who pays for it. `account` names the payer, after "on". `headless`: it has turned out to be unable to ask Weft. */
export type ReadyCli = { name: CliName; program: string; billing: 'plan' | 'key'; account: string; headless?: boolean };
/** `detail` is a few words for a list, and `advice` says what to do. */
type UnreadyCli = { name: CliName; detail: string; advice: string };
export type CliStatus = ReadyCli | UnreadyCli;

export const isReady = (status: CliStatus): status is ReadyCli => 'program' in status;

type Sources = { env: Environment; childEnv(): Environment; settings: Settings; connections: Connection[] };

const statusTimeoutMs = 20_000;

export const locateCli = (name: CliName, env: Environment): string | undefined =>
  findProgram(knownClis[name].program, env.WEFT_CLI_PATH ?? env.PATH);

/** Starts nothing unless the program is there. A plan comes before a key, unless the user has said otherwise. */
export async function findCli(name: CliName, { env, childEnv, settings, connections }: Sources): Promise<CliStatus> {
  const { title, install, login, plan, keyOf } = knownClis[name];
  if (Object.hasOwn(settings.servers, name)) return { name, detail: clashOf(name), advice: clashOf(name) };
  const program = locateCli(name, env);
  if (!program) {
    const advice = `${title} is not installed. Install it (${install}), then sign in with: ${login}`;
    return { name, detail: 'not installed', advice };
  }
  const chosen = settings.cliPayers[name];
  const signIn = chosen === 'key' ? undefined : await askStatus(name, program, childEnv());
  if (signIn === 'plan' || (signIn === 'unknown' && chosen === 'plan'))
    return { name, program, billing: 'plan', account: `your ${plan}` };

  const connection = chosen === 'plan' ? undefined : connections.find((each) => each.name === keyOf);
  if (connection?.key) {
    const account = connection.keySource === 'stored' ? `your stored ${keyOf} key` : `your ${connection.keyVariable}`;
    return { name, program, billing: 'key', account };
  }
  const useKey = connection && `set ${connection.keyVariable} or store it with: weft providers key ${keyOf}`;
  if (!signIn) return { name, detail: 'no key', advice: `${title} is set to run on an API key: ${useKey}` };
  if (signIn === 'unknown') {
    const advice = `${title} (${program}) did not say whether it is signed in. Update it (${install}), or if you know that it is on a plan: weft providers pay ${name} plan`;
    return { name, detail: 'sign-in unknown', advice };
  }
  const [detail, cause] =
    signIn === 'none'
      ? ['not signed in', 'is not signed in']
      : ['not on a plan', 'pays with a key of its own, which no cap would hold'];
  const advice = `${title} ${cause}. Sign in to a plan with: ${login}${useKey ? `\nTo run it on an API key, ${useKey}` : ''}`;
  return { name, detail, advice };
}

async function askStatus(name: CliName, program: string, env: Environment): Promise<SignIn> {
  const { statusArgs, signIn } = knownClis[name];
  const { all } = await askProgram(program, statusArgs, { env: cliEnvironment(env), timeoutMs: statusTimeoutMs });
  return signIn(all);
}
