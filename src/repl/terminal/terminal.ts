import { once } from 'node:events';
import { onHangUp } from './hang-up.ts';
import { createDecoder, type Input } from './keys.ts';
import { createPainter, type Frame } from './painter.ts';

export type TerminalListener = { input(inputs: Input[]): void; redraw(): void; hungUp(): void };

export type Terminal = ReturnType<typeof openTerminal>;

// The alternate screen, no wrapping at the margin, marked pastes, and Shift+Enter told from Enter in both protocols.
const modesOn = '\x1b[?1049h\x1b[?7l\x1b[?2004h\x1b[>1u\x1b[>4;1m';
const modesOff = '\x1b[?2026l\x1b[>4m\x1b[<u\x1b[?2004l\x1b[?7h\x1b[m\x1b[?25h\x1b[?1049l';
const mouseMode = (on: boolean) => `\x1b[?1002${on ? 'h' : 'l'}\x1b[?1006${on ? 'h' : 'l'}`;

/** Takes over the terminal, and gives it back as it was however the process ends. Input is kept until `listen`. */
export function openTerminal() {
  const { stdin, stdout } = process;
  const painter = createPainter();
  const early: Input[] = [];
  const ownConsole = globalThis.console;
  let listener: TerminalListener | undefined;
  let state: 'off' | 'on' | 'gone' = 'off';
  let mouse = true;
  let behind = false;

  // Node writes to a terminal synchronously, so a connection that has gone quiet would freeze the work with the screen.
  const setBlocking = (blocking: boolean) =>
    (stdout as unknown as { _handle: { setBlocking(on: boolean): void } })._handle.setBlocking(blocking);

  function enter(): void {
    if (state !== 'off') return;
    state = 'on';
    stdin.setRawMode(true).resume();
    stdout.write(modesOn + mouseMode(mouse));
    setBlocking(false);
    // Libraries print warnings, which would land in the middle of the screen.
    globalThis.console = { ...ownConsole, log() {}, warn() {}, error() {} };
    repaint();
  }

  function leave(): void {
    if (state !== 'on') return;
    state = 'off';
    globalThis.console = ownConsole;
    setBlocking(true);
    stdout.write(mouseMode(false) + modesOff);
    stdin.setRawMode(false).pause();
  }

  async function release(): Promise<void> {
    leave();
    if (state === 'off') await new Promise((resolve) => stdout.write('', resolve));
  }

  function repaint(): void {
    painter.reset();
    listener?.redraw();
  }

  function write(text: string): void {
    if (state !== 'on' || !text) return;
    stdout.write(text, () => {
      if (!behind || stdout.writableLength > 0) return;
      behind = false;
      listener?.redraw();
    });
  }

  const hangUp = onHangUp(() => {
    state = 'gone';
    stdin.destroy();
    listener?.hungUp();
  });
  stdin.setEncoding('utf8').on(
    'data',
    createDecoder((inputs) => (listener ? listener.input(inputs) : early.push(...inputs))),
  );
  stdin.on('end', hangUp);
  stdout.on('error', hangUp).on('resize', repaint);
  process.on('exit', leave);
  enter();

  return {
    get active() {
      return state === 'on';
    },
    get lent() {
      return state === 'off';
    },
    get size() {
      return { width: Math.max(20, stdout.columns || 80), height: Math.max(6, stdout.rows || 24) };
    },
    listen(given: TerminalListener): void {
      listener = given;
      if (state === 'gone') given.hungUp();
      else given.input(early.splice(0));
    },
    /** A frame is dropped while the terminal is still taking in the last one. */
    paint(frame: Frame): void {
      if (stdout.writableLength > 0) behind = true;
      else if (state === 'on') write(painter.paint(frame));
    },
    write,
    repaint,
    leave,
    release,
    toggleMouse(): boolean {
      mouse = !mouse;
      write(mouseMode(mouse));
      return mouse;
    },
    /** Lends the terminal to another program. */
    async lend<T>(work: () => Promise<T>): Promise<T> {
      await release();
      try {
        return await work();
      } finally {
        enter();
      }
    },
    suspend(): Promise<unknown> {
      return this.lend(async () => {
        // Where there is no shell to stop us, the signal is dropped and nothing would continue us.
        const continued = once(process, 'SIGCONT', { signal: AbortSignal.timeout(200) }).catch(() => {});
        process.kill(0, 'SIGTSTP');
        await continued;
      });
    },
  };
}
