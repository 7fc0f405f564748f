// Stands in for `systemctl --user`: it logs each call, and runs the unit's plain words as systemd would.
const { spawn } = process.getBuiltinModule('node:child_process');
const fs = process.getBuiltinModule('node:fs');

const { HOME } = process.env;
const args = process.argv.slice(2).join(' ');
const pidFile = `${HOME}/service.pid`;
fs.appendFileSync(`${HOME}/systemctl.log`, `${args}\n`);

function isActive() {
  try {
    return !/\) Z/.test(fs.readFileSync(`/proc/${fs.readFileSync(pidFile, 'utf8')}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

if (fs.existsSync(`${HOME}/no-bus`)) {
  console.error('Failed to connect to bus: No medium found');
  process.exit(1);
}
if (args.includes('is-active')) process.exit(isActive() ? 0 : 3);
if (/restart|--now/.test(args) && isActive()) {
  process.kill(Number(fs.readFileSync(pidFile, 'utf8')));
  while (isActive()) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
}
if (args.includes('restart')) {
  const unit = fs.readFileSync(`${HOME}/.config/systemd/user/memdesk.service`, 'utf8');
  const [program, ...words] = /^ExecStart=(.*)/m.exec(unit)[1].split(' ');
  const env = Object.fromEntries(
    Array.from(unit.matchAll(/^Environment="?(\w+)=(.*?)"?$/gm), (match) => match.slice(1)),
  );
  const log = fs.openSync(`${HOME}/journal`, 'a');
  const child = spawn(program, words, {
    cwd: HOME,
    env: { HOME, ...env },
    detached: true,
    stdio: ['ignore', log, log],
  });
  fs.writeFileSync(pidFile, String(child.pid));
  child.unref();
}
