import { spawn } from '@lydell/node-pty';
import xterm from '@xterm/headless';

export const keys = {
  enter: '\r',
  escape: '\x1b',
  tab: '\t',
  shiftTab: '\x1b[Z',
  backspace: '\x7f',
  up: '\x1b[A',
  down: '\x1b[B',
  right: '\x1b[C',
  left: '\x1b[D',
  home: '\x1b[H',
  end: '\x1b[F',
  pageUp: '\x1b[5~',
  pageDown: '\x1b[6~',
  wheelUp: '\x1b[<64;10;5M',
  ctrl: (letter) => String.fromCharCode(letter.toUpperCase().charCodeAt(0) - 64),
  paste: (text) => `\x1b[200~${text}\x1b[201~`,
};

/** A program in a real pty, whose output a headless terminal interprets. */
export function startTerminal(file, args, { cwd, env, columns = 80, rows = 24, patienceMs = 60_000 }) {
  const screen = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true });
  const pty = spawn(file, args, {
    cwd,
    env: { TERM: 'xterm-256color', ...env },
    name: 'xterm-256color',
    cols: columns,
    rows,
  });
  const watchers = new Set();
  const lines = () =>
    Array.from({ length: screen.rows }, (_, row) =>
      screen.buffer.active
        .getLine(screen.buffer.active.baseY + row)
        .translateToString(true, 0, screen.cols)
        .trimEnd(),
    );

  const terminal = {
    pty,
    screen,
    lines,
    /** Everything that the program has written. */
    output: '',
    running: true,
    exited: new Promise((resolve) => {
      pty.onExit(({ exitCode }) => {
        terminal.running = false;
        screen.write('', () => resolve(exitCode));
      });
    }),
    text: () => lines().join('\n'),
    type: (text) => pty.write(text),
    beforeCursor() {
      const { active } = screen.buffer;
      return active.getLine(active.baseY + active.cursorY).translateToString(false, 0, active.cursorX);
    },

    /** Resolves with the screen once it shows the text, matches the pattern, or satisfies the function. */
    sees(wanted) {
      const holds = (text) =>
        typeof wanted === 'function'
          ? wanted(text)
          : wanted instanceof RegExp
            ? wanted.test(text)
            : text.includes(wanted);
      const failure = new Error();
      return new Promise((resolve, reject) => {
        const timer = setTimeout(
          () => reject(Object.assign(failure, { message: `The screen never showed ${wanted}:\n${terminal.text()}` })),
          patienceMs,
        );
        const look = () => {
          const text = terminal.text();
          // A frame that has only partly arrived is not yet what a person would see.
          if (screen.modes.synchronizedOutputMode || !holds(text)) return;
          clearTimeout(timer);
          watchers.delete(look);
          resolve(text);
        };
        watchers.add(look);
        look();
      });
    },

    /** Types a line, waits for it to show, and presses Enter. */
    async send(text) {
      terminal.type(text);
      await terminal.sees(() => terminal.beforeCursor().endsWith(text.slice(-8)));
      terminal.type(keys.enter);
    },

    resize(width, height) {
      screen.resize(width, height);
      pty.resize(width, height);
    },

    async close() {
      if (terminal.running) pty.kill('SIGKILL');
      await terminal.exited;
    },
  };

  pty.onData((data) => {
    terminal.output += data;
    screen.write(data, () => {
      for (const look of watchers) look();
    });
  });
  return terminal;
}
