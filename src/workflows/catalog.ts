import { existsSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { shownPath } from '../repo/paths.ts';
import { listFolder, readText } from '../store/files.ts';
import { suggest } from '../text/nearest.ts';
import { messageOf, UserError } from '../text/user-error.ts';
import { limits } from './file-schema.ts';
import { missingInputs, unknownInput } from './inputs.ts';
import { InvalidWorkflow, parseWorkflow } from './validate.ts';
import type { Vocabulary, Workflow } from './workflow.ts';

export type Origin = 'user' | 'project' | 'builtin';
export type Shelf = { origin: Origin; folder: string; usable: boolean };
export type CatalogEntry = { name: string; origin: Origin; file: string };
export type Listing = CatalogEntry & Pick<Workflow, 'title' | 'description' | 'flow' | 'when'> & { problem?: string };

/** A workflow with every workflow that it runs, directly or not: all that a run needs to freeze. */
export type Definition = {
  workflow: Workflow;
  includes: Record<string, Workflow>;
  /** The name or the absolute path by which to find its current version. */
  source: string;
};

export type Catalog = {
  /** What its files are validated against. */
  vocabulary: Vocabulary;
  entries(): CatalogEntry[];
  /** Entries with their descriptions, or with what is wrong with them. */
  list(): Listing[];
  describe(entry: CatalogEntry): Listing;
  /** Every file of that name on a usable shelf: the one in use, then those that it hides. */
  copies(name: string): CatalogEntry[];
  /** Whether this is meant as a workflow: it is a path, or a name on any shelf, trusted or not. */
  knows(nameOrFile: string): boolean;
  locate(nameOrFile: string): string;
  load(nameOrFile: string): Definition;
  /** As `load`, for text that is not yet in its file. */
  check(text: string, file: string): Definition;
};

const extension = /\.(ya?ml|json)$/i;

export const isPath = (text: string): boolean => extension.test(text) || text.includes('/');

/** A name is looked for on each shelf in turn. */
export function openCatalog(shelves: () => Shelf[], workspace: string, vocabulary: Vocabulary): Catalog {
  const entriesOn = ({ origin, folder }: Shelf): CatalogEntry[] =>
    listFolder(folder)
      .filter((name) => extension.test(name))
      .map((name) => ({ name: name.replace(extension, ''), origin, file: `${folder}${sep}${name}` }));

  const usable = () =>
    shelves()
      .filter((shelf) => shelf.usable)
      .flatMap(entriesOn);
  const copies = (name: string) => usable().filter((entry) => entry.name === name);

  function entries(): CatalogEntry[] {
    return [
      ...new Map(
        usable()
          .toReversed()
          .map((entry) => [entry.name, entry]),
      ).values(),
    ].sort((one, other) => (one.name < other.name ? -1 : 1));
  }

  const knows = (text: string) =>
    isPath(text) ||
    shelves()
      .flatMap(entriesOn)
      .some(({ name }) => name === text);

  function locate(nameOrFile: string): string {
    if (isPath(nameOrFile)) {
      const file = resolve(workspace, nameOrFile);
      if (!existsSync(file)) throw new UserError(`${nameOrFile}: there is no such file.`);
      return file;
    }
    const known = entries();
    const entry = known.find(({ name }) => name === nameOrFile);
    if (entry) return entry.file;
    if (knows(nameOrFile)) {
      throw new UserError(
        `"${nameOrFile}" is one of this folder's own workflows, and the folder is not trusted. Read it, then run: weft trust`,
      );
    }
    throw new UserError(
      `There is no workflow "${nameOrFile}".${suggest(
        nameOrFile,
        known.map(({ name }) => name),
      )}`,
    );
  }

  function read(
    file: string,
    includes: Map<string, Workflow>,
    trail: string[],
    text = readText(file, limits.bytes),
  ): Workflow {
    const { workflow, refuse } = parseWorkflow(text, shownPath(workspace, file), vocabulary);
    for (const [index, step] of workflow.steps.entries()) {
      const wanted = vocabulary.kinds.get(step.kind)?.includes?.(step.fields);
      if (!wanted) continue;
      const fault = (reason: string) =>
        refuse([{ path: ['steps', index, step.kind], reason: `step "${step.id}": ${reason}` }]);
      let included = includes.get(wanted.name);
      if (!included) {
        let next: string;
        try {
          next = locate(wanted.name);
        } catch (error) {
          throw fault(messageOf(error));
        }
        if (next === file || trail.includes(next))
          throw fault(`workflows run each other in a cycle: ${wanted.name} leads back to ${workflow.name}`);
        included = read(next, includes, [...trail, file]);
        includes.set(wanted.name, included);
      }
      const unknown = unknownInput(included, wanted.inputs);
      const [missing] = missingInputs(included, wanted.inputs);
      if (unknown)
        throw fault(`${wanted.name} has no input "${unknown}".${suggest(unknown, Object.keys(included.inputs))}`);
      if (missing) throw fault(`${wanted.name} needs the input "${missing}" under "with"`);
    }
    return workflow;
  }

  function check(text: string, file: string): Definition {
    const includes = new Map<string, Workflow>();
    const workflow = read(file, includes, [], text);
    return { workflow, includes: Object.fromEntries(includes), source: file };
  }

  function load(nameOrFile: string): Definition {
    const file = locate(nameOrFile);
    return { ...check(readText(file, limits.bytes), file), source: isPath(nameOrFile) ? file : nameOrFile };
  }

  function describe(entry: CatalogEntry): Listing {
    try {
      const { title, description, flow, when } = load(entry.file).workflow;
      return { ...entry, title, description, flow, when };
    } catch (error) {
      return {
        ...entry,
        flow: (error instanceof InvalidWorkflow && error.isFlow) || undefined,
        problem: messageOf(error),
      };
    }
  }

  const list = () => entries().map(describe);

  return { vocabulary, entries, list, describe, copies, knows, locate, load, check };
}
