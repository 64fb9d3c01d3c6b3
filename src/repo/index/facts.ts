import { extname } from 'node:path';

export type LanguageName = 'TypeScript' | 'JavaScript' | 'Python' | 'Rust' | 'Go' | 'C' | 'C++' | 'Java' | 'Lua';

/** A `declaration` announces what is defined elsewhere, as a C prototype does. */
export type Kind = 'function' | 'method' | 'class' | 'type' | 'value' | 'module' | 'macro' | 'declaration';

export type Definition = {
  name: string;
  kind: Kind;
  /** On one line, without a function's body or a variable's value. */
  signature: string;
  /** Counted from 1, both ends included. Decorators and attributes are part of the range. */
  line: number;
  endLine: number;
  /** Code in another file or package may use it. */
  exported: boolean;
  /** The class, type or table that it belongs to. */
  parent?: string;
  /** It can be used without being named: it is decorated, annotated, a constructor, an object's member, or of a trait. */
  implicit?: true;
  /** It is a value, and working it out runs other code or changes something. */
  computed?: true;
  /** It is test code in a file that may hold other code, as in Rust. */
  test?: true;
};

export type Import = {
  /** As it is written: `./parse.js`, `os.path`, `crate::parse`. A `*` ends one that is finished at run time. */
  source: string;
  /** As the imported module calls them. `*` stands for all, or for the module as one object. */
  names: string[];
  line: number;
  /** The importer's own name for it, where all that it takes goes by one name. */
  alias?: string;
  /** It takes only types, and so does not load the file. */
  typeOnly?: true;
  /** The names are passed on to whoever imports this file. */
  reexport?: true;
  /** The project's file that it leads to. For a Go package, one of its files. */
  file?: string;
};

/** What follows from a file's content alone. */
export type Facts = {
  lines: number;
  definitions: Definition[];
  imports: Import[];
  /** Each name that the code uses, once, joined by spaces: a list would take far longer to load. */
  references: string;
  /** It starts a program: it has a `main`, or the like. */
  main?: true;
  /** The name of its default export, or `default` where that has none. */
  defaultExport?: string;
  /** Its heading says that a program wrote it. */
  generated?: true;
  /** The grammar could not read all of it, so definitions may be missing. */
  flawed?: true;
};

export type IndexedFile = Facts & { path: string; language: LanguageName };

export const referencesOf = (file: Facts): string[] => (file.references ? file.references.split(' ') : []);

const byGrammar = {
  typescript: ['TypeScript', '.ts .mts .cts'],
  tsx: ['TypeScript', '.tsx'],
  javascript: ['JavaScript', '.js .mjs .cjs .jsx'],
  python: ['Python', '.py .pyi'],
  rust: ['Rust', '.rs'],
  go: ['Go', '.go'],
  c: ['C', '.c .h'],
  cpp: ['C++', '.cc .cpp .cxx .c++ .hh .hpp .hxx .ipp'],
  java: ['Java', '.java'],
  lua: ['Lua', '.lua'],
} as const;

export type SourceGrammar = keyof typeof byGrammar;

export const languageList = 'TypeScript, JavaScript, Python, Rust, Go, C, C++, Java or Lua';

const byExtension = new Map(
  Object.entries(byGrammar).flatMap(([grammar, [language, extensions]]) =>
    extensions.split(' ').map((each) => [each, { grammar: grammar as SourceGrammar, language }] as const),
  ),
);

export const syntaxOf = (path: string): { grammar: SourceGrammar; language: LanguageName } | undefined =>
  byExtension.get(extname(path).toLowerCase());
