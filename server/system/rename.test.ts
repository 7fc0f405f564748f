import fs from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { rename } from './rename';

afterEach(() => vi.restoreAllMocks());

test.each([
  ['win32', 'EPERM', 3, 4, false],
  ['win32', 'EBUSY', Infinity, 9, true],
  ['win32', 'ENOENT', 1, 1, true],
  ['linux', 'EPERM', 1, 1, true],
] as const)('on %s, %s for %d tries makes %d tries in all', (platform, code, refusals, tries, fails) => {
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  vi.spyOn(Atomics, 'wait').mockReturnValue('timed-out');
  const attempt = vi.spyOn(fs, 'renameSync').mockImplementation(() => {
    if (attempt.mock.calls.length <= refusals) throw Object.assign(new Error(code), { code });
  });
  if (fails) expect(() => rename('a', 'b')).toThrow(code);
  else rename('a', 'b');
  expect(attempt).toHaveBeenCalledTimes(tries);
});
