import { dirname, join } from 'node:path/posix';
import { isProductCode } from '../../repo/index/file-roles.ts';
import type { Importers } from '../../repo/index/importers.ts';
import type { Definition, IndexedFile, RepoIndex } from '../../repo/index/repo-index.ts';

/** What frameworks and hosts look for in a file that has no default export. */
const hook =
  /^(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|ALL|handler?|middleware|proxy|load|loader|actions?|onRequest\w*|generate(Metadata|StaticParams|Viewport)|get(ServerSide|Static)(Props|Paths))$/;
const routeFile = /(^|\/)(app\/(.*\/)?(page|layout|route)|\+[^/]+|gatsby-\w+|instrumentation)\.\w+$/;

/** Tells whether a script may be loaded by its path, so that its loader, which no import shows, may use an export. */
export function loadedFiles(
  { files }: RepoIndex,
  importers: Importers,
): (file: IndexedFile, exported: Definition) => boolean {
  const builtPaths = [...files.values()].flatMap(({ path, imports }) =>
    imports.flatMap(({ source }) => (/^\..*\*$/.test(source) ? join(dirname(path), source).slice(0, -1) : [])),
  );
  return ({ path, definitions, defaultExport }, { kind }) => {
    if (routeFile.test(path) || builtPaths.some((start) => path.startsWith(start))) return true;
    const imports = importers.get(path)?.flatMap(({ from, as }) => (isProductCode(from) ? as : [])) ?? [];
    const isType = (name: string) => definitions.findLast((each) => each.name === name)?.kind === 'type';
    // To take a type does not load the file, so its code is there for something else.
    const loads = imports.filter(({ names, typeOnly }) => !typeOnly && !(names.length > 0 && names.every(isType)));
    if ((kind === 'type' ? imports : loads).length === 0) return true;
    const taken = new Set(loads.flatMap(({ names }) => names));
    if (defaultExport && !['default', '*', defaultExport].some((name) => taken.has(name))) return true;
    return definitions.some(({ name, exported, parent }) => exported && !parent && hook.test(name) && !taken.has(name));
  };
}
