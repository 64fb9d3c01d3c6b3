import type { StepContext, StepResult } from '../../engine/step-kind.ts';
import { isCli } from '../../gateway/clis/known-clis.ts';
import { splitModelName } from '../../gateway/model-name.ts';
import { hasOwnSearch } from '../../gateway/search/own-search.ts';
import { headline } from '../../text/clip.ts';
import { UserError } from '../../text/user-error.ts';
import { callTool } from '../../tools/call-tool.ts';
import { pagesAt } from '../../tools/web/trail.ts';
import type { RoutineServices } from '../routines.ts';
import { type Citation, findCitations } from './find-citations.ts';
import { judgeCitations } from './judge-citations.ts';

const maxLength = 200_000;
const maxFetches = 40;

/** A text with a failed citation, or with none at all, is still given, and makes the run `partial`. */
export async function checkCitations(
  text: string,
  context: StepContext,
  services: RoutineServices,
): Promise<StepResult> {
  if (text.length > maxLength)
    throw new UserError(`The text has ${text.length} characters, and citations are checked in up to ${maxLength}.`);
  const citations = findCitations(text);
  const unreadable = await fetchUnseen(citations, context, services);
  const {
    text: output,
    sources,
    unsupported,
    summary,
    holds,
  } = judgeCitations(text, citations, context.run.trail, unreadable);
  return {
    status: 'done',
    output,
    data: { sources, unsupported },
    note: summary,
    caveat: holds ? undefined : summary,
  };
}

/**
 * Fetches what an agent CLI cites, since Weft has not seen the pages that it read. Weft's own agents get no such
 * favour: a page that they did not fetch, they cite from memory. Gives why each page that failed did.
 */
async function fetchUnseen(
  citations: Citation[],
  { run, actor }: StepContext,
  { gateway, tools }: RoutineServices,
): Promise<Map<string, string>> {
  const unreadable = new Map<string, string>();
  const used = new Set([...run.steps.values()].flatMap(({ model }) => model ?? []));
  const clis = [...used].filter((name) => isCli(splitModelName(name)?.provider));
  const routes = await Promise.all(clis.map((name) => gateway.directory.route(name)));
  const tool = tools.get('web_fetch');
  if (!tool || !routes.some(({ model }) => hasOwnSearch(model))) return unreadable;
  const unseen = [...new Set(citations.flatMap(({ url }) => url ?? []))].filter(
    (url) => !pagesAt(run.trail, url).length,
  );
  await Promise.all(
    unseen.slice(0, maxFetches).map(async (url) => {
      const { failed, text } = await callTool(`fetch ${url}`, tool, { url }, actor);
      if (failed) unreadable.set(url, headline(text, 300));
    }),
  );
  return unreadable;
}
