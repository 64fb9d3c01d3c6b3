import * as z from 'zod/mini';
import { openDocument } from '../../store/document.ts';
import { dataPath, type Home } from '../../store/home.ts';
import type { ObjectSchema } from './clean-schema.ts';

const listedSchema = z.object({ name: z.string(), description: z.string(), parameters: z.custom<ObjectSchema>() });
const schema = z.object({ tools: z.optional(z.array(listedSchema)) });

/** One tool, under the server's own name for it. */
export type Listed = z.infer<typeof listedSchema>;

/** What a server with this configuration last listed, so that its tools can be offered without starting it. */
export const openToolList = (home: Home, id: string) => openDocument(dataPath(home, 'mcp', `${id}.json`), 1, schema);
