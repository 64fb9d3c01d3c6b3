/** `name` is a key with its modifiers, such as `ctrl+a`, `alt+left` or `shift+enter`. */
export type Input =
  | { type: 'key'; name: string }
  | { type: 'text'; text: string }
  | { type: 'paste'; text: string }
  | { type: 'mouse'; action: 'press' | 'drag' | 'release' | 'wheel-up' | 'wheel-down'; column: number; row: number };

const esc = '\x1b';
const pasteEnd = `${esc}[201~`;
/** How long a lone Escape waits to turn out to be the start of a sequence. */
const escapeMs = 40;
/** A sequence that has plainly begun gets longer, for slow links. */
const sequenceMs = 500;
const pasteMs = 5000;

const byCode: Record<number, string> = {
  8: 'backspace',
  9: 'tab',
  13: 'enter',
  27: 'escape',
  127: 'backspace',
  57414: 'enter',
};
const byLetter: Record<string, string> = {
  A: 'up',
  B: 'down',
  C: 'right',
  D: 'left',
  H: 'home',
  F: 'end',
  Z: 'shift+tab',
  M: 'enter',
};
const byNumber: Record<number, string> = {
  1: 'home',
  3: 'delete',
  4: 'end',
  5: 'pageup',
  6: 'pagedown',
  7: 'home',
  8: 'end',
};

/** Turns what a terminal sends into keys, pastes and mouse reports, however it is split across reads. */
export function createDecoder(emit: (inputs: Input[]) => void): (chunk: string) => void {
  let pending = '';
  let pasted: string | undefined;
  let timer: NodeJS.Timeout | undefined;

  function drain(timedOut: boolean): void {
    const inputs: Input[] = [];
    while (pending || (timedOut && pasted !== undefined)) {
      if (pasted !== undefined) {
        const end = pending.indexOf(pasteEnd);
        const whole = end !== -1 || timedOut;
        // The last few characters may be the start of the closing mark.
        const taken = end !== -1 ? end : timedOut ? pending.length : Math.max(0, pending.length - pasteEnd.length);
        pasted += pending.slice(0, taken);
        pending = pending.slice(whole ? taken + pasteEnd.length : taken);
        if (!whole) break;
        inputs.push(paste(pasted));
        pasted = undefined;
        continue;
      }
      const read =
        readOne(pending) ??
        (timedOut ? { length: pending.length, input: pending.length <= 2 ? lone(pending) : undefined } : undefined);
      if (!read) break;
      if (pending.startsWith(`${esc}[200~`)) pasted = '';
      else if (read.input) inputs.push(read.input);
      pending = pending.slice(read.length);
    }
    if (pending || pasted !== undefined)
      timer = setTimeout(drain, pasted !== undefined ? pasteMs : pending.length > 1 ? sequenceMs : escapeMs, true);
    if (inputs.length > 0) emit(inputs);
  }

  return (chunk) => {
    clearTimeout(timer);
    // Where the terminal does not mark pastes, several lines in one read can only be one.
    if (!pending && pasted === undefined && !chunk.includes(esc) && /[^\r]\r+[^\r]/.test(chunk))
      return emit([paste(chunk)]);
    pending += chunk;
    drain(false);
  };
}

const key = (name: string): Input => ({ type: 'key', name });
const paste = (text: string): Input => ({ type: 'paste', text: text.replace(/\r\n?/g, '\n') });
const lone = (text: string): Input => key(text === esc ? 'escape' : `alt+${text.charAt(1)}`);

function controlName(code: number): string {
  return byCode[code] ?? `ctrl+${String.fromCharCode(code + 64).toLowerCase()}`;
}

/** Nothing where the text ends in the middle of a sequence. A sequence that means nothing to us is dropped. */
function readOne(text: string): { length: number; input?: Input } | undefined {
  if (!text.startsWith(esc)) {
    const run = /^\P{Cc}+/u.exec(text)?.[0];
    return run
      ? { length: run.length, input: { type: 'text', text: run } }
      : { length: 1, input: key(controlName(text.charCodeAt(0))) };
  }
  const second = text.charAt(1);
  if (second === '') return undefined;
  if (second === esc) return { length: 1, input: key('escape') };
  if (second === ']' || second === 'P') {
    const ends = [text.indexOf('\x07') + 1, text.indexOf(`${esc}\\`, 1) + 2].filter((end) => end > 2);
    return ends.length > 0 ? { length: Math.min(...ends) } : undefined;
  }
  if (second !== '[' && second !== 'O') {
    // Nobody types Alt with a slash or a bang: that was Escape, and a command close behind it.
    if ('/!'.includes(second)) return { length: 1, input: key('escape') };
    const character = String.fromCodePoint(text.codePointAt(1) ?? 0);
    return {
      length: 1 + character.length,
      input: key(`alt+${/\p{Cc}/u.test(second) ? controlName(second.charCodeAt(0)) : character}`),
    };
  }
  const [body = '', parameters = '', final] = /^([0-?]*)[ -/]*([@-~])?/.exec(text.slice(2, 66)) ?? [];
  if (!final) return 2 + body.length === text.length ? undefined : { length: 2 + body.length };
  return {
    length: 2 + body.length,
    input: second === '[' && final === 'M' && !parameters ? undefined : sequence(parameters, final),
  };
}

function sequence(parameters: string, final: string): Input | undefined {
  const [first = 1, second = 1, third = 0] = parameters
    .replace(/^</, '')
    .split(';')
    .map((part) => Number.parseInt(part || '1', 10));
  if (parameters.startsWith('<')) {
    const place = { type: 'mouse', column: second - 1, row: third - 1 } as const;
    if (first & 64) return first & 2 ? undefined : { ...place, action: first & 1 ? 'wheel-down' : 'wheel-up' };
    return (first & 3) === 0
      ? { ...place, action: final === 'm' ? 'release' : first & 32 ? 'drag' : 'press' }
      : undefined;
  }
  const bits = second - 1;
  const modifiers = `${bits & 4 ? 'ctrl+' : ''}${bits & 2 ? 'alt+' : ''}${bits & 1 ? 'shift+' : ''}`;
  // The two ways in which terminals report keys that have no bytes of their own, such as Shift+Enter.
  const code = final === 'u' ? first : final === '~' && first === 27 ? third : undefined;
  if (code === undefined) {
    const name = final === '~' ? byNumber[first] : byLetter[final];
    return name && final !== 'M' ? key(modifiers + name) : name && !parameters ? key(name) : undefined;
  }
  if (byCode[code]) return key(modifiers + byCode[code]);
  if (!(code >= 32 && code < 0xd800)) return undefined;
  const character = String.fromCharCode(code);
  return bits & 6 ? key(modifiers + character) : { type: 'text', text: bits & 1 ? character.toUpperCase() : character };
}
