import { hasFlag, isFlag } from './judge-reader.ts';

const writingGit =
  /^(add|am|branch|checkout|cherry-pick|commit|fetch|gc|init|merge|mv|pull|push|rebase|reset|restore|revert|rm|stash|switch|tag|worktree)$/;

/** Whether git, given these arguments, is known to change the repository's own files. */
export function changesRepository([subcommand = '', ...words]: string[]): boolean {
  const lists =
    /^(branch|tag)$/.test(subcommand) && hasFlag(words, '-l --list --contains --merged --points-at --sort --format');
  return writingGit.test(subcommand) && !lists;
}

/** The files that a well-known command changes, and those that it copies. The list is a help, not a limit. */
export function filesChangedBy(name: string, words: string[]): { writes: string[]; reads: string[] } {
  const operands = words.filter((word) => !isFlag(word));
  if (/^(rm|rmdir|mkdir|tee|unlink|shred|mv)$/.test(name)) return { writes: operands, reads: [] };
  if (/^(touch|truncate)$/.test(name) && !hasFlag(words, '-r --reference')) return { writes: operands, reads: [] };
  if (
    /^(chmod|chown|chgrp)$/.test(name) ||
    (name === 'sed' && hasFlag(words, '-i --in-place') && !hasFlag(words, '-e -f'))
  )
    return { writes: operands.filter(Boolean).slice(1), reads: [] };
  if (/^(cp|ln|install)$/.test(name) && operands.length > 1 && !hasFlag(words, '-t --target-directory'))
    return { writes: operands.slice(-1), reads: name === 'ln' ? [] : operands.slice(0, -1) };
  return { writes: [], reads: [] };
}
