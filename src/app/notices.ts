export type Notices = ReturnType<typeof createNotices>;

/** Things that the user should hear of once, and that stop nothing. They are kept until someone listens. */
export function createNotices() {
  const told = new Set<string>();
  let listener: ((text: string) => void) | undefined;
  return {
    tell(text: string): void {
      if (told.has(text)) return;
      told.add(text);
      listener?.(text);
    },
    listen(next: (text: string) => void): void {
      listener = next;
      for (const text of told) next(text);
    },
  };
}
