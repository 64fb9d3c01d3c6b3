import { basename, sep } from 'node:path';
import { contains, shownPath } from '../repo/paths.ts';
import type { PermissionMode } from '../store/settings.ts';
import type { Access } from './tool.ts';
import type { Grant } from './wait.ts';

export type Policy = {
  mode: PermissionMode;
  workspace: string;
  /** Weft's own settings and data. */
  guarded: string[];
  /** What the user has already allowed for good. */
  grants: ReadonlySet<string>;
  /** The paths that the step has claimed, where it named them. */
  claims?: string[];
};

export type Decision =
  { verdict: 'allow' } | { verdict: 'ask'; why?: string; grant?: Grant } | { verdict: 'deny'; why: string };

const allow: Decision = { verdict: 'allow' };
const secretName =
  /^(\.env(\.(?!example$|sample$|template$).*)?|\.netrc|\.npmrc|\.pypirc|\.git-credentials|id_(rsa|dsa|ecdsa|ed25519)|.*\.(pem|key|p12|pfx))$/i;
const secretFolder = /^\.(ssh|aws|gnupg|kube|docker)$/i;

const isSecret = (path: string) =>
  secretName.test(basename(path)) || path.split(sep).some((part) => secretFolder.test(part));

/** The one place that decides whether anything may happen. */
export function decide(access: Access, policy: Policy): Decision {
  switch (access.effect) {
    case 'none':
      return allow;
    case 'read':
      return decideRead(access.path, policy);
    case 'write':
      return decideWrite(access.path, policy);
    case 'execute':
      return decideCommand(access.command, policy);
    case 'external':
      return access.readOnly ? allow : decideExternal(access.tool, policy);
  }
}

function decideRead(path: string, { mode, workspace, guarded }: Policy): Decision {
  if (mode === 'all') return allow;
  if (isSecret(path) || guarded.some((folder) => contains(folder, path) && !contains(folder, workspace)))
    return { verdict: 'ask', why: 'it may hold secrets' };
  return contains(workspace, path) ? allow : { verdict: 'ask', why: 'it is outside this folder' };
}

function decideWrite(path: string, { mode, workspace, guarded, grants, claims }: Policy): Decision {
  if (mode === 'read-only') return { verdict: 'deny', why: 'permissions are read-only' };
  if (claims && !claims.some((claim) => contains(claim, path))) {
    return {
      verdict: 'deny',
      why: `this step may write only to: ${claims.map((claim) => shownPath(workspace, claim)).join(', ') || 'nothing'}`,
    };
  }
  if (mode === 'all') return allow;
  if (!contains(workspace, path)) return { verdict: 'ask', why: 'it is outside this folder' };
  // The diff of an edit shows the lines around it.
  if (isSecret(path)) return { verdict: 'ask', why: 'it may hold secrets' };
  const parts = shownPath(workspace, path).toLowerCase().split(sep);
  if (parts.includes('.git')) return { verdict: 'ask', why: "it is one of git's own files" };
  if (parts.includes('.weft') || guarded.some((folder) => contains(folder, path) && !contains(folder, workspace))) {
    return { verdict: 'ask', why: "it is one of Weft's own files" };
  }
  return mode === 'auto' || grants.has('edits')
    ? allow
    : { verdict: 'ask', grant: { rule: 'edits', label: 'edits in this folder' } };
}

/** No sandbox holds another program, so `auto` asks too. */
function decideExternal(tool: string, { mode, grants }: Policy): Decision {
  if (mode === 'read-only') return { verdict: 'deny', why: 'permissions are read-only' };
  return mode === 'all' || grants.has(tool) ? allow : { verdict: 'ask', grant: { rule: tool, label: 'this tool' } };
}

function decideCommand(command: string, { mode, grants }: Policy): Decision {
  if (mode === 'read-only') return { verdict: 'deny', why: 'permissions are read-only' };
  const rule = `command ${command}`;
  return mode === 'all' || grants.has(rule) ? allow : { verdict: 'ask', grant: { rule, label: 'this command' } };
}
