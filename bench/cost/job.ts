/** What a workflow's author may turn on. */
export type Choices = { exact?: boolean; similar?: boolean; batch?: boolean };

/** One command, given so many minutes after the one before, once these files have been written. */
export type Move = { args: string[]; afterMinutes?: number; files?: Record<string, unknown> };

export type Request = { prompt: string; tools: string[]; messages: { role: string; text: string }[] };
export type Reply = { text?: string; thinking?: string; calls?: { name: string; args: object }[] };

/** What a user does, and what the model said. The replies are the same whichever model is asked. */
export type Job = { name: string; moves(choices: Choices): Move[]; reply(request: Request): Reply };

export const read = (path: string, from?: number, lines?: number) => ({ name: 'read', args: { path, from, lines } });
export const search = (pattern: string, path?: string) => ({ name: 'search', args: { pattern, path } });
export const shell = (command: string) => ({ name: 'shell', args: { command } });
export const edit = (path: string, old: string, replacement: string) => ({
  name: 'edit',
  args: { path, old, new: replacement },
});

/** The next of one conversation's replies. */
export const turnOf = (replies: Reply[], { messages }: Request): Reply =>
  replies[messages.filter(({ role }) => role === 'assistant').length];
