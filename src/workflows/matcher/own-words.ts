/** A request is at the start of a message or at its end, so no more than this is read of each. */
const edge = 700;
/** A longer message is read as if it were cut there, with no request at its end. */
const maxLength = 32_000;

const fence = /(```|~~~|""")[\s\S]*?(\1|$)/g;
const foldedPaste = /\[Pasted #\d+[^\]\n]*\]/g;
const quotation = /"[^"]*"|“[^”]*”|«[^»]*»|‘[^’]*’|`[^`]*`|(?<![^\s(:])'[^'\n]+'(?![^\s.,;:!?)])/g;
/** Quoted mail, indented output, list items, comments, diffs, log lines, `Name: value` headers, and code. */
const pastedLine =
  /^(\s{2,}|\t|\s*([>#$|+*•<{[@-]|\/[/*]|\d+[.):-]|at \S+ ?\(|(From|To|Subject|Date|TODO|FIXME|INFO|WARN|DEBUG|ERROR|FAIL)\b[: ]|\S*(Error|Exception)\b:|Traceback|[a-z]+\([^)]*\)!?: |[a-z]+: \w+$|[0-9a-f]{7,40} ))|[{};]\s*$/;
const faultSign = /(Error|Exception)\b|Traceback|\bFAIL|\bERROR\b|panic|Segmentation fault|\berror[:[]/;
const plainLine = /^(?:I|[A-Z]?[a-z]+),? (?:[\w ,.?!/#-]|(?<=[a-z])'(?=[a-z]))*$/;
const letter = /^(hi|hello|hey|dear) (?!there|weft)\S+( \S+)?,\s*\n|^(From|Subject): /i;

export type OwnWords = { paragraphs: string[]; showsFault: boolean; pasted: boolean };

/** What the user says in a message, without what they quote or paste. A quotation becomes the word `"`. */
export function ownWords(message: string): OwnWords {
  const whole = message.slice(0, maxLength).normalize('NFC').trim();
  const ends = whole.length > edge * 2 ? whole.slice(0, edge) + whole.slice(-edge) : whole;
  const showsFault = faultSign.test(ends);
  // Most messages are one line of plain words, and compiling the other patterns takes longer than reading one.
  if (whole.length < edge && plainLine.test(whole)) return { paragraphs: [whole], showsFault, pasted: false };
  if (letter.test(ends)) return { paragraphs: [], showsFault, pasted: true };

  const unfenced = whole.replace(fence, '\n\n').replace(foldedPaste, ' " ').replaceAll('\r', '').trim();
  const cut = unfenced.length > edge * 2;
  const tail = unfenced.slice(-edge);
  const text = cut
    ? `${unfenced.slice(0, edge)}\n\n${message.length <= maxLength && tail.includes('\n\n') ? tail.slice(tail.lastIndexOf('\n\n')) : ''}`
    : unfenced;
  const lines = text.replace(quotation, ' " ').split('\n');
  const own = lines.map((line) => (pastedLine.test(line.replace(/^ " +/, '" ')) ? '' : line));
  const paragraphs = own
    .join('\n')
    .replaceAll('’', "'")
    .split(/\n\s*\n/)
    .filter((paragraph) => paragraph.trim());
  return {
    paragraphs: paragraphs.length > 2 ? ([paragraphs[0], paragraphs.at(-1)] as string[]) : paragraphs,
    showsFault,
    pasted: /```|~~~/.test(whole) || own.some((line, index) => line !== lines[index]),
  };
}
