import { EventEmitter } from 'node:events';
import { Box, type Instance, render } from 'ink';
import type { Theme } from '../look/theme.ts';
import { Dock, type DockProps } from './dock.tsx';
import { Header, type HeaderProps } from './header.tsx';

export type ChromeProps = { header: HeaderProps; dock: DockProps; width: number };
export type ChromeRows = { header: string; dock: string[] };

export type Chrome = ReturnType<typeof createChrome>;

/** Ink lays out the header and the dock into a stream of ours. The painter, not Ink, puts them on the screen. */
export function createChrome(theme: Theme) {
  let output = '';
  let typed: string | null = null;
  const nothing = () => {};
  const stdout = Object.assign(new EventEmitter(), {
    columns: 80,
    write(text: string) {
      output = text;
      return true;
    },
  });
  const stdin = Object.assign(new EventEmitter(), {
    isTTY: true,
    ...{ setRawMode: nothing, setEncoding: nothing, ref: nothing, unref: nothing },
    read() {
      const text = typed;
      typed = null;
      return text;
    },
  });
  let instance: Instance | undefined;
  let last: { key: string; rows: ChromeRows } | undefined;

  return {
    /** Lays out again only where something has changed, which a streaming reply does not do. */
    draw(props: ChromeProps): ChromeRows {
      const key = JSON.stringify(props);
      if (last?.key === key) return last.rows;
      const { header, dock, width } = props;
      stdout.columns = width;
      const tree = (
        <Box flexDirection="column" width={width}>
          <Header {...header} width={width} theme={theme} />
          <Dock {...dock} width={width} theme={theme} />
        </Box>
      );
      const streams = { stdout: stdout as unknown as NodeJS.WriteStream, stdin: stdin as unknown as NodeJS.ReadStream };
      if (instance) instance.rerender(tree);
      else
        instance = render(tree, {
          ...streams,
          debug: true,
          patchConsole: false,
          exitOnCtrlC: false,
          isScreenReaderEnabled: false,
        });
      const [top = '', ...rest] = output.split('\n');
      last = { key, rows: { header: top, dock: rest } };
      return last.rows;
    },

    /** For the form field in the dock. */
    type(bytes: string): void {
      if (!bytes) return;
      typed = bytes;
      stdin.emit('readable');
      last = undefined;
    },
  };
}
