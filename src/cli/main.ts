import { CommanderError, Command as Program } from 'commander';
import { version } from '../../package.json';
import { type App, createApp } from '../app/app.ts';
import { untrustedLine } from '../app/folder-review.ts';
import { askingForPrices } from '../commands/ask-price.ts';
import type { Command, CommandInput, Option } from '../commands/command.ts';
import { commands } from '../commands/commands.ts';
import { formOfLines } from '../commands/input-form.ts';
import { startRequest } from '../commands/plain-request.ts';
import { readRunOptions, runOptions } from '../commands/run-options.ts';
import { suggest } from '../text/nearest.ts';
import { printable } from '../text/printable.ts';
import { UserError } from '../text/user-error.ts';
import { createOutput, type Output } from './output.ts';
import { overview } from './overview.ts';
import { editText, readPiped, readSecret, terminalAsker } from './stdin.ts';
import { present, watchRun } from './watch-run.ts';

const outputOptions: Option[] = [
  { name: 'json', summary: 'print one JSON document' },
  { name: 'events', summary: "print the run's events as JSON Lines" },
];

export async function main(root: string): Promise<never> {
  // A terminal that hangs up, or a pipe that closes, must not take the work down with it.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  // No stack is ever shown, and Node writes one out for every missing file, for which V8 counts the bundle's lines.
  Error.prepareStackTrace = String;
  const output = createOutput(
    process.argv.includes('--json') ? 'json' : process.argv.includes('--events') ? 'events' : 'text',
  );
  let code = 0;
  let app: App | undefined;
  const open = () => (app = createApp({ root, workspace: process.cwd(), env: process.env }));
  try {
    await buildProgram(open, output, (exit) => (code = exit)).parseAsync();
  } catch (error) {
    if (!(error instanceof CommanderError)) code = output.fail(error, app?.engine.redact);
    else if (error.code === 'commander.help') code = error.exitCode && 2;
    else if (error.exitCode !== 0) code = output.fail(new UserError(error.message.replace(/^error: /, '')));
  }
  await output.drain();
  // Providers' keep-alive sockets would otherwise hold the process for seconds.
  return process.exit(code);
}

function buildProgram(open: () => App, output: Output, exitWith: (code: number) => void): Program {
  const program = new Program('weft')
    .exitOverride()
    // Bad usage is reported as any other refusal is, so that --json has its document.
    .configureOutput({ outputError: () => {} })
    .version(version)
    .enablePositionalOptions()
    .showSuggestionAfterError();
  program
    .description('A terminal chat that runs jobs as workflows.')
    .helpCommand(true)
    .allowExcessArguments()
    .option('-p, --print [text]', 'one turn without a screen; piped input is added')
    .option('-c, --continue', "continue this folder's last thread")
    .option('--thread <id>', 'continue that thread');
  const rootOptions = addOptions(program, [...runOptions, ...outputOptions]);

  program.action(async (flags: { print?: string | true; continue?: true; thread?: string }) => {
    const [word] = program.args;
    if (word !== undefined && flags.print === undefined) {
      throw new UserError(
        `"${word}" is not a command.${
          suggest(
            word,
            commands.map(({ name }) => name),
          ) || ''
        } To ask something, use: weft -p "TEXT"`,
      );
    }
    const options = readRunOptions(rootOptions);
    const app = open();
    const earlier = flags.thread
      ? app.threads.find(app.workspace, flags.thread)
      : flags.continue && app.threads.latest(app.workspace);
    if (flags.print === undefined) {
      if (!process.stdin.isTTY || !process.stdout.isTTY)
        throw new UserError('The chat needs a terminal. Without one, use: weft -p "TEXT" (over SSH, add -t)');
      const { openChat } = await import('../repl/open-chat.ts');
      return exitWith(await openChat(app, earlier, options));
    }
    printNotices(app, output);
    const typed = [flags.print === true ? '' : flags.print, ...program.args].join(' ').trim();
    const text = [typed, await readPiped()].filter(Boolean).join('\n\n');
    if (!text) throw new UserError('There is nothing to send. Give -p some text, or pipe it in.');
    const thread = earlier ?? app.threads.open(app.workspace);
    const origin = { thread, said: { text, typed: typed || '(piped input)' } };
    const askLine = terminalAsker();
    const run = await askingForPrices(app, askLine, () => startRequest(app, origin, options, formOfLines(askLine)));
    exitWith(await watchRun(app, run, output));
  });

  for (const command of commands) {
    const shell = program
      .command(command.name)
      .aliases(command.aliases ?? [])
      .description(command.summary)
      .allowExcessArguments(false);
    // Every command's options together take commander longer than reading the settings and the thread.
    if (![command.name, ...(command.aliases ?? [])].some((name) => process.argv.includes(name))) continue;
    for (const argument of command.args ?? []) shell.argument(argument);
    const options = addOptions(shell, [...(command.options ?? []), ...outputOptions]);
    shell.action(async () => {
      const app = open();
      if (command.startsWork) printNotices(app, output);
      const outcome = await askingForPrices(app, terminalAsker(), () =>
        command.run(
          { args: argumentsOf(command, shell.args), options: { ...rootOptions, ...options } },
          { app, givenAt: performance.timeOrigin, readSecret, editText, readLine: terminalAsker() },
        ),
      );
      exitWith(await present(app, outcome, output));
    });
  }
  // Set last, since a command inherits what is set before it is added.
  return program.configureHelp({ formatHelp: overview });
}

function printNotices(app: App, output: Output): void {
  app.notices.listen((text) => output.aside(printable(text)));
  const untrusted = untrustedLine(app);
  if (untrusted) app.notices.tell(untrusted);
}

/** Gives the record that the values will be gathered in. */
function addOptions(program: Program, options: Option[]): CommandInput['options'] {
  const values: CommandInput['options'] = {};
  for (const { name, value, summary } of options) {
    program.option(`--${name}${value ? ` <${value}>` : ''}`, summary);
    program.on(`option:${name}`, (given = '') => {
      values[name] = [...(values[name] ?? []), given];
    });
  }
  return values;
}

function argumentsOf({ args = [], keepsWords }: Command, words: string[]): CommandInput['args'] {
  if (keepsWords) return words;
  return args.map((argument, index) =>
    argument.includes('...') ? words.slice(index).join(' ') || undefined : words[index],
  );
}
