import { is } from './lexicon.ts';
import type { Reading } from './read-request.ts';

/** What "it" and "that" may stand for: a fault that has come up, or changes that were just made. */
export type Topic = 'FAULT' | 'CHANGES';

/** An order with one of the `verbs` is judged as if the user had begun with `lead`, and may start only the `jobs`. */
type FollowUp = { verbs: string[]; lead: string; jobs: string[] };

const followUps: Record<Topic, FollowUp> = {
  FAULT: {
    verbs: ['FIX', 'DEBUG', 'INVESTIGATE', 'FIND'],
    lead: 'The app crashes with an error.',
    jobs: ['fix-bug', 'debug'],
  },
  CHANGES: {
    verbs: ['REVIEW', 'ship'],
    lead: 'I have changed the code on this branch.',
    jobs: ['review', 'review-and-ship'],
  },
};

const pointers = ['IT', 'the', 'CAUSE', 'TROUBLE', 'why', 'PREP', ',', 'QUOTE'];

/** What a message may follow up with an order that leaves out what it is about, as "fix it" and "find the cause" do. */
export function followUpsIn({ clauses }: Reading, topics: Topic[]): FollowUp[] {
  const vague = clauses.filter(
    ({ mood, words }) => mood === 'order' && words.slice(1, 3).every((word) => is(word, ...pointers)),
  );
  return topics
    .map((topic) => followUps[topic])
    .filter(({ verbs }) => vague.some(({ words }) => is(words[0], ...verbs)));
}
