import { createHash } from 'node:crypto';

export function digestBytes(bytes: string | Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex').slice(0, 32);
}

export function digest(value: unknown): string {
  return digestBytes(JSON.stringify(value ?? null));
}
