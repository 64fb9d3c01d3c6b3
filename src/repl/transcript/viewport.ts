/** A long text in parts, of which only those in sight are ever laid out. */
export type Parts = { length: number; lines(index: number): string[] };

type Position = { part: number; line: number };

export type Viewport = ReturnType<typeof createViewport>;

/** Follows the end of the text until the user scrolls, and then holds its place whatever is added below. */
export function createViewport(fromTop = false) {
  let top: Position | undefined = fromTop ? { part: 0, line: 0 } : undefined;

  function move(parts: Parts, from: Position, by: number): Position {
    let { part, line } = { part: from.part, line: from.line + by };
    while (line < 0 && part > 0) line += parts.lines(--part).length;
    while (part < parts.length && line >= parts.lines(part).length) line -= parts.lines(part++).length;
    return { part, line: Math.max(0, line) };
  }

  const lastPage = (parts: Parts, height: number) => move(parts, { part: parts.length, line: 0 }, -height);

  /** The first row in sight. Once the end is in sight too, the view follows it again. */
  function start(parts: Parts, height: number): Position {
    const end = lastPage(parts, height);
    if (!top) return end;
    // A part is shorter after the window widens.
    const line = top.part < parts.length ? Math.min(top.line, Math.max(0, parts.lines(top.part).length - 1)) : 0;
    top = top.part < end.part || (top.part === end.part && line < end.line) ? { part: top.part, line } : undefined;
    return top ?? end;
  }

  return {
    get following() {
      return top === undefined;
    },
    rows(parts: Parts, height: number): string[] {
      const rows: string[] = [];
      for (let { part, line } = start(parts, height); part < parts.length && rows.length < height; part++, line = 0) {
        rows.push(...parts.lines(part).slice(line, line + height - rows.length));
      }
      return rows;
    },
    scroll(parts: Parts, height: number, by: number): void {
      top = move(parts, start(parts, height), by);
    },
    /** To the start of a part, or as near as the end of the text allows. */
    toTop(part = 0): void {
      top = { part, line: 0 };
    },
    toEnd(): void {
      top = undefined;
    },
  };
}
