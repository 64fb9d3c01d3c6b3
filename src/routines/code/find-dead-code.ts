import { dirname } from 'node:path/posix';
import type { StepContext, StepResult } from '../../engine/step-kind.ts';
import { languageList } from '../../repo/index/facts.ts';
import { isProductCode } from '../../repo/index/file-roles.ts';
import { liesIn } from '../../repo/index/focus.ts';
import { type Importers, importersOf } from '../../repo/index/importers.ts';
import { forEachPaced } from '../../repo/index/pace.ts';
import { type Definition, type IndexedFile, type RepoIndex, referencesOf } from '../../repo/index/repo-index.ts';
import type { Home } from '../../store/home.ts';
import { count, few } from '../../text/amounts.ts';
import { code, paragraphs, place, section } from '../../text/markdown.ts';
import { refusal, UserError } from '../../text/user-error.ts';
import type { Candidate } from './code-routines.ts';
import { hiddenUses, type Suspect } from './hidden-uses.ts';
import { namedPlaces } from './named-places.ts';
import { leftOut, projectIndex, repositoryIndex } from './project-index.ts';
import { isScript, publicSurface } from './public-surface.ts';

/** As many as one reader can confirm with care. */
const maxCandidates = 40;
const closedSource = 'source that your permissions keep closed may use a candidate';

export async function findDeadCode(about: string, context: StepContext, home: Home): Promise<StepResult> {
  const index = await projectIndex(context, home);
  if (index.files.size === 0) {
    const note = `There is no source here in ${languageList}`;
    return {
      status: 'done',
      note,
      caveat: note,
      output: paragraphs(`${note}.`, leftOut(index)),
      data: { candidates: [] },
    };
  }
  const { within, except } = namedPlaces(about, index.paths, context.actor);
  const files = [...index.files.values()].filter(
    (file) => isProductCode(file) && (within.length === 0 || liesIn(within, file.path)) && !liesIn(except, file.path),
  );
  const { unused, open, reasons } = await sortOut(files, index, context.actor.signal);
  const around = unused.length > 0 ? await usesAround(unused, context, home) : undefined;
  for (const each of around?.used ?? []) reasons.set(each, 'the rest of the repository may use it');
  const dead = unused.filter((each) => !reasons.has(each)).sort((one, other) => sizeOf(other) - sizeOf(one));

  const listed = (word: string, places: string[]) => (places.length > 0 ? ` ${word} ${few(places.map(code))}` : '');
  const searched = `${count(files.length, 'source file')}${listed('in', within)}${listed('outside', except)}`;
  const lines = count(
    dead.reduce((sum, each) => sum + sizeOf(each), 0),
    'line',
  );
  const output = paragraphs(
    dead.length > 0
      ? `Nothing in this project uses ${count(dead.length, 'definition')} (${lines}) among ${searched}. No file has been changed.`
      : `No dead code was found among ${searched}.`,
    section(
      'Candidates, largest first',
      dead.map((each) => `${label(each)}, ${count(sizeOf(each), 'line')}`),
      maxCandidates,
    ),
    section(
      'Kept: no code names them, but they may be in use',
      [...reasons].map(([each, reason]) => `${label(each)}: ${reason}`),
      8,
    ),
    section('Kept: unused here, but open to code elsewhere', open.map(label), 8),
    leftOut(index),
  );
  const candidates = dead.slice(0, maxCandidates).map(
    ({ file: { path }, definition: { name, line, endLine } }, at): Candidate => ({
      id: at + 1,
      name,
      path,
      line,
      endLine,
    }),
  );
  const caveat =
    (dead.length > 0 && (index.withheld > 0 ? closedSource : around?.caveat)) ||
    (dead.length > maxCandidates
      ? `${dead.length - maxCandidates} smaller candidates are left for another run`
      : undefined);
  return { status: 'done', output, note: count(dead.length, 'candidate'), data: { candidates }, caveat };
}

