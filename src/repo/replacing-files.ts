import { replaceFile } from '../store/replace-file.ts';
import { startTidier } from './tidier.ts';

export type Replace = (file: string, bytes: Uint8Array, mode?: number) => void;

const removeLastNamed = 'while IFS= read -r line; do last=$line; done; command -p rm -f -- "$last"';

/** For work on the user's files, beside which not even a kill may leave a temporary one. */
export function replacingFiles<Result>(work: (replace: Replace) => Result): Result {
  const { stdin } = startTidier(removeLastNamed);
  try {
    return work((file, bytes, mode) =>
      replaceFile(file, bytes, { mode, announce: (name) => stdin.write(`${name}\n`) }),
    );
  } finally {
    stdin.end();
  }
}
