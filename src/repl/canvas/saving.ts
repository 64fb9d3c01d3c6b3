import type { Draft } from '../../app/library/drafts.ts';
import type { Library } from '../../app/library/library.ts';
import { faultInChat } from '../../text/hints.ts';
import { UserError } from '../../text/user-error.ts';

/** Every change is on the disk at once as a draft, and becomes the creation itself as soon as it could run. */
export function createSaving(library: Library, first: Draft, changed: () => void) {
  let draft = first;
  let name = library.nameFor(draft);
  let queue = Promise.resolve();
  let problem: string | undefined;
  /** The text that the file was last known to stand for. */
  let saved = first.of?.text;

  /** What is being saved. Its file may be there already, and is not another workflow of the same name. */
  let arriving: Draft['of'];

  function keep(text: string): void {
    const isAsItWas = text === (saved ?? (first.id ? undefined : first.text));
    if (isAsItWas) library.drafts.drop(draft);
    draft = isAsItWas ? { ...draft, text, id: undefined } : library.drafts.keep({ ...draft, text });
    name = library.nameFor(draft);
  }

  async function save(wanted: Draft): Promise<void> {
    if (draft.text !== wanted.text || draft.text === saved) return;
    arriving = { name, text: draft.text };
    const written = await library.save(draft).finally(() => {
      arriving = undefined;
    });
    // There may have been another change meanwhile, whose draft the save has dropped.
    [draft, saved] = [{ ...draft, of: library.open(written.name).of }, wanted.text];
    keep(draft.text);
  }

  return {
    get name() {
      return name;
    },
    get state(): 'saved' | 'draft' | 'untouched' {
      return draft.text === saved ? 'saved' : draft.id ? 'draft' : 'untouched';
    },
    /** Why a text that could run was not saved. */
    get problem() {
      return problem;
    },
    refuseTaken(next: string): void {
      if (next !== name && next !== draft.of?.name && library.freeName(next) !== next)
        throw new UserError(`The name "${next}" is taken. Choose another.`);
    },
    check: (text: string) => library.check({ text, of: arriving ?? draft.of }),
    /** Resolves once all that can be saved is. */
    put(text: string, isSound: boolean): Promise<void> {
      keep(text);
      problem = undefined;
      const wanted = draft;
      if (isSound)
        queue = queue
          .then(() => save(wanted))
          .catch((error) => {
            problem = `Not saved: ${faultInChat(error)}`;
          })
          .then(changed);
      return queue;
    },
    settled: () => queue,
    discard: () => queue.then(() => library.drafts.drop(draft)),
  };
}
