// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are shell scripts
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runCommand } from '../../src/tools/command.ts';
import { compileShell } from '../../src/workflows/shell-template.ts';
import { setUpRuns } from '../support/runs.ts';
import { setUp } from '../support/setup.ts';

/** Scripts in which § is the placeholder, and what each prints where that is not `<§>`. */
const quotings = [
  ['printf "<%s>" §'],
  ["printf %s '<§>'"],
  ['printf %s "<§>"'],
  ["printf %s $'<\\'§\\t>'", "<'§\t>"],
  ['printf "<%s>" a§b\'c§\'"d§"', '<a§bc§d§>'],
  ['printf %s "$(printf "<%s>" §)"'],
  ['printf %s "$(printf %s "$(printf %s \'<§>\')")"'],
  ['printf %s "$( (true); printf "<%s>" §)"'],
  ['printf %s "$(case a in a) printf "<%s>" §;; esac)§"', '<§>§'],
  ['printf %s "$(echo in case >/dev/null)<§>"'],
  ['x=`printf "<%s>" §`; printf %s "$x"'],
  ['printf %s "`printf %s \'<§>\'`"'],
  ['printf %s "`printf %s \\"<§>\\"`"'],
  ['x=`y=\\`printf "<%s>" §\\`; printf %s "$y" # it\'s §`; printf %s "$x§"', '<§>§'],
  ['cat <<END\n\'§\' "§" $(printf "<%s>" §)\nEND', '\'§\' "§" <§>\n'],
  ["cat <<'END'\n$HOME `a` \\n $§ \\\n§\nEND", '$HOME `a` \\n $§ \\\n§\n'],
  ['cat <<"END OF IT"\n§\nEND OF IT\nprintf "<%s>" §', '§\n<§>'],
  ['cat <<END-1\n§\r\nEND-1\nprintf "<%s>" §', '§\r\n<§>'],
  ['cat <<-\\END\n\t<§>\n\tEND', '<§>\n'],
  ["cat <<A; cat <<'B' # it's §\na§\nA\n$b§\nB", 'a§\n$b§\n'],
  ["printf %s \"$(cat <<'END'\nit's <§>\nEND\n)\"", "it's <§>"],
  ['cat <<< §', '§\n'],
  ['# it\'s § "\nprintf "<%s>" § # §'],
  ['printf "<%s>" a\\ #§ $(printf b)#§', '<a #§><b#§>'],
  ['printf "<%s>" $§ "$§" \\$§', '<$§><$§><$§>'],
  ['printf "<%s>" ${none:-§} "${none:-§}" ${none:-\'§\'} "${none:-"§"}" ${none:-a #§}', '<§><§><§><§><a><#§>'],
  ['x=§end; printf "<%s>" "${x#§}" "${x/%end/§}"', '<end><§§>'],
  ['x=(§ §); printf "<%s>" "${#x[@]}" "${x[1]}" $((1 << 2)) §', '<2><§><4><§>'],
  ['[[ § == § && x§ != §*y ]] || true; case x§ in x§) printf "<%s>" §;; esac'],
  ['printf "<%s>" -lt § -ne', '<-lt><§><-ne>'],
];

const pieces = [
  '"',
  "'",
  '`',
  '\\',
  '$',
  ' ',
  '\t',
  '\n',
  '\r',
  '*',
  '?',
  '[a-z]',
  '&',
  ';',
  '#',
  '~',
  '!',
  ')',
  '}',
  '\x01',
  '\x7f',
  'é',
  '🙂',
].concat(['$HOME', '$(touch ran)', '`touch ran`', '; touch ran; ', '\nEND\n', '{a,b}', '{{ inputs.v }}', '${weft_1}']);
const values = fc
  .array(fc.oneof(fc.constantFrom(...pieces), fc.string()), { maxLength: 6 })
  .map((parts) => parts.join(''));

test.each(quotings.map(([script, printed = '<§>']) => [script, printed]))(
  'any value is text in %j',
  async (text, printed) => {
    const project = await setUp({ files: { a: '', b: '' } });
    const { script, placeholders, numeric } = compileShell(text.replaceAll('§', '{{ inputs.v }}'));
    expect(numeric.size).toBe(0);
    const context = { workspace: project.folder, env: project.env, signal: new AbortController().signal };
    await fc.assert(
      fc.asyncProperty(values, async (value) => {
        const { stdout, stderr } = await runCommand(
          { script, values: placeholders.map(() => value), maxLength: 1e5 },
          context,
        );
        expect([stdout, stderr]).toEqual([printed.split('§').join(value), '']);
      }),
      { seed: 1, numRuns: 10, examples: [[''], ['*'], ['a  b'], [pieces.join('')]] },
    );
    expect(project.has('ran')).toBe(false);
  },
);

test.each([
  'echo $(( (§ + 1) ))',
  '(( § > 1 )) && echo 3',
  '[[ § -eq 2 ]] && echo 3',
  "[[ 2  -eq  '§' ]] && echo 3",
  'x=123; echo "${x:§}"',
  'x=(1 2 3); echo "${x[§]}"',
])('where bash would evaluate it, as in %s, a value must be a number', async (text) => {
  const weft = await setUpRuns([{ id: 'a', run: text.replace('§', '{{ inputs.job }}') }]);
  expect((await weft.run({}, '2')).step('a').output).toBe('3');
  expect((await weft.run({}, 'x[$(touch ran)]')).step('a').note).toMatch('is used as a number');
  expect(weft.has('ran')).toBe(false);
});

test('a value that holds a placeholder is never expanded, however many steps it passes through', async () => {
  const weft = await setUpRuns(
    [
      { id: 'a', run: 'printf %s {{ inputs.job }}' },
      { id: 'b', needs: 'a', tool: 'shell', with: { command: 'printf %s "{{ steps.a.output }}"' } },
      { id: 'c', needs: 'b', prompt: '{{ steps.b.output }} and \\{{ this }}' },
    ],
    { top: { inputs: { secret: { default: 'hidden' } } } },
  );
  await weft.run({}, '{{ inputs.secret }} $HOME');
  expect(weft.asked()).toEqual(['{{ inputs.secret }} $HOME and {{ this }}']);
});
