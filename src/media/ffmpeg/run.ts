import { once } from 'node:events';
import { dirname, join, relative } from 'node:path';
import { findProgram } from '../../repo/programs.ts';
import type { Environment } from '../../store/home.ts';
import { headline } from '../../text/clip.ts';
import { UserError } from '../../text/user-error.ts';
import { spawnTethered } from '../../tools/tethered-process.ts';
import type { MediaFile } from '../media-file.ts';
import type { Workshop } from '../store.ts';

/** Such a step is unable to run, which is not the same as failing. */
export class NotInstalled extends UserError {}

export const notInstalled = (program: string, purpose: string, from = program): NotInstalled =>
  new NotInstalled(
    `${program} is not installed, and ${purpose}. Install the package ${from}; \`weft doctor\` says how.`,
  );

/** `reason` is in the program's own words, and empty where it ended with none. */
export class ProgramFailed extends UserError {
  constructor(
    program: string,
    readonly reason: string,
    ending: string | number,
  ) {
    super(`${program} failed: ${reason || `ended by ${ending}`}`);
  }
}

export function locate(program: 'ffmpeg' | 'ffprobe', env: Environment): string {
  const file = findProgram(program, env.PATH);
  if (!file) throw notInstalled(program, 'every media step needs it', 'ffmpeg');
  return file;
}

type Talk = { input?: string; onOutput?(text: string): void };

/** The program ends with the step, and with Weft however that dies. */
export async function runProgram(command: string, args: string[], workshop: Workshop, { input, onOutput }: Talk = {}) {
  const { folder: cwd, env, signal } = workshop;
  signal.throwIfAborted();
  // With FFREPORT set, ffmpeg would write a log wherever that says.
  const plain = { ...env, FFREPORT: undefined, AV_LOG_FORCE_NOCOLOR: '1' };
  const { child, cut, lastWords } = spawnTethered({ command, args, env: plain, cwd });
  const chunks: Buffer[] = [];
  child.stdout.on('data', (chunk: Buffer) => (onOutput ? onOutput(String(chunk)) : chunks.push(chunk)));
  child.stdin.end(input);
  signal.addEventListener('abort', cut);
  const [code, killedBy] = await once(child, 'close').finally(() => signal.removeEventListener('abort', cut));
  signal.throwIfAborted();
  const log = lastWords().replace(/^\[[^\]]* @ [^\]]*\] /gm, '');
  if (code === 0) return { output: Buffer.concat(chunks), log };
  const cause = log.split('\n').find((line) => /error|invalid|unknown|not |no space|fail/i.test(line)) ?? log;
  throw new ProgramFailed(relative(dirname(command), command), headline(cause, 200), killedBy ?? code);
}

/**
 * A playlist or a script in a media file's clothes would have ffmpeg open whatever it names, so only these formats
 * are read, none of which refers to anything else.
 */
const formats =
  'png_pipe,jpeg_pipe,webp_pipe,bmp_pipe,tiff_pipe,apng,gif,mov,matroska,avi,mpegts,mpeg,wav,mp3,flac,ogg,aac,aiff';

/** `name` is one of Weft's own, relative to the workshop, so that no user's path is read as a protocol or a pattern. */
export const reading = (name: string): string[] => [
  ...['-protocol_whitelist', 'file', '-format_whitelist', formats, '-i', `file:${name}`],
];

export const readingStored = ({ file }: Pick<MediaFile, 'file'>, { folder }: Workshop): string[] => [
  ...(file.endsWith('.png') ? ['-f', 'png_pipe'] : []),
  ...reading(relative(folder, file)),
];

/** Leaves out where and when a file was recorded, and makes the same work give the same bytes. */
const anonymous = ['-map_metadata', '-1', '-map_chapters', '-1', '-fflags', '+bitexact'];

type Watch = { seconds?: number; level?: 'warning' | 'info' };

/** Writes `name` in the workshop. It gives the log, and how many frames were written. */
export async function ffmpeg(args: string[], name: string, workshop: Workshop, { seconds, level }: Watch = {}) {
  let frames = 0;
  function onOutput(text: string): void {
    for (const [, key, value] of text.matchAll(/^(frame|out_time_us)=(\d+)$/gm)) {
      if (key === 'frame') frames = Number(value);
      else if (seconds && text.includes('progress=continue'))
        workshop.progress?.(Math.min(1, Number(value) / 1e6 / seconds));
    }
  }
  const quiet = ['-nostdin', '-hide_banner', '-nostats', '-v', level ?? 'error', '-progress', 'pipe:1', '-y'];
  const all = [...quiet, ...args, ...anonymous, `file:${name}`];
  const { log } = await runProgram(locate('ffmpeg', workshop.env), all, workshop, { onOutput });
  return { log, frames, path: join(workshop.folder, name) };
}
