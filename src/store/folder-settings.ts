import * as z from 'zod/mini';
import { UserError } from '../text/user-error.ts';
import { type Document, openDocument } from './document.ts';
import { rulesSchema } from './rules.ts';
import { type PermissionMode, type Settings, settingsSchema } from './settings.ts';
import type { Trust } from './trust.ts';

const { model, permissions, budget } = settingsSchema.shape;
const ruleShape = { ask: rulesSchema.shape.ask, deny: rulesSchema.shape.deny };
const shape = { model, permissions, budget, rules: z.optional(z.looseObject(ruleShape)) };
const schema = z.looseObject(shape);
export type FolderSettings = z.infer<typeof schema>;

type Cap = keyof NonNullable<Settings['budget']>;
const capsIn = (own: FolderSettings) => Object.entries(own.budget ?? {}) as [Cap, number][];

const strictestFirst: PermissionMode[] = ['read-only', 'ask', 'auto', 'all'];

/** What the layers above know of the user's own choices. */
export type Baseline = { caps: Record<Cap, number>; mayUse(model: string, user: Settings): boolean };

/** The user's settings as a trusted folder tightens them. `update` sees and writes only the user's own. */
export type LayeredSettings = Omit<Document<Settings>, 'read'> & {
  read(folder?: string): Settings;
  /** The keys in a folder's settings that come to nothing, since they would loosen the user's or cannot be met. */
  ignored(own: FolderSettings): string[];
};

export function readFolderSettings(file: string): FolderSettings {
  const own = openDocument(file, 1, schema).read();
  const strays = (value: object, known: object) => Object.keys(value).filter((key) => !Object.hasOwn(known, key));
  const [key] = [...strays(own, shape), ...strays(own.rules ?? {}, ruleShape).map((name) => `rules.${name}`)];
  if (key === undefined) return own;
  throw new UserError(
    `${file}: a folder cannot set "${key}", only model, permissions, budget, rules.ask and rules.deny. Take it out, or go on without this folder's files: weft trust --remove`,
  );
}

export function layerSettings(
  user: Document<Settings>,
  trust: Trust,
  workspace: string,
  baseline: Baseline,
): LayeredSettings {
  function tighten(own: FolderSettings): Settings {
    const settings = structuredClone(user.read());
    const rank = (mode: PermissionMode = 'ask') => strictestFirst.indexOf(mode);
    if (own.permissions && rank(own.permissions) <= rank(settings.permissions)) settings.permissions = own.permissions;
    for (const [cap, amount] of capsIn(own)) {
      if (amount <= (settings.budget?.[cap] ?? baseline.caps[cap]))
        settings.budget = { ...settings.budget, [cap]: amount };
    }
    settings.rules.ask.push(...(own.rules?.ask ?? []));
    settings.rules.deny.push(...(own.rules?.deny ?? []));
    if (own.model && baseline.mayUse(own.model, settings)) settings.model = own.model;
    return settings;
  }

  return {
    ...user,
    read(folder = workspace) {
      const file = trust.usable(folder, 'settings.json');
      return file ? tighten(readFolderSettings(file)) : user.read();
    },
    ignored(own) {
      const result = tighten(own);
      const pairs = {
        model: [own.model, result.model],
        permissions: [own.permissions, result.permissions],
        ...Object.fromEntries(capsIn(own).map(([cap, amount]) => [`budget.${cap}`, [amount, result.budget?.[cap]]])),
      };
      return Object.entries(pairs).flatMap(([key, [wanted, got]]) =>
        wanted !== undefined && wanted !== got ? key : [],
      );
    },
  };
}
