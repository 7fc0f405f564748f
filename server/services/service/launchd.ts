import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { userHome } from '@/server/system/environment';
import { ensureDirectory } from '@/server/system/write-file';
import type { Desk } from '../access/desk';
import { ask, MARK, order, type Launch, type Manager } from './manager';

const LABEL = 'local.memdesk';
const UNLOAD_POLLS = 100;

export function launchd(desk: Desk): Manager {
  const library = path.join(userHome(desk.env), 'Library');
  const unitPath = path.join(library, 'LaunchAgents', `${LABEL}.plist`);
  const log = path.join(library, 'Logs', 'memdesk.log');
  const domain = `gui/${process.getuid?.()}`;
  const describe = () => ask(desk, ['launchctl', 'print', `${domain}/${LABEL}`]);

  async function stop(): Promise<void> {
    if (!(await describe()).ok) return;
    await order(desk, ['launchctl', 'bootout', `${domain}/${LABEL}`]);
    // It returns before the job is gone, and until then the label cannot be loaded again.
    for (let poll = 0; poll < UNLOAD_POLLS && (await describe()).ok; poll++) await sleep(200);
  }

  return {
    name: 'launchd',
    unitPath,
    logs: `tail ${log}`,
    render: (launch) => render(launch, log),
    async start() {
      await stop();
      ensureDirectory(path.dirname(log));
      await order(desk, ['launchctl', 'bootstrap', domain, unitPath]);
    },
    stop,
    isActive: async () => /^\s*state = running/m.test((await describe()).stdout),
    lingerCommand: () => undefined,
  };
}

/** The process group is abandoned so that an update under way, and a gateway that it restarted, outlive the server. */
function render({ command, env }: Launch, log: string): string {
  const escape = (text: string) => text.replace(/[&<>\r]/g, (character) => `&#${character.charCodeAt(0)};`);
  const string = (text: string) => `<string>${escape(text)}</string>`;
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- ${MARK} -->
<plist version="1.0">
<dict>
  <key>Label</key>${string(LABEL)}
  <key>ProgramArguments</key>
  <array>
    ${command.map(string).join('\n    ')}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    ${Object.entries(env)
      .map(([name, value]) => `<key>${escape(name)}</key>${string(value)}`)
      .join('\n    ')}
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><true/>
  <key>AbandonProcessGroup</key><true/>
  <key>StandardOutPath</key>${string(log)}
  <key>StandardErrorPath</key>${string(log)}
</dict>
</plist>
`;
}
