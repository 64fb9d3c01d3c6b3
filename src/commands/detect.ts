import { statSync } from 'node:fs';

import { ifPresent } from '../store/files.ts';
import { UserError } from '../text/user-error.ts';
import { type Command, report, table } from './command.ts';
import { pathTyped } from './path-typed.ts';

export const detect: Command = {
  name: 'detect',
  summary: 'Show the commands that build, test and lint a project',
  args: ['[folder]'],
  async run({ args: [given = '.'] }, { app }) {
    const { checkKinds, detectChecks, labelOf } = await import('../repo/detect.ts');
    const folder = pathTyped(given, app);
    if (!ifPresent(() => statSync(folder))?.isDirectory()) throw new UserError(`${given} is not a folder.`);
    const checks = detectChecks(folder, app.env);
    const json = Object.fromEntries(
      checkKinds.map((kind) => [kind, checks[kind].map(({ command, cwd }) => ({ command, cwd }))]),
    );
    return report(
      table(
        checkKinds.flatMap((kind) =>
          checks[kind].length > 0 ? checks[kind].map((check) => [kind, labelOf(check)]) : [[kind, '(none)']],
        ),
      ),
      json,
    );
  },
};
