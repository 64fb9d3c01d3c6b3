import { shellWord } from '../../text/shell-quoted.ts';
import type { Project } from './project.ts';

export const checkKinds = ['build', 'test', 'lint'] as const;
export type CheckKind = (typeof checkKinds)[number];

export type CheckCommand = {
  command: string;
  /** Relative to the workspace. */
  cwd: string;
  /** What the command stood for in package.json, so that an edit there cannot change the check. */
  script?: string;
  /** The text of the other scripts that it calls. */
  calls?: Record<string, string>;
  /** A build folder that the command makes, and that the project may not ignore. */
  makes?: string;
  /** The runner counts whatever tests it runs, so its silence means that there were none. */
  counts?: boolean;
};

export type Found = Partial<Record<CheckKind, Omit<CheckCommand, 'cwd'>>> & {
  /** Whether these commands also check a project of the same toolchain further down. They do unless this says not. */
  covers?(inner: Project): boolean;
  /** Its test command is the project's own way in to everything below, in whatever language. */
  wraps?: boolean;
  /** Its test command is one that every such project has, and no test was seen. */
  withoutTests?: boolean;
  /** It is scripts or tests that make no package, so compiled code beside it is not its extension. */
  loose?: boolean;
  /** It is a package of a workspace, so it is built and linted though it has no tests. */
  member?: { name: unknown; uses: string[] };
};

/** Gives nothing for a folder that is not its kind of project. `others` is what earlier toolchains found there. */
export type Toolchain = (project: Project, others: Found[]) => Found | undefined;

/** A name from the project, as one word of a command. */
export const word = (name: string): string => shellWord(name.replace(/^-/, './-'));
