import type { StepContext, StepResult } from '../engine/step-kind.ts';
import { digest } from '../text/digest.ts';
import { messageOf } from '../text/user-error.ts';
import { type Actor, act } from '../tools/act.ts';
import { Amended, type Attempt, finishedSend, NotSent, SendRejected } from '../tools/sends.ts';
import { unsentChoices, type WaitRequest } from '../tools/wait.ts';
import { asText, evaluate, render, type Values } from '../workflows/template.ts';
import { addressesIn, readRecipients } from './addresses.ts';
import { amend, type Change } from './amend.ts';
import { askAddresses } from './ask-addresses.ts';
import { type Channel, channelKinds, listChannels } from './channels.ts';
import { channelsFor, channelToReach, onlyChannel, reaches } from './choose-channel.ts';
import { deliver } from './deliver.ts';
import { currentDesk, type Desk, deskKey } from './desk.ts';
import { type Draft, editableText, showDraft, tidy } from './draft.ts';
import { givenAddresses } from './given-addresses.ts';
import { saveAsMail, unsent } from './keep-unsent.ts';
import { flawIn } from './post-text.ts';
import { revise } from './revise.ts';
import type { SendFields, SendServices } from './send-kind.ts';

/** `source` stands for the draft as the workflow gave it, before any edit. */
type Sent = { run: string; source: string; shown: string; where: string; refused: string[] };

const key = 'message';

/** Another run has tried to send since this version was put to the user. */
class Overtaken extends Error {}

