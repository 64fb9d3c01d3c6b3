import { render } from 'ink-testing-library';
import { expect, test, vi } from 'vitest';
import { choiceRows } from '../../src/repl/components/choices.tsx';
import { Dock } from '../../src/repl/components/dock.tsx';
import { Footer } from '../../src/repl/components/footer.tsx';
import { Header } from '../../src/repl/components/header.tsx';
import { createTheme } from '../../src/repl/look/theme.ts';

const theme = createTheme({ LANG: 'C.UTF-8', NO_COLOR: '1' }, true);
const footer = {
  folder: '~/code/shop',
  branch: 'main',
  model: 'anthropic/claude-sonnet-5-6',
  mode: 'read-only',
  context: 0.42,
  spentUsd: 1.5,
  budgetUsd: 5,
};
const dock = (props) => (
  <Dock {...{ queued: [], title: [], choices: [], hints: [], menu: [], footer, width: 60, theme, ...props }} />
);
const words = (element) => render(element).lastFrame().replace(/ +/g, ' ');

test('the header names the thread and its world, and counts what runs and what needs the user', () => {
  expect(words(<Header title="Fix the cart" world="shop" running={2} needsYou={1} width={100} theme={theme} />)).toBe(
    'Weft Fix the cart · world shop Activity 2 running, 1 needs you',
  );
});

test('the footer shows everything when wide, and keeps mode, context and money when narrow', () => {
  expect(words(<Footer {...footer} width={100} theme={theme} />)).toBe(
    '~/code/shop (main) anthropic/claude-sonnet-5-6 · read-only · 42% context · $1.50 of $5.00',
  );
  expect(words(<Footer {...footer} width={60} theme={theme} />)).toBe(
    'shop (main) claude-sonnet-5-6 read-only 42% ctx $1.50/$5.00',
  );
});

test('a long list scrolls to keep the selected choice in sight', () => {
  const choices = Array.from({ length: 50 }, (_, index) => ({ label: `choice ${index}` }));
  const lines = render(dock({ title: ['Pick one'], choices: choiceRows(choices, 30, 3) }))
    .lastFrame()
    .split('\n');
  expect(lines.slice(1, 5)).toEqual(['Pick one', '  choice 29', '› choice 30', '  choice 31']);
});

test("the menu takes the footer's place, and queued messages stand above the composer", () => {
  const editor = { rows: ['/he'], row: 0, column: 3 };
  const frame = render(
    dock({ editor, queued: ['later'], menu: [{ label: '/help', summary: 'List them', selected: true }] }),
  ).lastFrame();
  expect(frame.split('\n').filter((line) => !line.startsWith('─'))).toEqual([
    '  queued: later',
    '› /he',
    '› /help  List them',
  ]);
});

test('a masked field takes keys and shows none of them', async () => {
  const onChange = vi.fn();
  const { stdin, lastFrame } = render(
    dock({ title: ['Key'], field: { id: 1, value: 'secret', masked: true, onChange } }),
  );
  stdin.write('s');
  await expect.poll(() => onChange.mock.calls).toEqual([['secrets']]);
  expect([lastFrame().includes('******'), lastFrame().includes('secret')]).toEqual([true, false]);
});
