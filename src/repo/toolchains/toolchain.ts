import type { Environment } from '../../store/home.ts';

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
};

export type Project = {
  has(name: string): boolean;
  /** Empty where there is no such file. */
  text(name: string): string;
  folder: string;
  env: Environment;
};

export type Toolchain = (project: Project) => Partial<Record<CheckKind, Omit<CheckCommand, 'cwd'>>>;
