import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { MEMORY, store, testHome } from './support/home';
import { CLI } from './support/sandbox';

const BROKEN = 'one\n § \ntwo';

it.each([
  ['yes', 'y\r', 0, 'Wrote 2 entries', store('one', 'two')],
  ['Enter', '\r', 0, 'Nothing was changed', BROKEN],
  ['Ctrl-C', '\x03', 130, 'Cancelled.', BROKEN],
  ['Ctrl-D', '\x04', 130, 'Cancelled.', BROKEN],
])('takes %s for an answer at a terminal', (_name, keys, code, message, after) => {
  const { env, read } = testHome({ [MEMORY]: BROKEN });
  const command = [process.execPath, CLI, 'memory', 'repair'];
  const result = spawnSync('python3', ['test/support/at-terminal.py', '[y/N]', keys, ...command], { env });
  expect(String(result.stdout)).toContain(message);
  expect(result.status).toBe(code);
  expect(read(MEMORY)).toBe(after);
});
