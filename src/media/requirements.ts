import { tmpdir } from 'node:os';
import { fileAt, shownPath } from '../repo/paths.ts';
import { UserError } from '../text/user-error.ts';
import type { Step } from '../workflows/workflow.ts';
import { checkTarget } from './export.ts';
import { requireFile } from './ffmpeg/inspect.ts';
import { locate, runProgram } from './ffmpeg/run.ts';
import type { Prospect, StepForecast } from './forecast.ts';
import { endingOf, whyNotExported } from './formats.ts';
import { encodersFor } from './local/convert.ts';
import { locateSpeech } from './local/speak.ts';
import type { MediaFields } from './operations.ts';
import type { MediaServices } from './order.ts';
import type { Settings } from './settings.ts';

/** A step that has yet to run. `isLooked` says that no earlier step can make or name the file that it reads. */
export type Pending = { step: Step<MediaFields>; entry: StepForecast; settings: Settings; isLooked: boolean };

/** Adds to each step's `missing` the programs and files that it needs and would not find. */
export async function checkNeeds(pending: Pending[], { workspace, options }: Prospect, { engine }: MediaServices) {
  const env = engine.childEnv();
  const pays = pending.some(({ entry }) => entry.model);
  let listing: Promise<string> | undefined;
  async function checkEncoders(wanted: string[]): Promise<void> {
    // Without a payment at stake, the step's own error comes as soon.
    if (!pays || wanted.length === 0) return;
    const place = { folder: tmpdir(), env, signal: AbortSignal.timeout(30_000) };
    listing ??= runProgram(locate('ffmpeg', env), ['-v', 'error', '-encoders'], place).then(({ output }) =>
      String(output),
    );
    const encoders = await listing;
    const lacking = wanted.find((name) => !encoders.includes(` ${name} `));
    if (lacking) throw new UserError(`This ffmpeg was built without ${lacking}. Install a full build of it.`);
  }

  async function check({ step, settings: { file, to, provider }, isLooked }: Pending): Promise<void> {
    const { media } = step.fields;
    const at = (path: string) => [fileAt(path, workspace, env), shownPath(workspace, path)] as const;
    locate('ffmpeg', env);
    locate('ffprobe', env);
    if (media === 'voiceover' && provider === 'local') locateSpeech(env);
    if (file && isLooked) requireFile(...at(file));
    if (['animate', 'smooth', 'assemble'].includes(media)) await checkEncoders(['libx264']);
    if (!to) return;
    const wrong = whyNotExported(to);
    if (wrong) throw new UserError(`${wrong}.`);
    checkTarget(...at(to));
    if (pays && options?.permissions === 'read-only')
      throw new UserError(`${to} could not be saved, since permissions are read-only.`);
    await checkEncoders(encodersFor(endingOf(to)));
  }

  for (const each of pending)
    await check(each).catch((error) => {
      if (!(error instanceof UserError)) throw error;
      if (!each.entry.missing.includes(error.message)) each.entry.missing.push(error.message);
    });
}
