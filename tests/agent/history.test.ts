import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compact } from '../../src/agent/compaction.ts';
import { repairHistory } from '../../src/agent/history.ts';
import { demandPairs } from '../support/fake-server/wire.ts';

const id = fc.constantFrom('a', 'b', 'c');
const text = fc.string({ maxLength: 60 });
const histories = fc.array(
  fc.oneof(
    text.map((text) => ({ role: 'user', text })),
    fc
      .tuple(text, fc.uniqueArray(id))
      .map(([text, ids]) => ({ role: 'assistant', text, calls: ids.map((id) => ({ id, name: 'read' })) })),
    fc.tuple(text, id).map(([text, callId]) => ({ role: 'tool', callId, name: 'read', text })),
  ),
  { maxLength: 30, size: 'max' },
);
const checkPairs = (messages) => demandPairs(messages.map((message) => ({ ...message, id: message.callId })));
const spoken = (messages) =>
  messages.filter(({ role, text, calls }) => role === 'user' || (calls && (calls.length > 0 || text.trim())));

test('any history is repaired into one that providers accept, with nothing said lost and nothing more to repair', () => {
  const property = fc.property(histories, (history) => {
    const repaired = repairHistory(history);
    checkPairs(repaired);
    expect(spoken(repaired)).toEqual(spoken(history));
    expect(repairHistory(repaired)).toEqual(repaired);
    for (const [index, { callId }] of history.entries()) {
      const asked = history.slice(0, index).findLast(({ role }) => role === 'assistant');
      if (!asked?.calls.some(({ id }) => id === callId)) continue;
      expect(repaired.slice(repaired.indexOf(asked)).find((each) => each.callId === callId).failed).toBeUndefined();
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('compaction never parts a call from its result, and keeps the latest request', async () => {
  const model = { window: 100_000, maxOutputTokens: 1000 };
  const summarise = async () => ({ stop: 'end', message: { text: 'notes' } });
  let compacted = 0;
  const property = fc.asyncProperty(histories, fc.nat(150), async (history, keep) => {
    const messages = repairHistory([{ role: 'user', text: 'first' }, ...history]);
    const shorter = await compact(messages, model, () => 'notes', summarise, keep);
    if (!shorter) return;
    compacted++;
    checkPairs(shorter);
    expect(shorter[0].role).toBe('user');
    expect(shorter).toContain(messages.findLast(({ role }) => role === 'user'));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
  expect(compacted).toBeGreaterThan(100);
});
