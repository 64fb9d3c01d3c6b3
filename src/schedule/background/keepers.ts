import { existsSync, rmSync } from 'node:fs';
import { userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { findProgram } from '../../repo/programs.ts';
import { makePrivateFolder } from '../../store/files.ts';
import { type Environment, type Home, userHomeOf } from '../../store/home.ts';
import { replaceFile } from '../../store/replace-file.ts';
import { headline } from '../../text/clip.ts';
import { digest } from '../../text/digest.ts';
import { shellQuoted } from '../../text/shell-quoted.ts';
import { UserError } from '../../text/user-error.ts';
import { scriptFile } from './tick-script.ts';

/** One of the system's ways to run the tick each minute. */
export type Keeper = {
  name: 'launchd' | 'systemd' | 'cron';
  title: string;
  /** Whether it is here, and would go on after the user has left. */
  usable(): Promise<boolean>;
  installed(): Promise<boolean>;
  install(): Promise<void>;
  remove(): Promise<void>;
};

type Site = ReturnType<typeof siteOf>;

function siteOf(home: Home, env: Environment) {
  const attempt = (program: string, args: string[], input = '') =>
    execa(program, args, {
      env: { ...env, LC_ALL: 'C' },
      extendEnv: false,
      reject: false,
      stripFinalNewline: false,
      // Byte for byte, since a crontab need not be UTF-8.
      encoding: 'latin1',
      input: Buffer.from(input, 'latin1'),
      timeout: 20_000,
    });
  return {
    // Each home has its own, so that one does not replace another's.
    id: `weft-${digest(home.data).slice(0, 8)}`,
    script: scriptFile(home),
    userHome: userHomeOf(env),
    env,
    has: (program: string) => findProgram(program, env.PATH) !== undefined,
    attempt,
    async run(program: string, args: string[], input?: string): Promise<void> {
      const { failed, stderr, shortMessage } = await attempt(program, args, input);
      if (failed)
        throw new UserError(`${program} ${args.join(' ')} failed: ${headline(stderr || `${shortMessage}`, 300)}`);
    },
  };
}

/** In order of preference. */
export function keepersFor(home: Home, env: Environment): Keeper[] {
  return [launchd, systemd, cron].map((keeper) => keeper(siteOf(home, env)));
}

function write(file: string, lines: string[]): void {
  makePrivateFolder(dirname(file));
  replaceFile(file, `${lines.join('\n')}\n`, { mode: 0o644 });
}

function launchd({ id, script, userHome, has, run, attempt }: Site): Keeper {
  const label = `local.${id}`;
  const file = join(userHome, 'Library', 'LaunchAgents', `${label}.plist`);
  const domain = `gui/${userInfo().uid}`;
  const path = script.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  const isLoaded = async () =>
    existsSync(file) && !(await attempt('launchctl', ['print', `${domain}/${label}`])).failed;
  return {
    name: 'launchd',
    title: 'a launchd agent',
    // Someone who has come in only over SSH has no such domain.
    usable: async () => has('launchctl') && !(await attempt('launchctl', ['print', domain])).failed,
    installed: async () => existsSync(file),
    async install() {
      const loaded = await isLoaded();
      write(file, [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">',
        '<plist version="1.0">',
        '<dict>',
        `  <key>Label</key><string>${label}</string>`,
        `  <key>ProgramArguments</key><array><string>/bin/sh</string><string>${path}</string></array>`,
        '  <key>StartInterval</key><integer>60</integer>',
        '  <key>RunAtLoad</key><true/>',
        '</dict>',
        '</plist>',
      ]);
      if (!loaded) await run('launchctl', ['bootstrap', domain, file]);
    },
    async remove() {
      await attempt('launchctl', ['bootout', `${domain}/${label}`]);
      rmSync(file, { force: true });
    },
  };
}

function systemd({ id, script, userHome, env, has, run, attempt }: Site): Keeper {
  const folder = join(env.XDG_CONFIG_HOME || join(userHome, '.config'), 'systemd', 'user');
  const [service, timer] = [join(folder, `${id}.service`), join(folder, `${id}.timer`)];
  const path = script.replace(/["\\]/g, '\\$&').replace(/[%$]/g, '$&$&');
  return {
    name: 'systemd',
    title: 'a systemd user timer',
    async usable() {
      if (!has('systemctl') || !has('loginctl')) return false;
      const { stdout } = await attempt('loginctl', ['show-user', String(userInfo().uid), '--property=Linger']);
      return /\byes\b/.test(stdout) && !(await attempt('systemctl', ['--user', 'show-environment'])).failed;
    },
    installed: async () => existsSync(timer),
    async install() {
      const unit = ['[Unit]', "Description=Weft's scheduled workflows", ''];
      write(service, [...unit, '[Service]', 'Type=oneshot', `ExecStart=/bin/sh "${path}"`]);
      write(timer, [
        ...unit,
        '[Timer]',
        'OnCalendar=*-*-* *:*:00 UTC',
        'AccuracySec=1s',
        '',
        '[Install]',
        'WantedBy=timers.target',
      ]);
      await run('systemctl', ['--user', 'daemon-reload']);
      await run('systemctl', ['--user', 'enable', '--now', `${id}.timer`]);
    },
    async remove() {
      await attempt('systemctl', ['--user', 'disable', '--now', `${id}.timer`]);
      for (const file of [service, timer]) rmSync(file, { force: true });
      await attempt('systemctl', ['--user', 'daemon-reload']);
    },
  };
}

function cron({ id, script, has, run, attempt }: Site): Keeper {
  const mark = `# ${id}: weft schedule tick`;
  // cron ends a command at a bare %, and leaves the backslash before one in place or not, depending on its make.
  const command = `/bin/sh ${shellQuoted(script).replaceAll('%', "'\\%'")}`;
  const line = Buffer.from(`* * * * * ${command} ${mark}`).toString('latin1');

  /** A table that cannot be read is not an empty one: writing would wipe it. */
  async function read(): Promise<string[]> {
    const { failed, stdout, stderr, exitCode } = await attempt('crontab', ['-l']);
    if (!failed) return stdout ? stdout.replace(/\n$/, '').split('\n') : [];
    if (exitCode === 1 && /^$|no crontab|no such file/i.test(stderr.trim())) return [];
    throw new UserError(`Your crontab could not be read, so it was left as it is: ${headline(stderr, 300)}`);
  }

  async function replace(own: string[]): Promise<void> {
    const lines = [...(await read()).filter((each) => !each.endsWith(mark)), ...own];
    await run('crontab', ['-'], lines.map((each) => `${each}\n`).join(''));
  }

  return {
    name: 'cron',
    title: 'a line in your crontab',
    usable: async () => has('crontab'),
    installed: async () => has('crontab') && (await read().catch(() => [])).some((each) => each.endsWith(mark)),
    install: () => replace([line]),
    remove: () => replace([]),
  };
}
