const kinds = ['file', 'folder'] as const;

/** Journals hold requests in this form, and only it tells what was attached to them. So it is a stored format. */
const opening = (kind: string) => `<${kind} path="`;

export const attached = (kind: (typeof kinds)[number], name: string, content: string): string =>
  `${opening(kind)}${name}">\n${content}\n</${kind}>`;

export const hasAttached = (text: string): boolean => kinds.some((kind) => `\n${text}`.includes(`\n${opening(kind)}`));

/** Where a request's text goes over to the attachment of that name, or -1. */
export const attachedAt = (text: string, name: string): number =>
  Math.max(...kinds.map((kind) => text.indexOf(`\n\n${opening(kind)}${name}">\n`)));
