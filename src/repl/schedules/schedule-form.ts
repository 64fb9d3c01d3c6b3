import { timeLines } from '../../commands/schedule-verbs.ts';
import { completeWorkflow } from '../../commands/start.ts';
import { entryFor, openBook, type Schedule } from '../../schedule/book.ts';
import { readCron } from '../../schedule/occurrences.ts';
import { dailyCron, describeTiming, localZone, readZone, weekdays, weeklyCron } from '../../schedule/timing.ts';
import { inChat } from '../../text/hints.ts';
import { UserError } from '../../text/user-error.ts';
import { missingInputs } from '../../workflows/inputs.ts';
import type { Chat } from '../chat/chat.ts';
import { safe, wrapColumns } from '../look/cells.ts';
import { createPicker, searchable } from '../panels/picker.ts';
import { indented } from '../transcript/entries.ts';

/** `/schedule` by itself: the schedules there are, and the way to a new one. */
export async function browseSchedules(chat: Chat): Promise<void> {
  const { app, stage } = chat;
  const { schedules } = openBook(app.home).read();
  const options = [
    ...schedules.map((schedule) => ({
      label: schedule.name,
      summary: [schedule.paused && 'paused', schedule.hitch && 'waiting', describeTiming(schedule)]
        .filter(Boolean)
        .join(', '),
      value: () => scheduleForm(chat, schedule.name, schedule.folder),
    })),
    { label: 'Schedule a workflow', value: () => chooseWorkflow(chat) },
    { label: 'Background work', summary: 'whether schedules go on after you quit', value: () => background(chat) },
  ];
  await (schedules.length > 0 ? (await stage.pick({ title: 'Schedules', options }))?.() : chooseWorkflow(chat));
}

async function chooseWorkflow(chat: Chat): Promise<void> {
  const { app, stage } = chat;
  const own = new Set(
    app
      .catalogFor(app.workspace)
      .entries()
      .flatMap(({ name, origin }) => (origin === 'builtin' ? [] : name)),
  );
  const options = completeWorkflow(app)
    .map((each) => ({ ...each, label: each.value }))
    .sort((one, other) => Number(own.has(other.value)) - Number(own.has(one.value)));
  const name = await stage.pick({ title: 'Schedule which workflow?', options: searchable(options) });
  if (name) await scheduleForm(chat, name);
}

async function background(chat: Chat): Promise<void> {
  const options = [
    { label: 'Keep schedules going after I quit', value: 'on' },
    { label: 'Only while a chat is open', value: 'off' },
    { label: 'Show how it is now', value: 'status' },
  ];
  const word = await chat.stage.pick({ title: 'Background work', options });
  if (word) await chat.perform('schedule', ['background', word]);
}

/** Asks when a saved workflow should run, and shows the next times before anything is stored. */
export async function scheduleForm(chat: Chat, name: string, folder = chat.app.workspace): Promise<void> {
  const { app, stage } = chat;
  const before = entryFor(openBook(app.home).read(), { name, folder });
  const own = [
    before?.paused
      ? { label: 'Resume', value: 'resume' }
      : { label: 'Pause', summary: 'a run under way goes on', value: 'pause' },
    { label: 'On demand', summary: 'remove the schedule', value: 'remove' },
  ];
  const options = [
    { label: 'Daily', value: 'daily' },
    { label: 'Weekly', value: 'weekly' },
    { label: 'By a cron expression', value: 'cron' },
    ...(before ? own : []),
  ];
  const title = before ? `${name} is set for ${describeTiming(before)}` : `When should ${name} run?`;
  const kind = await stage.pick({ title, options });
  if (!kind) return;
  if (!['daily', 'weekly', 'cron'].includes(kind)) return chat.perform('schedule', [kind, name], { folder: [folder] });

  const cron = await askCron(chat, kind);
  const inputs = cron && (await askInputs(chat, before?.source ?? name, folder, before));
  const tz = cron && inputs && (await confirm(chat, name, cron, before?.zone ?? localZone()));
  if (tz)
    await chat.perform('schedule', ['set', before?.source ?? name], {
      cron: [cron],
      tz: [tz],
      input: inputs,
      folder: [folder],
    });
}

/** Asks again, with the reason, until the text can be read. Nothing typed stands for `usual`. */
async function askUntil<T>({ stage }: Chat, question: string, usual: string, read: (text: string) => T) {
  for (let title = question; ; ) {
    const text = await stage.field({ title, placeholder: usual });
    try {
      return text === undefined ? undefined : read(text || usual);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      title = inChat(error.message);
    }
  }
}

async function askCron(chat: Chat, kind: string): Promise<string | undefined> {
  const time = 'At what time? (HH:MM)';
  if (kind === 'cron') return askUntil(chat, 'Minute, hour, day of month, month and weekday', '0 9 * * 1-5', readCron);
  if (kind === 'daily') return askUntil(chat, time, '09:00', dailyCron);
  const options = [...weekdays.slice(1), ...weekdays.slice(0, 1)].map((value) => ({ label: value, value }));
  const day = await chat.stage.pick({ title: 'On which day?', options });
  return day && askUntil(chat, time, '09:00', (text) => weeklyCron(`${day},${text}`));
}

async function askInputs(chat: Chat, source: string, folder: string, before?: Schedule): Promise<string[] | undefined> {
  const { workflow } = chat.app.catalogFor(folder).load(source);
  const pairs: string[] = [];
  for (const name of missingInputs(workflow, Object.keys(before?.inputs ?? {}))) {
    const title = `Each run needs "${name}", which has no default`;
    const value = await chat.stage.field({ title, placeholder: workflow.inputs[name]?.description });
    if (value === undefined) return undefined;
    pairs.push(`${name}=${value}`);
  }
  return pairs;
}

/** Gives the zone that the user agreed to. */
async function confirm(chat: Chat, name: string, cron: string, zone: string): Promise<string | undefined> {
  const options = [
    { label: 'Schedule it', value: 'save' },
    { label: 'Another time zone', summary: zone, value: 'zone' },
  ];
  const lines = [
    `${name}, ${describeTiming({ cron, zone })}. Its next times:`,
    '',
    ...timeLines({ cron, zone }, Date.now()),
    '',
    'Scheduled runs only read: they look things up and save to the vault.',
  ];
  const choice = await chat.stage.open<string>((done) => {
    const picker = createPicker({ title: '', options }, done);
    const body = ({ width }: { width: number }, height: number) =>
      indented(['', ...lines.flatMap((line) => wrapColumns(safe(line), width - 2))]).slice(0, height);
    return { ...picker, view: () => ({ ...picker.view(), heading: 'Schedule', body }) };
  });
  if (choice !== 'zone') return choice && zone;
  const zones = searchable(['UTC', ...Intl.supportedValuesOf('timeZone')].map((value) => ({ label: value, value })));
  // The list has only one name for each zone, so any other that is typed in full is offered too.
  const search = (query: string) => {
    const found = zones(query);
    return found.length > 0 || !isZone(query) ? found : [{ label: query.trim(), value: query.trim() }];
  };
  return confirm(chat, name, cron, (await chat.stage.pick({ title: 'Time zone', options: search })) ?? zone);
}

function isZone(text: string): boolean {
  try {
    return Boolean(readZone(text));
  } catch {
    return false;
  }
}
