import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

/** Puts the stand-in first on the sandbox's PATH, so that no test reaches the machine's own systemd. */
export function addSystemctl(sandbox) {
  const program = sandbox.at('../bin/systemctl');
  sandbox.write(
    program,
    `#!/bin/sh\nexec "${process.execPath}" "${import.meta.dirname}/stand-in-systemctl.cjs" "$@"\n`,
  );
  fs.chmodSync(program, 0o755);
  sandbox.env.PATH = `${path.dirname(program)}:${sandbox.env.PATH}`;
  sandbox.onRemove(() => {
    fs.rmSync(sandbox.at('../no-bus'), { force: true });
    execFileSync(program, ['--user', 'disable', '--now'], { env: sandbox.env });
  });
}
