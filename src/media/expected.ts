import { pictureSizes } from '../gateway/media/media-job.ts';
import { fileAt, shownPath } from '../repo/paths.ts';
import { sizeOf, videoSize } from './ffmpeg/codings.ts';
import { inspect } from './ffmpeg/inspect.ts';
import { typeByName } from './formats.ts';
import { roleOf } from './import.ts';
import { longestStillEdge } from './local/motion.ts';
import { layOut } from './local/timeline.ts';
import type { MediaFile } from './media-file.ts';
import { asSent, type MediaServices } from './order.ts';
import type { Pending } from './requirements.ts';
import { inWorkshop } from './store.ts';

/** What can be told of a file before it is made, for pricing the steps that take it. */
export type Expected = Omit<MediaFile, 'file' | 'bytes'>;

/** With `workspace`, a file that is to be imported is looked at, which also finds most damage before any payment. */
export async function expectedFrom(
  { step, settings, isLooked }: Pending,
  sources: Expected[],
  { engine }: MediaServices,
  workspace?: string,
): Promise<Expected> {
  const { file = '', factor = Number.NaN, seconds, text } = settings;
  const [first = { type: 'picture' }] = sources;
  switch (step.fields.media) {
    case 'import': {
      const role = roleOf(step.id, settings);
      if (!workspace || !isLooked) return { type: typeByName(file) ?? 'picture', role };
      const place = { env: engine.childEnv(), signal: AbortSignal.timeout(120_000) };
      const path = fileAt(file, workspace, place.env);
      const found = await inWorkshop(engine.home, place, (workshop) =>
        inspect(path, shownPath(workspace, path), workshop),
      );
      return { type: found.type, width: found.width, height: found.height, seconds: found.seconds, role };
    }
    case 'make':
      return { type: 'picture', ...pictureSizes[settings.shape ?? 'landscape'] };
    case 'edit':
      return asSent(first, 'edit');
    case 'upscale':
      return { ...first, width: (first.width ?? Number.NaN) * factor, height: (first.height ?? Number.NaN) * factor };
    case 'animate':
      return { type: 'clip', ...videoSize(sizeOf(first), longestStillEdge), seconds };
    case 'voiceover':
      // Slow speech is about ten characters a second.
      return { type: 'audio', role: 'voice', seconds: (text?.length ?? Number.NaN) / 10 };
    case 'music':
      return { type: 'audio', role: 'music', seconds };
    case 'assemble': {
      const { width, height, seconds: length } = layOut(sources, settings);
      return { type: 'clip', width, height, seconds: length };
    }
    default:
      return first;
  }
}
