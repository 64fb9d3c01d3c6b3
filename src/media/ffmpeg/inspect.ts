import { closeSync, openSync, readFileSync, readSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ifPresent } from '../../store/files.ts';
import { UserError } from '../../text/user-error.ts';
import type { MediaType } from '../media-file.ts';
import type { Workshop } from '../store.ts';
import type { Size } from './codings.ts';
import { decodeHeif, isHeif } from './heif.ts';
import { orientationOf } from './orientation.ts';
import { locate, ProgramFailed, reading, runProgram } from './run.ts';

export type Stream = Partial<Size> & {
  index: number;
  codec_type?: string;
  codec_name?: string;
  pix_fmt?: string;
  color_space?: string;
  color_primaries?: string;
  color_transfer?: string;
  sample_aspect_ratio?: string;
  avg_frame_rate?: string;
  r_frame_rate?: string;
  duration?: string;
  nb_frames?: string;
  disposition?: { attached_pic?: number };
  side_data_list?: { rotation?: number }[];
};

/** What a file's headers say. Its size is as it is shown: upright, and with square pixels. */
export type Inspected = Partial<Size> & {
  type: MediaType;
  /** The arguments that read it. */
  input: string[];
  seconds?: number;
  orientation: number;
  video?: Stream;
  audio?: Stream;
};

const limits = { bytes: 4 * 2 ** 30, pictureBytes: 2 ** 28, pixels: 250e6, seconds: 2 * 3600 };

export class Damaged extends UserError {}

export const damaged = (name: string, cause: string): Damaged => new Damaged(`${name} is damaged: ${cause}.`);

const unreadable = (name: string) =>
  new Damaged(`${name} is damaged, or is not a picture, clip or audio file in a format that Weft reads.`);

export function requireFile(file: string, name: string): void {
  const stats = ifPresent(() => statSync(file));
  if (!stats) throw new UserError(`${name}: there is no such file.`);
  if (!stats.isFile()) throw new UserError(`${name} is not a file.`);
  if (stats.size === 0) throw damaged(name, 'it is empty');
  if (stats.size > limits.bytes) throw new UserError(`${name} is over the limit of 4 GiB.`);
}

export function ratioOf(text = ''): number | undefined {
  const [top = 0, bottom = 0] = text.split(/[:/]/).map(Number);
  return top > 0 && bottom > 0 ? top / bottom : undefined;
}

function startOf(file: string): string {
  const [handle, bytes] = [openSync(file, 'r'), Buffer.alloc(12)];
  try {
    readSync(handle, bytes);
    return bytes.toString('latin1');
  } finally {
    closeSync(handle);
  }
}

/** Goes by a file's content alone: ffmpeg sees it under a name of ours. `name` is for messages. */
export async function inspect(given: string, name: string, workshop: Workshop): Promise<Inspected> {
  requireFile(given, name);
  const start = startOf(given);
  const { file, isUpright } = isHeif(start)
    ? await decodeHeif(given, name, workshop)
    : { file: given, isUpright: false };
  const bytes = statSync(file).size;
  symlinkSync(file, join(workshop.folder, 'source'));
  // A phone's JPEG may carry further pictures, which would make it look like a clip.
  const input = [...(start.startsWith('\xff\xd8\xff') ? ['-f', 'jpeg_pipe'] : []), ...reading('source')];
  const args = ['-v', 'error', '-of', 'json', '-show_format', '-show_streams', ...input];
  const { output } = await runProgram(locate('ffprobe', workshop.env), args, workshop).catch((error) => {
    throw error instanceof ProgramFailed ? unreadable(name) : error;
  });
  const { streams, format }: { streams: Stream[]; format: { format_name: string; duration?: string } } = JSON.parse(
    String(output),
  );
  // An album's cover is a video stream too.
  const video = streams.find((each) => each.codec_type === 'video' && !each.disposition?.attached_pic);
  const audio = streams.find((each) => each.codec_type === 'audio' && each.codec_name);
  const seconds = Number(video?.duration ?? format.duration) || undefined;
  if ((seconds ?? 0) > limits.seconds) throw new UserError(`${name} is over the limit of 2 hours.`);
  if (!video && audio) return { type: 'audio', input, seconds, orientation: 1, audio };
  if (!video?.width || !video.height) throw unreadable(name);

  const isStill = format.format_name.endsWith('_pipe') || (!audio && video.nb_frames === '1');
  if (video.width * video.height > limits.pixels || (isStill && bytes > limits.pictureBytes))
    throw new UserError(`${name} is over the limit of 250 megapixels and 256 MiB for a picture.`);
  const orientation = isStill && !isUpright ? orientationOf(readFileSync(file)) : 1;
  const rotation = video.side_data_list?.find((data) => data.rotation !== undefined)?.rotation ?? 0;
  const stretch = isStill ? 1 : (ratioOf(video.sample_aspect_ratio) ?? 1);
  const sides = [Math.round(video.width * stretch), video.height];
  const [width, height] = (isStill ? orientation >= 5 : Math.abs(rotation) % 180 === 90) ? sides.reverse() : sides;
  return {
    type: isStill ? 'picture' : 'clip',
    input,
    width,
    height,
    orientation,
    video,
    audio,
    ...(!isStill && { seconds }),
  };
}
