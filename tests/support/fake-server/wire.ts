/** With `headers`, it was scripted; without, the request was invalid. */
export class Rejection extends Error {
  constructor(status, message, headers = undefined) {
    super(message);
    Object.assign(this, { status, headers });
  }
}

export function demand(condition, message) {
  if (!condition) throw new Rejection(400, message);
}

export function onlyKeys(object, allowed) {
  for (const key of Object.keys(object))
    demand(allowed.split(' ').includes(key), `${key}: Extra inputs are not permitted`);
}

/** Every call has one result before anything else is said, and no result lacks its call. */
export function demandPairs(messages) {
  let open = new Set();
  for (const message of messages) {
    if (message.role === 'tool') demand(open.delete(message.id), `tool result ${message.id} has no call`);
    else {
      demand(open.size === 0, `tool calls were found without results: ${[...open]}`);
      open = new Set(message.calls?.map(({ id }) => id));
    }
  }
  demand(open.size === 0, `tool calls were found without results: ${[...open]}`);
}

export const tokens = (text) => Math.ceil(Buffer.byteLength(text) / 4);
export const split = (text = '') => text.match(/[\s\S]{1,24}/gu) ?? [];
export const event = (data) => `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`;

export const openAiError = (status, message) => ({
  error: { message, type: status === 400 ? 'invalid_request_error' : 'server_error', code: null },
});
export const openAiModels = { object: 'list', data: [{ id: 'fake-model', object: 'model' }] };
