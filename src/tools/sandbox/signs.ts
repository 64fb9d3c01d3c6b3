import type { Layout } from './layout.ts';

/** How programs report that an address cannot be reached, and that a file cannot be used. Node's recursive mkdir says ENOENT. */
export const networkSign =
  /\b(ECONNREFUSED|ENETUNREACH|EAI_AGAIN|ENOTFOUND)\b|connection ?refused|network is unreachable|(couldn't|could not|failed to) (resolve|connect)|name resolution|name or service not known|no such host|fetch failed|dns error|unknown ?host|could not (transfer artifact|GET ')|unable to load the service index|import 'https:\S+' failed/i;
export const fileSign =
  /\b(EROFS|EACCES|EPERM)\b|ENOENT.*mkdir|no usable temporary directory|read-?only ?file ?system|permission denied|operation not permitted|resource busy/i;

/** Where the output of a command that failed in the sandbox points to the sandbox: why, and any way out. */
export function blameSandbox(
  output: string,
  layout: Layout | undefined,
): { cause: string; wayOut?: string } | undefined {
  if (!layout) return undefined;
  const likely = 'The sandbox is the likely cause';
  if (!layout.network && networkSign.test(output))
    return { cause: `${likely}: it has no network`, wayOut: 'To ask for it, set access to "network"' };
  if (!fileSign.test(output)) return undefined;
  if (layout.readOnly)
    return { cause: `${likely}: it hides secret files, and in read-only nothing but $TMPDIR can be written` };
  return {
    cause: `${likely}: it hides secret files, and writes only to this folder (not .git) and $TMPDIR`,
    wayOut: 'To ask to leave it, set access to "outside"',
  };
}

/** The same as sentences, for whoever can take the way out. */
export function sandboxAdvice(output: string, layout: Layout | undefined): string | undefined {
  const blame = blameSandbox(output, layout);
  return blame && `${[blame.cause, blame.wayOut].filter(Boolean).join('. ')}.`;
}
