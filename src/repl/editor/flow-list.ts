import { adviceFor } from '../../app/library/readiness.ts';
import { type FlowListing, readinessOf } from '../../commands/flow.ts';
import { inChat } from '../../text/hints.ts';
import { isCancel, keyOf, type Panel, stepOf, stepped } from '../panels/panel.ts';
import { type SheetNote, sheetLines } from './sheet.ts';

export type FlowChoice = { action: 'run' | 'fork' | 'edit' | 'new'; name: string };

/** The flows with their readiness, and below them the selected one's pipeline and when to use it. */
export function createFlowList(flows: FlowListing[], done: (choice?: FlowChoice) => void): Panel {
  let cursor = Math.max(
    0,
    flows.findIndex(({ ready }) => ready),
  );
  const rows = flows.map((flow) => ({
    label: flow.name,
    value: `${readinessOf(flow)}${flow.origin === 'builtin' ? '' : ` · ${flow.origin === 'user' ? 'yours' : "the project's"}`}`,
    faint: !flow.ready,
  }));
  return {
    view: () => ({
      title: '',
      heading: 'Flows',
      hints: [
        ...(flows[cursor]?.ready ? ['enter run'] : flows[cursor]?.problem ? [] : ['f fork onto your models']),
        'e edit',
        'n new',
        'esc close',
      ],
      body(look, height) {
        const { pipeline = [], problem, when, description, missing = [] } = flows[cursor] ?? {};
        const notes: SheetNote[] = [
          { text: problem ?? pipeline.join(' > ') },
          { text: when ? `Use it when: ${when}` : (description ?? ''), paint: look.theme.dim, most: 2 },
          ...adviceFor(missing)
            .map(inChat)
            .map((text) => ({
              text,
              mark: look.theme.glyphs.untested,
              paint: look.theme.warn,
              most: 2,
            })),
        ];
        return sheetLines(rows, cursor, notes, look, height);
      },
    }),
    handle(input) {
      const key = input.type === 'text' ? input.text : keyOf(input);
      const { name = '', ready, problem } = flows[cursor] ?? {};
      if (isCancel(key) || key === 'q') done();
      else if (stepOf(key)) cursor = stepped(cursor, stepOf(key), flows.length);
      else if (key === 'enter' && ready) done({ action: 'run', name });
      else if (key === 'f' && !ready && !problem) done({ action: 'fork', name });
      else if (key === 'e' || key === 'n') done({ action: key === 'e' ? 'edit' : 'new', name });
    },
  };
}
