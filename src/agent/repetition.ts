import type { Message } from '../gateway/protocol.ts';

const longestCycle = 3;

/**
 * How many times in a row the latest turns have gone round the same short cycle of calls and results. A call that is
 * repeated for a new result, such as a test after an edit, is not a repeat.
 */
export function repeats(messages: readonly Message[], most: number): number {
  const turns: string[] = [];
  let results: string[] = [];
  for (let index = messages.length - 1; index >= 0 && turns.length < longestCycle * most; index--) {
    const message = messages[index];
    if (message?.role === 'tool') results.push(message.text.replace(/\d+\.\d+ ?m?s\b|duration_ms:? [\d.]+/g, ''));
    else if (message?.role === 'assistant') {
      turns.push(JSON.stringify([message.calls.map(({ name, args }) => [name, args]), results.sort()]));
      results = [];
    } else if (message && !('aside' in message)) break;
  }
  let best = 1;
  for (let period = 1; period <= longestCycle; period++) {
    let length = period;
    while (length < turns.length && turns[length] === turns[length - period]) length++;
    best = Math.max(best, Math.floor(length / period));
  }
  return best;
}
