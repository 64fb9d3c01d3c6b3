import type { StepContext, StepResult } from '../../engine/step-kind.ts';
import { hasOwnSearch } from '../../gateway/search/own-search.ts';
import { noSearch, searchAdvice } from '../../gateway/search/search-service.ts';
import { addressesIn, linksIn } from '../../text/addresses.ts';
import { count } from '../../text/amounts.ts';
import { toolContext } from '../../tools/call-tool.ts';
import type { RoutineServices } from '../routines.ts';

/** It comes first in a workflow, so that a run with no way to search says so before it has spent anything. */
export async function chooseSources(
  { run, scope, actor, caller }: StepContext,
  { gateway: { directory }, prompts }: RoutineServices,
): Promise<StepResult> {
  const { model } = await directory.route(run.options.model);
  const service = hasOwnSearch(model) ? model.provider : directory.searchService()?.name;
  if (service) return { status: 'done', output: prompts('sources-search'), note: `Searching through ${service}` };

  let links = addressesIn(Object.values(scope.inputs).join('\n'));
  for (let asked = 0; links.length === 0; asked++) {
    const opening = asked === 0 ? `${noSearch} Nothing has been spent.` : 'That holds no link.';
    const question = `${opening} Paste links to work from instead, or stop and connect a service. ${searchAdvice}`;
    links = linksIn(await toolContext(`links ${asked}`, actor).ask(question));
  }
  const note = `No web search: working from ${count(links.length, 'link')}`;
  caller.warn(note);
  return { status: 'done', output: prompts('sources-links', { links: links.join('\n') }), note };
}
