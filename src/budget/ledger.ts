import { appendFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { makePrivateFolder } from '../store/files.ts';
import { dataPath, type Home } from '../store/home.ts';
import { newId } from '../store/ids.ts';
import { markOf, type ProcessMark } from '../store/process-mark.ts';
import type { Usage } from './prices.ts';

/** Who pays: a key, a subscription, or nobody. */
export type Billing = 'key' | 'plan' | 'local';

export type Spender = { run: string; step: string; thread?: string };

export type Charge = {
  model: string;
  billing: Billing;
  usd: number;
  usage: Usage;
  /** The provider reported no usage, as when a stream breaks off. */
  estimated?: boolean;
};

export type LedgerEntry =
  | ({ type: 'reserved'; id: string; at: number; model: string; usd: number } & Spender)
  | ({ type: 'settled'; id: string; at: number } & Charge);

export type Ledger = {
  /** Records the worst case of a call about to be made, and returns the function that records what it did cost. */
  reserve(spender: Spender, model: string, usd: number): (charge: Charge) => void;
};

export const ledgerVersion = 1;

/** Each process appends to a file of its own for each month, so no write needs a lock and a torn line stays last. */
export function openLedger(home: Home): Ledger {
  const writer = newId();
  const started = new Set<string>();

  function fileFor(at: number): string {
    const file = dataPath(home, 'ledger', new Date(at).toISOString().slice(0, 7), `${writer}.jsonl`);
    if (!started.has(file)) {
      makePrivateFolder(dirname(file));
      append(file, { version: ledgerVersion, owner: markOf() });
      started.add(file);
    }
    return file;
  }

  return {
    reserve(spender, model, usd) {
      const [id, at] = [newId(), Date.now()];
      const file = fileFor(at);
      append(file, { type: 'reserved', id, at, model, usd, ...spender });
      return (charge) => append(file, { type: 'settled', id, at: Date.now(), ...charge });
    },
  };
}

function append(file: string, entry: LedgerEntry | { version: number; owner: ProcessMark }): void {
  appendFileSync(file, `${JSON.stringify(entry)}\n`, { mode: 0o600 });
}
