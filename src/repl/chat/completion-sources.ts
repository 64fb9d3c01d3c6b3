import type { App } from '../../app/app.ts';
import { listFiles } from '../../repo/ripgrep.ts';
import type { CompletionSources, Suggestion } from '../composer/completion.ts';
import { chatCommands, findCommand } from './chat-commands.ts';

const maxFiles = 50_000;
const freshMs = 5000;

/** What the menu offers. Lists are kept for a few seconds, so that each key does not read the disk again. */
export function completionSources(app: App, filesRead: () => void): CompletionSources {
  let files = { at: -Infinity, names: [] as string[] };
  let last = { key: '', at: 0, items: [] as Suggestion[] };
  return {
    commands: chatCommands,
    argumentsOf(name, given) {
      const key = [name, ...given].join(' ');
      if (last.key !== key || Date.now() - last.at > freshMs) {
        last = { key, at: Date.now(), items: [] };
        try {
          last.items = findCommand(name)?.complete?.(given, app) ?? [];
        } catch {
          // Running the command reports the fault; until then there is just nothing to offer.
        }
      }
      return last.items;
    },
    files() {
      if (Date.now() - files.at > freshMs) {
        files.at = Date.now();
        listFiles(app.workspace, maxFiles).then(
          (listed) => {
            const same =
              listed.files.length === files.names.length &&
              listed.files.every((name, index) => name === files.names[index]);
            files = { at: Date.now(), names: listed.files };
            if (!same) filesRead();
          },
          () => {},
        );
      }
      return files.names;
    },
  };
}
