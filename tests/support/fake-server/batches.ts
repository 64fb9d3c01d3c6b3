import { buffer, json } from 'node:stream/consumers';
import { anthropic } from './anthropic.ts';
import { responses } from './responses.ts';
import { wholeReply } from './whole.ts';
import { demand, onlyKeys, Rejection } from './wire.ts';

const toLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');

/**
 * Both batch APIs, with their controls on `fake.batches`.
 *
 * A batch is run, by the script, when it is first asked about. With `hold` it stays in progress until `end()`, and with
 * `slowToCancel` a cancelled one does too. `before(action)` and `after(action)` are awaited around each of `upload`,
 * `create`, `list`, `retrieve`, `results` and `cancel`, and may give an HTTP status to fail with, or `drop`.
 */
export function batchRoutes(fake, handle) {
  const files = new Map();
  const all = [];
  const controls = { all, hold: false, slowToCancel: false, before() {}, after() {}, run, end };
  fake.batches = controls;

  /** Runs and bills a batch's first requests, without ending it. */
  async function run(batch, amount = Infinity) {
    for (const request of batch.requests.slice(0, amount)) {
      const billed = () => Object.assign(fake.billed.at(-1), { batch: true });
      request.running ??= wholeReply(handle, batch.protocol, {}, request.body, billed).catch((error) => {
        if (!error.headers) fake.rejected.push(error.message);
        request.status = error.status;
        return batch.protocol.error(error.status, error.message);
      });
      request.reply = await request.running;
    }
  }

  /** `how` is `completed`, `expired` or `cancelled`. Only the first runs what has not been run. */
  async function end(how = 'completed', batches = all) {
    for (const batch of batches.filter(({ ended }) => !ended)) {
      if (how === 'completed') await run(batch);
      batch.ended = how;
    }
  }

  function create(protocol, requests, more) {
    demand(requests.length > 0, 'a batch needs requests');
    demand(new Set(requests.map(({ id }) => id)).size === requests.length, 'custom_id must be unique');
    for (const { id, body } of requests) {
      demand(/^[\w-]{1,64}$/.test(id), 'invalid custom_id');
      demand(!body.stream && !body.speed && !body.service_tier, 'a batch can neither stream nor use the fast tier');
    }
    all.push({ id: `batch_${all.length + 1}`, protocol, requests, at: Date.now(), ...more });
    return all.at(-1);
  }

  const views = {
    anthropic: ({ id, at, ended, requests }) => ({
      id,
      created_at: new Date(at).toISOString(),
      processing_status: ended ? 'ended' : 'in_progress',
      request_counts: { processing: ended ? 0 : requests.length, succeeded: ended ? requests.length : 0 },
      results_url: ended ? `${fake.url}/v1/messages/batches/${id}/results` : null,
    }),
    responses({ id, at, ended, requests, metadata }) {
      const line = ({ id: custom_id, reply, status = 200 }) =>
        reply
          ? { custom_id, response: { status_code: status, body: reply }, error: null }
          : { custom_id, response: null, error: { code: `batch_${ended}`, message: 'not run' } };
      const file = (name, wanted) => {
        const lines = ended ? requests.filter(wanted).toReversed().map(line) : [];
        files.set(`${id}-${name}`, toLines(lines));
        return lines.length > 0 ? `${id}-${name}` : null;
      };
      return {
        id,
        metadata,
        created_at: Math.floor(at / 1000),
        status: ended ?? 'in_progress',
        output_file_id: file('output', ({ reply, status }) => reply && !status),
        error_file_id: file('errors', ({ reply, status }) => !reply || status),
      };
    },
  };

  const actions = {
    async upload({ incoming }) {
      const form = await new Response(await buffer(incoming), { headers: incoming.headers }).formData();
      demand(form.get('purpose') === 'batch' && form.get('file').name.endsWith('.jsonl'), 'invalid batch file');
      const id = `file-${files.size}`;
      files.set(id, await form.get('file').text());
      return { id };
    },
    create({ body, protocol, view }) {
      if (protocol === anthropic)
        return view(
          create(
            protocol,
            body.requests.map(({ custom_id, params }) => ({ id: custom_id, body: params })),
          ),
        );
      onlyKeys(body, 'input_file_id endpoint completion_window metadata');
      const lines = files.get(body.input_file_id).trim().split('\n').map(JSON.parse);
      demand(body.completion_window === '24h', 'invalid completion window');
      demand(
        lines.every(({ method, url }) => method === 'POST' && url === body.endpoint),
        'invalid method or url',
      );
      demand(new Set(lines.map((line) => line.body.model)).size === 1, 'a batch has one model');
      const requests = lines.map((line) => ({ id: line.custom_id, body: line.body }));
      return view(create(protocol, requests, { metadata: body.metadata }));
    },
    async list({ protocol, view }) {
      const data = all
        .filter((batch) => batch.protocol === protocol)
        .toReversed()
        .map(view);
      if (!controls.hold) await end();
      return { data, has_more: false };
    },
    async retrieve({ batch, view }) {
      if (!controls.hold && !batch().cancelled) await end('completed', [batch()]);
      return view(batch());
    },
    async cancel({ batch, view }) {
      if (batch().ended) throw new Rejection(409, 'the batch has ended', {});
      batch().cancelled = true;
      if (!controls.slowToCancel) await end('cancelled', [batch()]);
      return view(batch());
    },
    results({ protocol, batch, id }) {
      if (protocol === responses) return files.get(id);
      const { requests, ended } = batch();
      const resultOf = ({ reply, status }) => {
        if (!reply) return { type: ended === 'expired' ? 'expired' : 'canceled' };
        return status ? { type: 'errored', error: reply } : { type: 'succeeded', message: reply };
      };
      return toLines(requests.toReversed().map((request) => ({ custom_id: request.id, result: resultOf(request) })));
    },
  };

  /** What serves a path, if it is one of a batch API's. */
  return (path) => {
    const [, root, id, verb] = /^\/v1\/(messages\/batches|batches|files)(?:\/([\w-]+))?(?:\/(\w+))?$/.exec(path) ?? [];
    if (!root) return undefined;
    const protocol = root === 'messages/batches' ? anthropic : responses;
    async function serve(incoming, outgoing) {
      const collection = root === 'files' ? 'upload' : incoming.method === 'POST' ? 'create' : 'list';
      const action = verb === 'content' ? 'results' : (verb ?? (id ? 'retrieve' : collection));
      const body = action === 'create' && (await json(incoming));
      const batch = () => {
        const found = all.find((each) => each.id === id);
        if (!found) throw new Rejection(404, `no batch ${id}`, {});
        return found;
      };
      let fault = await controls.before(action);
      const value = fault
        ? undefined
        : await actions[action]({ incoming, body, protocol, id, batch, view: views[protocol.name] });
      fault ||= await controls.after(action);
      if (fault === 'drop') return outgoing.destroy();
      if (fault) throw new Rejection(fault, 'scripted failure', {});
      if (typeof value === 'string') outgoing.end(value);
      else outgoing.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    }
    return { protocol, serve };
  };
}
