import { closeSync, openSync } from 'node:fs';
import { isatty } from 'node:tty';

/** Keeps the process alive when its terminal goes away. Gives the function to call on noticing that some other way. */
export function onHangUp(handle: () => void): () => void {
  const terminals = [0, 1, 2].filter((descriptor) => isatty(descriptor));
  let gone = false;
  function hangUp(): void {
    if (gone) return;
    gone = true;
    handle();
    // Node aborts at exit when it cannot restore a terminal's mode. A closed descriptor is the next one opened.
    for (const descriptor of terminals) {
      closeSync(descriptor);
      openSync('/dev/null', 'r+');
    }
  }
  // The shell and the kernel each send one, so the handler stays.
  process.on('SIGHUP', hangUp);
  if (terminals.includes(0)) process.stdin.on('error', hangUp);
  return hangUp;
}
