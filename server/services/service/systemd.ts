import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { userHome } from '@/server/system/environment';
import type { Desk } from '../access/desk';
import { ask, MARK, order, type Launch, type Manager } from './manager';

const UNIT = 'memdesk.service';
const systemctl = (...args: string[]) => ['systemctl', '--user', ...args];

export function systemd(desk: Desk): Manager {
  const { XDG_CONFIG_HOME: named = '' } = desk.env;
  const config = path.isAbsolute(named) ? named : path.join(userHome(desk.env), '.config');
  return {
    name: 'systemd',
    unitPath: path.join(config, 'systemd', 'user', UNIT),
    logs: 'journalctl --user -u memdesk',
    render,
    async start() {
      for (const args of [['daemon-reload'], ['enable', UNIT], ['restart', UNIT]])
        await order(desk, systemctl(...args));
    },
    stop: () => order(desk, systemctl('disable', '--now', UNIT)),
    isActive: async () => (await ask(desk, systemctl('is-active', UNIT))).ok,
    lingerCommand() {
      const user = desk.env.USER ?? os.userInfo().username;
      return fs.existsSync(path.join('/var/lib/systemd/linger', user)) ? undefined : 'loginctl enable-linger';
    },
  };
}

function render({ command, env }: Launch): string {
  // systemd expands variables in the arguments, but not in the program's own path.
  const words = command.map((word, index) => quote(index === 0 ? word : word.split('$').join('$$')));
  return `# ${MARK}
# For changes of your own, run "systemctl --user edit memdesk".
[Unit]
Description=memdesk, the dashboard for an agent's memory
# The home's disk or the address to listen on may come up late.
StartLimitIntervalSec=0

[Service]
ExecStart=${words.join(' ')}
${Object.entries(env)
  .map(([name, value]) => `Environment=${quote(`${name}=${value}`)}\n`)
  .join('')}Restart=always
RestartSec=10
# An update that is under way, and a gateway that it restarted, must outlive the server.
KillMode=process

[Install]
WantedBy=default.target
`;
}

function quote(word: string): string {
  const escaped = word
    .replaceAll('%', '%%')
    .replace(/["\\]/g, '\\$&')
    .replace(/[^ -\u{10ffff}]/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`);
  return /^[\w./:=@,+-]+$/.test(word) ? word : `"${escaped}"`;
}
