import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { openDocument } from '../../store/document.ts';
import type { Environment, Home } from '../../store/home.ts';
import { UserError } from '../../text/user-error.ts';
import { looksLikeKey } from '../connections.ts';

const schema = z.strictObject({ token: z.optional(z.string()) });

/** It is kept, so that clients need not be set up again after a restart. */
export async function gatewayToken(home: Home, env: Environment): Promise<string> {
  const given = env.WEFT_GATEWAY_TOKEN?.trim();
  if (given && !looksLikeKey(given)) throw new UserError('WEFT_GATEWAY_TOKEN holds spaces or unusual characters.');
  const stored = openDocument(join(home.config, 'gateway.json'), 1, schema);
  return given || stored.update((data) => (data.token ||= `weft-${randomBytes(24).toString('base64url')}`));
}
