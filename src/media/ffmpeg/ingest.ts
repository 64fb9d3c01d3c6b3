import { statSync } from 'node:fs';
import type { Made, Workshop } from '../store.ts';
import { aac, h264, png, sampleRate, scaledForVideo, sizeOf, videoSize } from './codings.ts';
import { Damaged, damaged, type Inspected, inspect, ratioOf, type Stream } from './inspect.ts';
import { uprightFilters } from './orientation.ts';
import { ffmpeg, ProgramFailed } from './run.ts';

/** ffmpeg makes what it can of a file that was cut short, and ends well. Only its log tells. */
const signsOfDamage =
  /^.*(partial file|ended prematurely|truncated|overread|error while decoding|Invalid data found|corrupt decoded frame).*$/im;

function checkLog(log: string, name: string): void {
  const sign = signsOfDamage.exec(log)?.[1];
  if (sign) throw damaged(name, /partial|prematurely|truncated|overread/i.test(sign) ? 'it is cut short' : sign);
}

/**
 * Brings a file from outside into the one form that the other steps work on: an upright PNG, an MP4 with square pixels
 * and a steady rate, or a WAV. Where it was taken is left behind.
 */
export async function ingest(file: string, name: string, workshop: Workshop): Promise<Made> {
  const source = await inspect(file, name, workshop);
  return { picture, clip, audio }[source.type](source, name, workshop).catch((error) => {
    const isOurs =
      !(error instanceof ProgramFailed) || !error.reason || /no space|encoder|no such filter/i.test(error.reason);
    throw isOurs ? error : damaged(name, error.reason);
  });
}

async function picture(source: Inspected, name: string, workshop: Workshop): Promise<Made> {
  const alpha = /^(rgba|bgra|argb|abgr|ya|yuva|gbrap|pal8)/.test(source.video?.pix_fmt ?? '');
  // With its side data gone, no later reader turns it a second time.
  const filters = [
    'sidedata=delete',
    `format=${alpha ? 'rgba' : 'rgb24'}`,
    ...uprightFilters(source.orientation),
    'setsar=1',
  ];
  const args = ['-noautorotate', ...source.input, '-vf', filters.join(), ...png];
  const { log, frames } = await ffmpeg(args, 'in.png', workshop);
  checkLog(log, name);
  if (frames === 0) throw damaged(name, 'it cannot be decoded');
  return { name: 'in.png', type: 'picture', ...sizeOf(source), ...(alpha && { alpha }) };
}

/** An HDR clip that has lost its other tags is BT.2020, as nearly all are. Without them, zscale would refuse it. */
const toneMap = ({ color_primaries = 'bt2020', color_space = 'bt2020nc' }: Partial<Stream> = {}) => [
  `setparams=color_primaries=${color_primaries}:colorspace=${color_space}`,
  ...['zscale=t=linear:npl=203', 'format=gbrpf32le', 'zscale=p=bt709'],
  ...['tonemap=mobius:param=0.5:peak=5:desat=0', 'zscale=t=bt709', 'format=gbrp'],
];
const usualRates = [24_000 / 1001, 24, 25, 30_000 / 1001, 30, 50, 60_000 / 1001, 60, 120];

/** A phone's rate wanders about the one that it was set to. A screen recording's average says little: it has gaps. */
function steadyRate(average: number, highest: number): number {
  const [nearest = 30] = usualRates.toSorted((one, other) => Math.abs(one - average) - Math.abs(other - average));
  if (Math.abs(nearest / average - 1) < 0.03) return nearest;
  return Math.min(240, Math.max(average, highest <= 60 ? highest : 30));
}

async function clip(source: Inspected, name: string, workshop: Workshop): Promise<Made> {
  const { video, audio: sound, input, seconds } = source;
  const size = videoSize(sizeOf(source));
  const average = ratioOf(video?.avg_frame_rate) ?? ratioOf(video?.r_frame_rate) ?? 30;
  const isHdr = /smpte2084|arib-std-b67/.test(video?.color_transfer ?? '');
  // A clip that does not say is taken as players take it.
  const named = video?.color_space ?? (size.width >= 1280 || size.height > 576 ? 'bt709' : 'bt601');
  const isRgb = isHdr || !/^(yuv|nv|p0)/.test(video?.pix_fmt ?? '');
  const matrix = isRgb ? undefined : named === 'bt709' ? 'bt709' : 'bt601';
  const fits =
    `${video?.codec_name} ${video?.pix_fmt} ${video?.r_frame_rate}` === `h264 yuv420p ${video?.avg_frame_rate}` &&
    video?.width === size.width &&
    video.height === size.height &&
    !video.side_data_list?.some(({ rotation }) => rotation) &&
    !isHdr;
  const fps = fits ? average : steadyRate(average, ratioOf(video?.r_frame_rate) ?? average);
  const filters = [`fps=${fps}`, ...(isHdr ? toneMap(video) : []), ...scaledForVideo({ matrix }, size)];
  const args = [
    ...[...input, '-map', `0:${video?.index}`],
    ...(fits ? ['-c:v', 'copy', '-movflags', '+faststart'] : ['-vf', filters.join(), ...h264]),
    ...(sound ? ['-map', `0:${sound.index}`, ...(sound.codec_name === 'aac' ? ['-c:a', 'copy'] : aac)] : []),
  ];
  const { log, frames } = await ffmpeg(args, 'in.mp4', workshop, { seconds });
  checkLog(log, name);
  if (frames === 0) throw damaged(name, 'it cannot be decoded');
  // A clip that was trimmed without being coded again holds more frames than it shows.
  const shown = Math.min(frames / fps, (fits && Number(video?.duration)) || Infinity);
  const length = Math.max(shown, Number(sound?.duration) || 0);
  return {
    ...{ name: 'in.mp4', type: 'clip', ...size, fps, sound: sound !== undefined },
    // Sound runs on by a packet or so, which is not worth a frame.
    seconds: length - shown > 0.1 ? length : shown,
    matrix: fits ? matrix : 'bt709',
  };
}

const wavHeaderBytes = 44;

/** The length is counted from the samples, since an MP3's header may only guess at it. */
export async function audio(
  { input, seconds: expected }: Pick<Inspected, 'input' | 'seconds'>,
  name: string,
  workshop: Workshop,
): Promise<Made> {
  const filters = `aformat=sample_rates=${sampleRate}:channel_layouts=stereo,ebur128=framelog=verbose`;
  const args = [...input, '-map', '0:a:0', '-af', filters, '-c:a', 'pcm_s16le'];
  const { log, path } = await ffmpeg(args, 'in.wav', workshop, { seconds: expected, level: 'info' });
  const seconds = (statSync(path).size - wavHeaderBytes) / (sampleRate * 4);
  if (!(seconds > 0.01)) throw new Damaged(`${name} holds no sound.`);
  // The odd bad packet is usual in a sound file, so only a loss of length counts.
  if (seconds < (expected ?? 0) - 0.25 && !/Estimating duration from bitrate/.test(log))
    throw damaged(name, 'it is cut short');
  const loudness = Number([...log.matchAll(/I:\s+(-?[\d.]+) LUFS/g)].at(-1)?.[1]);
  return { name: 'in.wav', type: 'audio', seconds, ...(loudness > -70 && { loudness }) };
}
