import { count } from '../text/amounts.ts';
import { addressesIn, readMailbox, readRecipients, recipientsIn } from './addresses.ts';
import type { Change } from './amend.ts';

/** Asks for the addresses that a list of recipients lacks. Those in it that the user gave stay. */
export async function askAddresses(
  { to, channel }: { to: string; channel: string },
  given: Set<string>,
  ask: (question: string) => Promise<{ text: string }>,
): Promise<Change> {
  const written = recipientsIn(to).filter((each) => addressesIn(each).every((address) => given.has(address)));
  const kept = written.flatMap((each) => readMailbox(each) ?? []);
  const names = written.filter((each) => !readMailbox(each));
  const whose = names.length > 0 ? ` (${names.join(', ')})` : '';
  const besides = kept.length > 0 ? `, besides ${kept.join(', ')}` : '';
  const { text } = await ask(`Which email address should this go to${whose}${besides}?`);
  const answered = readRecipients(text);
  if (!answered) return { notice: 'That is not an address, or a list of them with commas.' };
  const added = answered.filter((address) => !kept.some((each) => each.toLowerCase() === address.toLowerCase()));
  return {
    fields: { to: [...kept, ...added].join(', '), channel },
    told: text,
    notice:
      added.length < names.length ? `That is ${count(added.length, 'recipient')} for ${names.join(', ')}.` : undefined,
  };
}
