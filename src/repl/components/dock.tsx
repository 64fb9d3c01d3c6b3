import { Box, Text } from 'ink';
import TextInput from 'ink-text-input';
import type { EditorView } from '../composer/editor.ts';
import { cells, oneLine } from '../look/cells.ts';
import type { Theme } from '../look/theme.ts';
import type { PanelView } from '../panels/panel.ts';
import { type ChoiceRow, Choices } from './choices.tsx';
import { Footer, type FooterProps } from './footer.tsx';

/** Everything below the transcript, from top to bottom. */
export type DockProps = {
  queued: string[];
  /** Shown in the top rule. */
  notice?: string;
  title: string[];
  choices: ChoiceRow[];
  field?: NonNullable<PanelView['field']> & { placeholder?: string };
  editor?: EditorView;
  /** Shown in the bottom rule. */
  hints: string[];
  /** It takes the footer's place. */
  menu: ChoiceRow[];
  footer: FooterProps;
};

type Sized = { width: number; theme: Theme };

function Rule({ label, width, theme }: Sized & { label?: string }) {
  const text = label ? ` ${oneLine(label, width - 6, theme)} ` : '';
  const line = (length: number) => theme.glyphs.horizontal.repeat(length);
  return <Text>{theme.dim(text ? line(width - cells(text) - 2) + text + line(2) : line(width))}</Text>;
}

export function Dock({
  queued,
  notice,
  title,
  choices,
  field,
  editor,
  hints,
  menu,
  footer,
  width,
  theme,
}: DockProps & Sized) {
  const sized = { width, theme };
  const mark = theme.accent(editor?.mark ?? theme.glyphs.prompt);
  const blank = editor?.rows.length === 1 && editor.rows[0] === '';
  const rows = blank ? [theme.dim(oneLine(editor.placeholder ?? '', width - 2, theme))] : (editor?.rows ?? []);
  return (
    <Box flexDirection="column" width={width}>
      {queued.length > 0 && (
        <Text>{queued.map((text) => theme.dim(`  queued: ${oneLine(text, width - 10, theme)}`)).join('\n')}</Text>
      )}
      {(title.length > 0 || editor) && <Rule label={notice} {...sized} />}
      {title.length > 0 && <Text>{title.map((line) => theme.bold(line)).join('\n')}</Text>}
      {choices.length > 0 && <Choices rows={choices} {...sized} />}
      {field && (
        <Text wrap="truncate-start">
          {mark}{' '}
          <TextInput
            key={field.id}
            value={field.value}
            mask={field.masked ? '*' : undefined}
            placeholder={field.placeholder}
            onChange={field.onChange}
          />
        </Text>
      )}
      {editor && <Text>{rows.map((row, index) => `${index === 0 ? mark : ' '} ${row}`).join('\n')}</Text>}
      <Rule label={hints.join(` ${theme.glyphs.dot} `)} {...sized} />
      {menu.length > 0 ? <Choices rows={menu} {...sized} /> : <Footer {...footer} {...sized} />}
    </Box>
  );
}
