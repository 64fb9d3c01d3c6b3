import { expect, test } from 'vitest';
import { applyEvent } from '../../../src/engine/apply-event.ts';
import { initialState } from '../../../src/engine/run-state.ts';
import { faceOf } from '../../../src/repl/canvas/faces.ts';
import { createTheme } from '../../../src/repl/look/theme.ts';

test('a running box shows how far its step has got, and not a figure that is only in its note', () => {
  const run = initialState({ workflow: { steps: [{ id: 'a', needs: [] }] }, includes: {}, inputs: {}, options: {} });
  function badgeAfter(event) {
    applyEvent(run, { path: 'a', at: 0, ...event });
    return faceOf({ step: { label: 'A' }, state: run.steps.get('a') }, createTheme({}, false), 0).badge;
  }
  const events = [
    { type: 'step.started' },
    { type: 'step.noted', note: 'Nearly half', percent: 42 },
    { type: 'step.noted', note: 'The service is 90% full' },
  ];
  expect(events.map(badgeAfter)).toEqual(['busy', '42%', 'busy']);
});
