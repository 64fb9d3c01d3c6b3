import { basename } from 'node:path';
import { fileAt, shownPath } from '../repo/paths.ts';
import { startsAtHome } from '../store/home.ts';
import { type Actor, act } from '../tools/act.ts';
import { ingest } from './ffmpeg/ingest.ts';
import type { MediaFile } from './media-file.ts';
import type { Settings } from './settings.ts';
import type { Made, Workshop } from './store.ts';

/** Where it is not marked, the step's id or the file's name may say what audio is. */
export function roleOf(id: string, { as, file = '' }: Settings): MediaFile['role'] {
  const byName = (name: string) =>
    /voice|speech|narrat/i.test(name) ? 'voice' : /music|song|tune|soundtrack/i.test(name) ? 'music' : undefined;
  return as ?? byName(id) ?? byName(basename(file));
}

export async function importFile(id: string, settings: Settings, actor: Actor, workshop: Workshop): Promise<Made> {
  const { workspace, env, snapshots } = actor;
  const path = fileAt(settings.file ?? '', workspace, env);
  const name = shownPath(workspace, path);
  const perform = () => {
    // The name is looked at again, and not its target, since a link may come to lead elsewhere.
    const watched = startsAtHome(settings.file ?? '') ? name : (settings.file ?? name);
    actor.touched({ observed: { of: 'file', path: watched, fingerprint: snapshots.fingerprint(path) } });
    return ingest(path, name, workshop);
  };
  const made = await act('import', { access: { effect: 'read', path }, title: `Import ${name}`, perform }, actor);
  return made.type === 'audio' ? { ...made, role: roleOf(id, settings) } : made;
}
