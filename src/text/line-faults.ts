import { parse } from 'node:path';
import { UserError } from './user-error.ts';

type LineFault = { line: number; reason: string };

function listing(faults: LineFault[], untold: number, place: (line: number) => string): string {
  const lines = faults.map(({ line, reason }) => `${place(line)}: ${reason}`);
  return [...lines, ...(untold > 0 ? [`And ${untold} more.`] : [])].join('\n');
}

/** What is wrong with a file, by line. `untold` counts the faults that are not listed. */
export class LineFaults extends UserError {
  constructor(
    readonly file: string,
    readonly lines: LineFault[],
    readonly untold = 0,
  ) {
    super(listing(lines, untold, (line) => `${file}:${line}`));
  }
}

/** An error's message for someone who is looking at the text called `name`. Any other file is still named. */
export function messageWithin(name: string, error: UserError): string {
  return error instanceof LineFaults && parse(error.file).name === name
    ? listing(error.lines, error.untold, (line) => `Line ${line}`)
    : error.message;
}
