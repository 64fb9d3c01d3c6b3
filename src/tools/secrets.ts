import { globExpression } from './rules.ts';

/** Files and folders that hold secrets wherever they are. */
export const secretNames = [
  ...['.env', '.env.*', '.netrc', '.npmrc', '.pypirc', '.git-credentials'],
  ...['id_rsa', 'id_dsa', 'id_ecdsa', 'id_ed25519', '*.pem', '*.key', '*.p12', '*.pfx'],
];
export const secretFolders = ['.ssh', '.aws', '.gnupg', '.kube', '.docker'];

/** What else a home folder keeps keys in. Shell profiles are where provider keys are usually exported. */
export const secretsAtHome = [
  ...[
    '.azure',
    '.config/gcloud',
    '.config/gh',
    '.cargo/credentials',
    '.cargo/credentials.toml',
    '.pgpass',
    '.vault-token',
  ],
  ...[
    '.claude',
    '.claude.json',
    '.codex',
    '.ollama/id_ed25519',
    '.password-store',
    '.local/share/keyrings',
    'Library/Keychains',
  ],
  ...['.mozilla', '.config/google-chrome', '.config/chromium'],
  ...[
    '.bashrc',
    '.bash_profile',
    '.profile',
    '.zshrc',
    '.zshenv',
    '.zprofile',
    '.config/fish',
    '.bash_history',
    '.zsh_history',
  ],
];

const names = secretNames.map((name) => globExpression(name, false));

export function isSecret(path: string): boolean {
  const parts = path.split('/');
  const name = parts.at(-1) ?? '';
  if (parts.some((part) => secretFolders.includes(part.toLowerCase()))) return true;
  return !/^\.env\.(example|sample|template)$/i.test(name) && names.some((each) => each.test(name));
}
