import type { Message } from '../gateway/protocol.ts';

const longestCycle = 3;

/**
 * How many times in a row the latest turns have gone round the same short cycle of calls and results. A call that is
 * repeated for a new result, such as a test after an edit, is not a repeat.
 */
export function repeats(messages: readonly Message[], most: number): number {
  const earlier = turnsFromLast(messages);
  const turns: (string | undefined)[] = [];
  function turnAt(index: number): string | undefined {
    while (turns.length <= index) turns.push(earlier.next().value);
    return turns[index];
  }
  let best = 1;
  for (let period = 1; period <= longestCycle; period++) {
    let length = period;
    while (length < longestCycle * most && turnAt(length) && turnAt(length) === turnAt(length - period)) length++;
    best = Math.max(best, Math.floor(length / period));
  }
  return best;
}

/** Each reply's calls with their results, as far back as the user's last message. Most turns need only a few. */
function* turnsFromLast(messages: readonly Message[]): Generator<string, undefined> {
  let results: string[] = [];
  for (let index = messages.length - 1; index >= 0; index--) {
    const message = messages[index];
    if (message?.role === 'tool') results.push(message.text.replace(/\d+\.\d+ ?m?s\b|duration_ms:? [\d.]+/g, ''));
    else if (message?.role === 'assistant') {
      yield JSON.stringify([message.calls.map(({ name, args }) => [name, args]), results.sort()]);
      results = [];
    } else if (message && !('aside' in message)) break;
  }
}
