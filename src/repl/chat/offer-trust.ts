import { describeFolder, reviewFolder } from '../../app/folder-review.ts';
import type { Chat } from './chat.ts';

/** Offers to trust a folder that has things of its own. An answer is remembered until its servers change. */
export async function offerTrust({ app, stage, status }: Chat): Promise<void> {
  const { trust, workspace } = app;
  const review = reviewFolder(app);
  const { digest } = review.servers;
  if (review.untrusted.length === 0 || trust.declined(workspace, digest)) return;
  const loads = describeFolder(app, review);
  if (loads.length === 0) return;
  const opening = review.changed
    ? "This folder's .mcp.json has changed since you trusted it."
    : 'This folder has things of its own for Weft.';
  const warning = digest ? ['An MCP server runs as you, outside the sandbox.'] : [];
  stage.say([opening, ...loads, ...warning].join('\n'));
  const trusted = await stage.offer({
    title: 'Trust this folder?',
    options: [
      { label: 'No, go on without them', summary: '/trust changes that', value: false },
      { label: 'Yes, use them', value: true },
    ],
  });
  if (trusted === undefined) return;
  await (trusted ? trust.grant : trust.decline)(workspace, digest);
  app.gateway.directory.forget();
  await status.refresh();
  stage.say(trusted ? 'This folder is now trusted.' : 'They are left out.');
}
