import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { openFileCache } from '../store/file-cache.ts';
import { listFolder } from '../store/files.ts';
import { dataPath, type Environment, type Home, userHomeOf } from '../store/home.ts';
import type { Trust } from '../store/trust.ts';
import { suggest } from '../text/nearest.ts';
import { messageOf, UserError } from '../text/user-error.ts';
import { readSkill, type Setting, type SkillHead } from './skill-file.ts';

export type Place = { origin: 'project' | 'weft' | 'user'; file: string };
export type Skill = SkillHead & Place;
export type BrokenSkill = Place & { name: string; problem: string };
export type Skills = ReturnType<typeof openSkills>;

const sharedShelves = ['.agents/skills', '.claude/skills'];
export const skillFileIn = (shelf: string, name: string): string => join(shelf, name, 'SKILL.md');

/** What was learned from a run may tell of its project and its worlds, so it stays with them until the user moves it. */
export function belongsIn({ source, origin }: Pick<Skill, 'source' | 'origin'>, { folder, worlds }: Setting): boolean {
  const own = origin === 'weft' && source?.setting;
  return !own || (own.folder === folder && own.worlds.every((world) => worlds.includes(world)));
}

function headOf(file: string): SkillHead | { problem: string } {
  try {
    const { body: _, ...head } = readSkill(file);
    return head;
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

/** Nothing is read until a request is made or the list is asked for. */
export function openSkills(home: Home, env: Environment, trust: Trust, tell: (text: string) => void) {
  const ownShelf = join(home.config, 'skills');
  const isSound = (value: unknown) => typeof (Object(value).description ?? Object(value).problem) === 'string';
  const headsOf = openFileCache(dataPath(home, 'skill-index.json'), headOf, isSound);

  /** In the user's home folder these are the user's own, and need no trust. */
  const projectShelves = (folder: string) => (folder === userHomeOf(env) ? [] : sharedShelves);

  const shelvesFor = (folder: string): (readonly [Place['origin'], string])[] => [
    ...(trust.holds(folder) ? projectShelves(folder) : []).map((shelf) => ['project', join(folder, shelf)] as const),
    ['weft', ownShelf],
    ...sharedShelves.map((shelf) => ['user', join(userHomeOf(env), shelf)] as const),
  ];

  function foldersOn(shelf: string): string[] {
    try {
      return listFolder(shelf).filter((name) => existsSync(skillFileIn(shelf, name)));
    } catch (error) {
      tell(`The skills in ${shelf} are left out: ${messageOf(error)}`);
      return [];
    }
  }

  /** By name. Of two with one name, the project's is used, then Weft's, then the one in the user's home. */
  function all(folder: string): (Skill | BrokenSkill)[] {
    const places = shelvesFor(folder).flatMap(([origin, shelf]) =>
      foldersOn(shelf)
        .sort()
        .map((name) => ({ name, origin, file: skillFileIn(shelf, name) })),
    );
    const heads = headsOf(places.map(({ file }) => file));
    const found = places.map((place, index) => ({ ...place, ...heads[index] }) as Skill | BrokenSkill);
    const byName = new Map(found.reverse().map((skill) => [skill.name, skill]));
    return [...byName.values()].sort((one, other) => (one.name < other.name ? -1 : 1));
  }

  return {
    ownShelf,
    all,
    hasAny: (folder: string): boolean => shelvesFor(folder).some(([, shelf]) => foldersOn(shelf).length > 0),

    /** One that cannot be read is told to the user and left out. */
    usable: (setting: Setting): Skill[] =>
      all(setting.folder).filter((skill): skill is Skill => {
        if ('problem' in skill) tell(`${skill.problem} That skill is left out.`);
        return !('problem' in skill) && belongsIn(skill, setting);
      }),

    require(folder: string, name: string): Skill | BrokenSkill {
      const known = all(folder);
      const skill = known.find((each) => each.name === name.normalize('NFC'));
      if (skill) return skill;
      const names = known.map((each) => each.name);
      throw new UserError(`There is no skill "${name}".${suggest(name, names)}`);
    },

    /** A folder's own shelves that hold any, trusted or not. */
    shelvesIn: (folder: string): { shelf: string; names: string[] }[] =>
      projectShelves(folder)
        .map((shelf) => ({ shelf, names: foldersOn(join(folder, shelf)) }))
        .filter(({ names }) => names.length > 0),
  };
}

export const folderOf = ({ file }: Place): string => dirname(file);
