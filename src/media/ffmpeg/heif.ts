import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../../repo/programs.ts';
import { UserError } from '../../text/user-error.ts';
import type { Workshop } from '../store.ts';
import { NotInstalled, ProgramFailed, runProgram } from './run.ts';

export const isHeif = (start: string): boolean => /^.{4}ftyp(hei[cxms]|hev[cx]|m[is]f1|avif)/s.test(start);

/**
 * A phone's HEIC photo is a grid of tiles, of which some versions of ffmpeg would give one as if it were the whole.
 * This gives it as a PNG. `isUpright` says that its EXIF has been acted on already.
 */
export async function decodeHeif(file: string, name: string, workshop: Workshop) {
  const { env, folder } = workshop;
  const libheif = findProgram('heif-convert', env.PATH);
  const program = libheif ?? (process.platform === 'darwin' && findProgram('sips', env.PATH));
  if (!program)
    throw new NotInstalled(
      `${name} is a HEIC or AVIF photo, and reading one needs heif-convert. Install the package libheif-examples (Debian, Ubuntu), libheif-tools (Fedora, Alpine) or libheif, or save the photo as JPEG.`,
    );
  symlinkSync(file, join(folder, 'photo.heic'));
  const args = libheif ? ['photo.heic', 'photo.png'] : ['-s', 'format', 'png', 'photo.heic', '--out', 'photo.png'];
  await runProgram(program, args, workshop).catch((error) => {
    if (!(error instanceof ProgramFailed && error.reason)) throw error;
    throw new UserError(
      /plugin|unsupported codec/i.test(error.reason)
        ? `This heif-convert has no decoder for ${name}. Install the package libheif-plugin-libde265, or save the photo as JPEG.`
        : `${name} is damaged: ${error.reason.replace(/\.$/, '')}.`,
    );
  });
  // The pictures of a burst are numbered.
  const decoded = ['photo.png', 'photo-1.png'].map((each) => join(folder, each)).find(existsSync);
  if (!decoded) throw new UserError(`${name} is damaged: it holds no picture.`);
  return { file: decoded, isUpright: libheif !== undefined };
}
