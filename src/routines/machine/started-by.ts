const builtins =
  /^(cd|export|unset|set|test|\[|echo|printf|exit|true|false|source|\.|if|then|else|elif|fi|for|while|until|do|done|exec|eval|command|time|trap|wait|ulimit|umask|shopt|pushd|popd)$/;

/** The programs that a shell command starts. Two words name a part of a program that is installed apart. */
export function startedBy(command: string): string[] {
  return command
    .replace(/'[^']*'|"[^"]*"/g, '""')
    .split(/&&|\|\||[;|\n]/)
    .flatMap((part) => {
      const line = part.replace(/^[\s(]*(\w+=\S*\s+)*/, '');
      const [first = '', second = ''] = line.split(/\s+/);
      const name = first === 'sh' && /^(mvn|gradle)w$/.test(second) ? `./${second}` : first;
      if (!/^[\w./][\w./+-]*$/.test(name) || builtins.test(name)) return [];
      return [name, ...(/^(python3 -m pytest|cargo clippy)\b/.exec(line)?.slice(0, 1) ?? [])];
    });
}
