import { count } from '../../text/amounts.ts';
import { faultInChat } from '../../text/hints.ts';
import type { KeyPath } from '../../text/schema-issues.ts';
import type { Theme } from '../look/theme.ts';
import { isCancel, type Panel, stepOf } from '../panels/panel.ts';
import { createPicker } from '../panels/picker.ts';
import { createChoicePanel, createTextPanel, type TextRequest } from './asking.ts';
import type { Fault } from './draft-text.ts';
import { readTyped, typedForm, valueOfField } from './field.ts';
import { createInnerPanel } from './inner-panel.ts';
import type { EditorModel } from './model.ts';
import { modes } from './outline.ts';
import type { Part, Row } from './rows.ts';
import { type SheetNote, sheetLines } from './sheet.ts';
import type { NewStep } from './step-edits.ts';

export type EditorHost = {
  width(): number;
  redraw(): void;
  remark?: string;
  /** After each change to the text. */
  keep(): void;
  save(): Promise<void>;
  /** A schedule is this machine's and no part of the file, so it is set once the file is saved. */
  schedule(): Promise<void>;
  editAsYaml(): Promise<void>;
  close(discard: boolean): void;
};

const newSteps = Object.entries(modes)
  .map(([value, { label, summary }]) => ({ value: value as NewStep, label, summary }))
  .toSpliced(3, 0, { value: 'review', label: 'Loop', summary: 'a review that sends work back until it approves' });

const holds = ({ path }: Row, fault: Fault) => path.length > 0 && path.every((key, at) => fault.path[at] === key);

/** The editor's keys and screen. What it asks for opens in the dock, below the page. */
export function createEditorPanel(model: EditorModel, host: EditorHost): Panel {
  const inner = createInnerPanel();
  const { ask } = inner;
  let busy = false;
  /** Why the last thing asked for was not done. */
  let refusal: string | undefined;

  const askText = (request: Omit<TextRequest, 'width'>, then: (text: string) => void) =>
    ask((done) => createTextPanel({ ...request, width: host.width }, done), then);
  const askName = (title: string, then: (name: string) => void) =>
    askText({ title }, (name) => name.trim() && then(name.trim().replace(/\s+/g, ' ')));

  function add(part: Part, path: KeyPath): void {
    if (part === 'input') askName("The input's name", (name) => model.addInput(name));
    else if (part === 'branch') askName("The branch's name", (name) => model.addBranch(path, name));
    else
      ask<NewStep>(
        (done) => createPicker({ title: 'Add a step', options: newSteps }, done),
        (kind) => askName("The step's name", (name) => model.addStep(path, kind, name)),
      );
  }

  function open(row: Row): void {
    if (row.type === 'yaml') wait(host.editAsYaml);
    else if (row.type === 'part') model.enter(row.path);
    else if (row.type === 'add') add(row.part, row.path);
    if (row.type !== 'field') return;
    const { field, place } = row;
    const current = valueOfField(field, place);
    const set = (value: unknown) => model.set(field, place, value);
    const text = typedForm(field, current);
    if (field.type === 'flag') set(current ? undefined : true);
    else if (field.type === 'schedule') wait(host.schedule);
    else if (field.type === 'choice')
      ask<{ value?: string }>(
        (done) => createChoicePanel(field, place, current, done),
        ({ value }) => value !== current && set(value),
      );
    else
      askText(
        { title: field.label, text, long: field.type === 'text' || field.type === 'lines' },
        (typed) => typed !== text && set(readTyped(field, typed)),
      );
  }

  function wait(work: () => Promise<void>): void {
    busy = true;
    work()
      .catch((error) => {
        refusal = faultInChat(error);
      })
      .finally(() => {
        busy = false;
        host.redraw();
      });
  }

  function press(name: string): void {
    const row = model.rows[model.cursor];
    const by = stepOf(name) || (name === 'j' || name === 'tab' ? 1 : name === 'k' || name === 'shift+tab' ? -1 : 0);
    if (by) model.move(by);
    else if (name === 'home' || name === 'end') model.move(-model.cursor - Number(name === 'end'));
    else if (name === 'left') model.back();
    else if (isCancel(name)) model.back() || host.close(false);
    else if (name === 's' || name === 'ctrl+s') wait(host.save);
    else if (name === 'y' || name === 'ctrl+g') wait(host.editAsYaml);
    else if (name === 'u') model.undo();
    else if (name === 'x') inner.confirmDiscard(() => host.close(true));
    else if (row && (name === 'enter' || name === ' ' || (name === 'right' && row.type === 'part'))) open(row);
    else if (name === 'a' && row?.type === 'part' && row.part === 'step')
      add('step', ['steps', Number(row.path[1]) + 1]);
    else if (name === 'a') {
      const adds = model.rows.flatMap((each) => (each.type === 'add' ? each : []));
      const next = adds.find(({ group }) => group === row?.group) ?? adds[0];
      if (next) add(next.part, next.path);
    } else if (row?.type !== 'part') return;
    else if (name === 'd' || name === 'delete') model.remove(row.path);
    else if (row.part !== 'input' && ['K', 'alt+up', 'J', 'alt+down'].includes(name))
      model.shift(row.path, name === 'K' || name === 'alt+up' ? -1 : 1);
  }

  function status({ bad, good, glyphs }: Theme): SheetNote {
    const { faults, rows, cursor } = model;
    const row = rows[cursor];
    const fault = faults.find((each) => row && holds(row, each)) ?? faults[0];
    const others = faults.length > 1 ? ` (${count(faults.length - 1, 'other fault')})` : '';
    if (refusal) return { text: refusal, mark: glyphs.failed, paint: bad, most: 5 };
    if (fault) return { text: fault.reason + others, mark: glyphs.failed, paint: bad };
    return { text: busy ? 'Saving' : 'Valid', mark: glyphs.done, paint: good };
  }

  return {
    view() {
      const leave = model.trail.length > 1 ? 'esc back' : 'esc close';
      const hints = ['enter change', 's save', 'y YAML', 'u undo', 'x discard', leave];
      return {
        ...(inner.view() ?? { title: '', hints }),
        heading: model.trail.join(' / '),
        body(look, height) {
          const { faults, cursor } = model;
          const rows = model.rows.map((row) => ({ ...row, faulty: faults.some((fault) => holds(row, fault)) }));
          const help = { text: rows[cursor]?.help ?? '', paint: look.theme.dim, most: 2 };
          const remarks = host.remark ? [{ text: host.remark, paint: look.theme.warn }] : [];
          return sheetLines(rows, cursor, inner.view() ? [help] : [help, ...remarks, status(look.theme)], look, height);
        },
      };
    },
    handle(input) {
      const { text } = model;
      if (!busy) refusal = undefined;
      try {
        inner.take(input, press, () => busy);
        if (model.text !== text) host.keep();
      } catch (error) {
        refusal = faultInChat(error);
      }
    },
  };
}
