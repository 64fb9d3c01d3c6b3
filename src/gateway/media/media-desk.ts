import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Meter } from '../../budget/meter.ts';
import type { Home } from '../../store/home.ts';
import type { Settings } from '../../store/settings.ts';
import { UserError } from '../../text/user-error.ts';
import { type Connection, flawIn } from '../connections.ts';
import type { Directory } from '../directory.ts';
import { explain } from '../explain.ts';
import { classify } from '../provider-error.ts';
import type { ImageRates } from '../providers/openai-images.ts';
import { openJobBook } from './job-book.ts';
import type { Generation, MediaJob, MediaPrice, MediaProvider, PaidProvider, Source } from './media-job.ts';
import { type Customer, isPaidFor, obtain } from './obtain.ts';

type Table = { models: Record<PaidProvider, Record<string, string>>; openai: ImageRates };
type Wanted = Omit<MediaJob, 'provider' | 'model'> & Partial<MediaJob>;

/** A key or a price is lacking, so the step is unable to run. */
export class NotConnected extends UserError {}

export type MediaDesk = ReturnType<typeof openMediaDesk>;
export type DeskSources = { directory: Directory; meter: Meter; home: Home };

/** The gateway's way to pictures, clips and audio: route, quote, reserve, submit once, collect, settle. */
export function openMediaDesk({ directory, meter, home }: DeskSources) {
  const table: Table = JSON.parse(readFileSync(join(directory.builtin, 'media.json'), 'utf8'));
  const providers = new WeakMap<Connection, Promise<MediaProvider>>();
  const connectionOf = (name: PaidProvider) => directory.accounts().find((each) => each.name === name) as Connection;

  async function open(connection: Connection): Promise<MediaProvider> {
    const fetch = await directory.fetchFor(connection);
    return connection.name === 'fal'
      ? (await import('../providers/fal.ts')).createFal(connection, fetch)
      : (await import('../providers/openai-images.ts')).createOpenAiImages(connection, fetch, table.openai);
  }

  function providerFor({ provider: name }: MediaJob): Promise<MediaProvider> {
    const connection = connectionOf(name);
    const how = `Set ${connection.keyVariable}, or store one with \`weft providers key ${name}\`.`;
    const other = name === 'fal' ? withoutFal : '';
    const flaw = flawIn(connection);
    if (flaw) throw new NotConnected(flaw);
    if (!connection.key) throw new NotConnected(`There is no key for ${name}. ${how}${other}`);
    const provider = providers.get(connection) ?? open(connection);
    providers.set(connection, provider);
    return provider;
  }

  const explained = (job: MediaJob) => (error: unknown) => explain(connectionOf(job.provider), classify(error));

  /** Refuses, with the way out, a job that has no key or no known price. */
  async function price(job: MediaJob, { media }: Settings): Promise<MediaPrice> {
    const name = `${job.provider}/${job.model}`;
    const provider = await providerFor(job);
    const own = media?.prices?.[name];
    if (own !== undefined) return { usd: own };
    const found = await provider.price(job).catch((error) => {
      throw error instanceof UserError ? error : new NotConnected(`No price could be had. ${explained(job)(error)}`);
    });
    if (found) return found;
    throw new NotConnected(
      `${name} has no known price, so a budget cannot be kept. Check its name, or give the most that one job costs: weft providers price ${name} USD`,
    );
  }

  return {
    price,

    /** Asks fal for a price, which costs nothing and takes a key. */
    async tryKey(connection: Connection): Promise<void> {
      const job: MediaJob = { operation: 'make', provider: 'fal', model: table.models.fal.make ?? '', inputs: [] };
      await (await open(connection)).price(job).catch((cause) => {
        throw new UserError(explain(connection, classify(cause)), { cause });
      });
    },

    /** Fills in the provider and the model, where the step names none, from the settings and then the usual ones. */
    route(wanted: Wanted, { media }: Settings): MediaJob {
      const use = purposeOf(wanted.operation, wanted.inputs);
      const [, preferred, id] = /^(fal|openai)\/(.+)$/.exec(media?.models?.[use] ?? '') ?? [];
      const serves = (name?: string) => name === 'fal' || (name === 'openai' && use in table.models.openai);
      const byKey = !connectionOf('fal').key && connectionOf('openai').key ? 'openai' : 'fal';
      const byModel = wanted.model && (wanted.model.includes('/') ? 'fal' : 'openai');
      const provider = ([wanted.provider, byModel, preferred, byKey].find(serves) ?? 'fal') as PaidProvider;
      const model = wanted.model ?? (provider === preferred ? id : undefined) ?? table.models[provider][use] ?? '';
      return { ...wanted, provider, model };
    },

    isPaidFor: (key: string, run: string | undefined, forced: boolean) =>
      isPaidFor(openJobBook(home, key), run, forced),

    /** `key` names the job for as long as it may not be submitted again. */
    async obtain(key: string, job: MediaJob, settings: Settings, customer: Customer) {
      async function quote() {
        const { usd, unitUsd } = await price(job, settings);
        if (usd === undefined) throw new NotConnected(`The price of this job on ${job.model} cannot be worked out.`);
        return { usd, unitUsd };
      }
      const counter = {
        provider: await providerFor(job),
        meter,
        book: openJobBook(home, key),
        explain: explained(job),
      };
      return obtain(job, { ...counter, quote }, customer);
    },
  };
}

const purposeOf = (operation: Generation, [input]: Source[]) =>
  operation === 'upscale' && input?.type === 'clip' ? 'upscale-clip' : operation;

const withoutFal =
  ' Without one, Make and Edit can use OpenAI, and Upscale, Animate and Voiceover can use `provider: local`.';
