import { headline } from '../text/clip.ts';
import { digest } from '../text/digest.ts';
import { messageOf } from '../text/user-error.ts';
import type { Actor } from './act.ts';
import { LeftUncertain } from './refused.ts';
import { Amended, finishedSend, NotSent, SendCutShort, SendRejected } from './sends.ts';
import type { Action } from './tool.ts';
import type { WaitRequest } from './wait.ts';

/**
 * Each attempt needs an approval of its own, and is on the disk before anything leaves. A finished send gives its
 * recorded result. One whose end nobody saw goes to the user, in whichever process or run it is next met.
 */
export async function send<Result>(key: string, action: Action<Result>, actor: Actor): Promise<Result> {
  const { access, title, preview, draft } = action;
  const sends = actor.sends();
  const shown = digest([access, preview]);
  const content = action.once ?? shown;
  const finished = () => finishedSend(key, content, sends, action.once !== undefined);
  let cause = 'Weft did not see how this ended';
  for (;;) {
    const attempts = sends.attempts(key);
    const earlier = finished();
    if (earlier) return earlier.result as Result;

    const uncertain = attempts.findLast(({ state }) => state !== 'unsent')?.state === 'begun';
    const request: WaitRequest = uncertain
      ? { kind: 'uncertain', reason: `This may or may not have happened (${cause}). Do it again? ${title}`, preview }
      : { kind: 'approval', reason: title, preview, draft };
    const answer = await actor.wait(`${key} ${shown} ${request.kind} ${attempts.length} ${draft?.turn ?? 0}`, request);
    // Another run may have had it on its way, and have seen it arrive while the question stood.
    if (uncertain && finished()) continue;
    if (answer.type === 'answer') throw new Amended(answer);
    if (answer.type === 'reject' && uncertain)
      throw new LeftUncertain('It may or may not have been sent, and you chose not to send it again.');
    if (answer.type === 'reject')
      throw new SendRejected(`Not sent: you rejected it${answer.feedback ? ` (${answer.feedback})` : '.'}`);

    actor.signal.throwIfAborted();
    actor.intend(key);
    actor.sync();
    if (!(await sends.begin(key, attempts.length, content))) continue;
    let result: Result;
    try {
      result = actor.redact(await action.perform());
    } catch (error) {
      if (error instanceof NotSent) {
        await sends.end(key, attempts.length, { state: 'unsent' });
        throw error;
      }
      if (actor.signal.aborted) throw new SendCutShort();
      cause = headline(messageOf(error), 120).replace(/\.$/, '');
      continue;
    }
    await sends.end(key, attempts.length, { state: 'sent', result });
    return result;
  }
}