/** Puts a draft to the user until it is sent, kept or discarded. */
export async function runSend({ send }: SendFields, context: StepContext, services: SendServices): Promise<StepResult> {
  const { actor, run, state } = context;
  const { home } = services.engine;
  const first = draftFrom(send, context.scope);
  if (run.header.scheduled) return unsent(first, 'A scheduled run sends nothing; here is its draft.');
  const source = digest(first);
  const earlier = finishedSend(key, source, actor.sends(), true);
  if (earlier) return resultOf(earlier.result as Sent);

  // A recipient that the step gives stands before a channel that only its draft names.
  const directed = render(send.to ?? '', context.scope) && !render(send.channel ?? '', context.scope);
  const route = directed ? channelToReach(first.to, first.channel, listChannels(home)) : first.channel;
  const fresh: Desk = { draft: { ...first, channel: route }, turn: 0, told: [], source };
  const attempts = () => actor.sends().attempts(key);
  for (;;) {
    const seen = attempts();
    const desk = currentDesk(fresh, seen, context, home);
    const { draft, turn } = desk;
    const next = await takeTurn(desk, seen).catch((error) => {
      if (error instanceof Overtaken) return undefined;
      if (!(error instanceof Amended)) throw error;
      const redraft = (change: string) => revise({ draft, change }, turn + 1, context, services.prompts);
      return amend(error.answer, { draft, first, channels: listChannels(home), revise: redraft });
    });
    if (!next) continue;
    if ('status' in next) return next;
    context.remember(deskKey(context), {
      ...desk,
      draft: tidy({ ...draft, ...next.fields }),
      turn: turn + 1,
      told: [...desk.told, ...addressesIn(next.told ?? '')],
      notice: next.notice,
      strays: next.strays,
    } satisfies Desk);
  }

  async function takeTurn(desk: Desk, seen: Attempt[]): Promise<StepResult | Change> {
    const { draft: written, turn, told, notice, strays } = desk;
    const last = seen.findLast((attempt) => attempt.state !== 'unsent');
    const doubt = last?.state === 'begun' ? last : undefined;
    const given = givenAddresses(run, services.threads, told);
    const guessed = addressesIn(written.to).some((address) => !given.has(address));
    const draft = guessed ? { ...written, to: '' } : written;
    const channels = listChannels(home);
    const { fitting, kind, problem } = channelsFor(written, channels);
    const channel = onlyChannel(written, channels);
    const preview = { text: showDraft(draft, channel), prose: true };
    const open = { text: editableText(draft, channel, strays), turn };
    const headed = (text: string) => (notice ? `${notice} ${text}` : text);

    async function ask(reason: string, more: Pick<WaitRequest & { kind: 'question' }, 'choices' | 'draft'> = {}) {
      const request = { kind: 'question', reason: headed(reason), preview, ...more } as const;
      const answer = await actor.wait(`${key} ${turn} ${digest(request)}`, request);
      if (answer.type !== 'answer') throw new SendRejected('Not sent: you discarded it.');
      return answer;
    }

    if (fitting.length === 0) {
      const reason = `${doubt ? 'An earlier try may have left. Not sent again' : 'Not sent'}: no ${kind ? `${channelKinds[kind]} ` : ''}channel is connected (/channels, or weft channels add).`;
      const answer = await ask(reason, { choices: Object.keys(unsentChoices), draft: open });
      const choice = answer.edited ? '' : answer.text.trim().toLowerCase();
      if (choice === 'connect') return {};
      if (choice === 'copy') return unsent(draft, 'Its text is here to copy.');
      if (!/^(save( as)?( \.?eml)?|\.?eml)$/.test(choice)) throw new Amended(answer);
      const saved = await saveAsMail(draft, context);
      return typeof saved === 'string' ? { notice: saved } : saved;
    }
    if (!channel) {
      const reason = `${problem ? `${problem} ` : ''}Which channel should this go through?`;
      // With no mail server, "email" leads on to connecting one, or to copying or saving the draft.
      const email = problem && !kind && fitting.every((each) => each.kind !== 'smtp') ? ['email'] : [];
      const { text } = await ask(reason, { choices: [...fitting.map(({ name }) => name), ...email] });
      return { fields: { channel: text } };
    }
    const to = channel.kind === 'smtp' ? readRecipients(draft.to) : [];
    if (!to) return askAddresses({ to: written.to, channel: channel.name }, given, ask);
    const flaw = flawIn(draft, channel);
    if (flaw) throw new Amended(await ask(`${flaw} Change it before it can be sent.`, { draft: open }));

    const where = to.join(', ') || `${channel.name} on ${channelKinds[channel.kind]}`;
    const unmailed = addressesIn(written.to).join(', ');
    const title = [
      doubt && doubt.content !== source && `Run ${doubt.run} tried another version.`,
      !reaches(channel, written.to) &&
        (unmailed ? `No email goes to ${unmailed}.` : `A webhook cannot be addressed to "${written.to}".`),
      `Send this to ${where}`,
    ];
    const action = {
      // The channel is part of what is approved, down to the webhook that its name stands for.
      access: { effect: 'send', to: `${where} ${digest(channel)}` } as const,
      title: headed(title.filter(Boolean).join(' ')),
      preview,
      once: source,
      draft: open,
      perform: async (): Promise<Sent> => ({
        run: run.header.id,
        source,
        shown: preview.text,
        where,
        refused: await leave(channel, to, draft),
      }),
    };
    const wait: Actor['wait'] = async (name, request) => {
      if (attempts().some((attempt, at) => at >= seen.length && attempt.run !== run.header.id)) throw new Overtaken();
      return actor.wait(name, request);
    };
    return resultOf(await act(key, action, { ...actor, wait }));
  }

  async function leave(channel: Channel, to: string[], { subject, body }: Draft): Promise<string[]> {
    try {
      if (!listChannels(home).some((each) => digest(each) === digest(channel)))
        throw new NotSent('The channel was changed or removed while the draft waited');
      return await deliver(channel, { to, subject, body }, services.env, actor.signal);
    } catch (error) {
      if (!(error instanceof NotSent)) throw error;
      throw new NotSent(`Not sent through ${channel.name}: ${messageOf(error)}. A resume brings the draft back.`);
    }
  }

  function resultOf(sent: Sent): StepResult {
    const { shown: output, where, refused } = sent;
    const partly = refused.length > 0 ? `The server refused ${refused.join(', ')}; the others have it.` : undefined;
    if (sent.run === run.header.id)
      return { status: 'done', output, note: partly ?? `Sent to ${where}`, caveat: partly };
    const force = `--force ${state.path}`;
    const changed = `The message has changed since run ${sent.run} sent it, and only ${force} sends the new one.`;
    const note = `Already sent to ${where}; ${force} sends it again`;
    return { status: 'reused', output, note, caveat: sent.source === source ? partly : changed };
  }
}

/** A field that the step gives stands before that of its `draft`. */
function draftFrom(send: SendFields['send'], values: Values): Draft {
  const whole = evaluate(send.draft ?? '', values);
  const base = (typeof whole === 'object' && whole ? whole : { body: whole }) as Record<string, unknown>;
  const field = (name: keyof Draft) => render(send[name] ?? '', values) || [base[name]].flat().map(asText).join(', ');
  return tidy({ channel: field('channel'), to: field('to'), subject: field('subject'), body: field('body') });
}