/** What no code names in these files: `unused`, `open` to code elsewhere, or kept for one of the `reasons`. */
async function sortOut(files: IndexedFile[], index: RepoIndex, signal: AbortSignal) {
  const importers = importersOf(index.files.values());
  const isPublic = publicSurface(index, importers);
  const unnamed = await unnamedIn(files, index, importers);
  const suspects = unnamed.filter(({ file, definition }) => !isPublic(file, definition));
  const open = unnamed.filter(
    ({ file, definition }) => ['function', 'class'].includes(definition.kind) && isPublic(file, definition),
  );
  // What is public is searched for too, or a function that only a Vue page calls would be listed as unused.
  const reasons = await hiddenUses([...suspects, ...open], index, importers, signal);
  const unexplained = (some: Suspect[]) => some.filter((each) => !reasons.has(each));
  return { unused: unexplained(suspects), open: unexplained(open), reasons };
}

/** Where the workspace is one folder of a repository, those that are not unused as seen from its top. */
async function usesAround(suspects: Suspect[], context: StepContext, home: Home) {
  const repository = await repositoryIndex(context, home).catch(refusal);
  if (repository instanceof UserError) return { caveat: 'the rest of the repository was not searched for uses' };
  if (!repository) return undefined;
  const { index, prefix } = repository;
  const fileOf = ({ file }: Suspect) => index.files.get(prefix + file.path);
  const files = [...new Set(suspects.flatMap((each) => fileOf(each) ?? []))];
  const unused = new Set((await sortOut(files, index, context.actor.signal)).unused.map(label));
  const used = suspects.filter((each) => {
    const file = fileOf(each);
    // A folder that the repository ignores is a project of its own.
    return file && !unused.has(label({ ...each, file }));
  });
  return { used, caveat: index.withheld > 0 ? closedSource : undefined };
}

const sizeOf = ({ definition }: Suspect) => definition.endLine - definition.line + 1;
const label = ({ file, definition: { name, line, kind } }: Suspect) =>
  `${place(file.path, line)} ${kind} ${code(name)}`;

/** Goes by names alone, so a namesake in use hides a dead definition. It never works the other way round. */
async function unnamedIn(files: IndexedFile[], index: RepoIndex, importers: Importers): Promise<Suspect[]> {
  const users = new Map<string, string[]>();
  for (const file of files) for (const { name } of file.definitions) users.set(name, []);
  await forEachPaced(index.files.values(), (file) => {
    for (const name of referencesOf(file)) users.get(name)?.push(file.path);
  });
  const unnamed: Suspect[] = [];
  await forEachPaced(files, (file) => {
    for (const definition of file.definitions) {
      const sees = scopeOf(file, definition, index, importers);
      if (couldBeDead(file, definition) && !users.get(definition.name)?.some(sees))
        unnamed.push({ file, definition, sees });
    }
  });
  return unnamed;
}

function couldBeDead({ path, language }: IndexedFile, { name, kind, implicit, test }: Definition): boolean {
  if (implicit || test || /^(main|_+)$/.test(name) || !/^#?[\p{L}_$][\p{L}\p{N}_$]*$/u.test(name)) return false;
  // In Rust an underscore says that it is unused on purpose. A C macro may be meant for a system header.
  if (language === 'Rust' ? name.startsWith('_') : kind === 'macro') return false;
  return kind !== 'declaration' && kind !== 'module' && !/\.(d\.[cm]?ts|pyi)$/.test(path);
}

function scopeOf(
  file: IndexedFile,
  { exported, kind }: Definition,
  index: RepoIndex,
  importers: Importers,
): Suspect['sees'] {
  const { path, language } = file;
  const everywhere = () => true;
  if (exported) return everywhere;
  if (language === 'Go') return (other) => dirname(other) === dirname(path) || !index.files.has(other);
  // The top of a script that is no module is shared with the page. A C file may be included in another.
  const isModule =
    isScript(file) &&
    kind !== 'method' &&
    (file.imports.length > 0 || file.definitions.some((each) => each.exported && !each.parent));
  const isClosed =
    isModule ||
    language === 'Lua' ||
    (language.startsWith('C') && !importers.has(path) && !file.flawed && !file.imports.some((each) => each.file));
  if (isClosed) return (other) => other === path;
  return everywhere;
}
