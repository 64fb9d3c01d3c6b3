import { expect, test } from 'vitest';
import { createDraftPrompt } from '../../src/repl/panels/draft-prompt.ts';
import { createWaitPrompt } from '../../src/repl/panels/wait-prompt.ts';

const grant = { rule: 'edit', label: 'edits' };
const requests = {
  draft: { kind: 'approval', reason: 'Send', draft: { text: 'Subject: S\n\nText', turn: 0 } },
  approval: { kind: 'approval', reason: 'Edit', grant, auto: { label: 'edits', covers: true } },
  doubt: { kind: 'uncertain', reason: 'Again?' },
  budget: { kind: 'budget', reason: 'More?', cap: 'job', suggestedUsd: 10 },
};
const named = { '⏎': 'enter', '⎋': 'escape', '⌫': 'backspace', '↓': 'down' };

/** What comes of these keys, where `…` is a pause and `[…]` is text that arrives in one read. */
function press(kind, keys) {
  const [request, answers] = [requests[kind], []];
  const [settle, stop] = [(answer) => answers.push(answer), () => answers.push('stop')];
  const panel = request.draft
    ? createDraftPrompt(request, Object(), settle, stop, false)
    : createWaitPrompt(Object({ request }), 'run', 'tab', settle, stop);
  for (const [key, read] of keys.matchAll(/\[(.*?)\]|./g)) {
    if (key === '…') panel.paused();
    else panel.handle(named[key] ? { type: 'key', name: named[key] } : { type: 'text', text: read ?? key });
  }
  return answers;
}

const [yes, no] = [{ type: 'approve' }, { type: 'reject' }];
const said = (text) => ({ type: 'answer', text });

test.each([
  ['draft', 'you forgot⏎', [said('you forgot')]],
  ['draft', 'y…ou…⏎', [said('you')]],
  ['draft', '[you forgot]⏎', [said('you forgot')]],
  ['draft', 'n…o, Monday⏎', [said('no, Monday')]],
  ['draft', '1…0 am⏎', [said('10 am')]],
  ['draft', 'end sooner⏎', [said('end sooner')]],
  ['draft', 'r…shorter⏎', [said('shorter')]],
  ['draft', 'e…!⏎', [{ ...said('Subject: S\n\nText!'), edited: true }]],
  ['draft', 'y⏎', [yes]],
  ['draft', 'Yes⏎', [yes]],
  ['draft', 'send⏎', [yes]],
  ['draft', '⏎', [yes]],
  ['draft', 'n⏎', [no]],
  ['draft', '↓↓↓⏎', [no]],
  ['draft', 'you⎋', []],
  ['draft', 'you⎋⎋', ['stop']],
  ['approval', 'y…', [yes]],
  ['approval', 'y⏎…', [yes]],
  ['approval', 'a…', [{ ...yes, always: true }]],
  ['approval', 'actually no…⏎', [{ ...no, feedback: 'actually no' }]],
  ['approval', 'run the tests…', []],
  ['approval', 'a …', []],
  ['approval', 'yo⌫…', []],
  ['approval', 'n…shorter⏎', [{ ...no, feedback: 'shorter' }]],
  ['doubt', 'y…ou sent it⏎', []],
  ['doubt', 'y⏎', [yes]],
  ['doubt', '⏎', [no]],
  ['budget', '15⏎', [said('15')]],
  ['budget', '1…', [yes]],
])('at a %s, the keys %s give %j', (kind, keys, answers) => {
  expect(press(kind, keys)).toEqual(answers);
});
