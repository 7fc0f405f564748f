import { expect, test } from 'vitest';
import { inspectProcess } from './process-info';
import { describeFailure, runProcess } from './run-process';

const node = (script, options = {}, args = []) =>
  runProcess(process.execPath, ['-e', script, ...args], { env: {}, timeoutMs: 60_000, ...options });

test('arguments reach the program as they are', async () => {
  const { stdout } = await node('console.log(process.argv[1])', {}, ['$(id); `id` *']);
  expect(stdout).toBe('$(id); `id` *\n');
});

test('lines are masked, also when a secret arrives in two pieces', async () => {
  const seen = [];
  const script = `process.stdout.write('key is hunter'); setTimeout(() => {
    console.log('2222'); console.log('from https://me:pw@host/x'); process.exit(3) }, 50)`;
  const result = await node(script, { secrets: ['hunter2222'], onLine: (line) => seen.push(line) });
  expect(seen).toEqual(['key is [secret]', 'from https://[secret]@host/x']);
  expect(describeFailure(result)).toBe('from https://[secret]@host/x (exit code 3)');
});

test('a time-out ends the program and its children', async () => {
  const script = `console.log(child_process.spawn(process.execPath, ['-e', 'setInterval(() => {}, 999)']).pid)`;
  const result = await node(script, { timeoutMs: 4000 });
  expect(result).toMatchObject({ ok: false, timedOut: true });
  await expect.poll(() => inspectProcess(Number(result.stdout))).toBeUndefined();
});

test('a missing program is a result that says so', async () => {
  const result = await runProcess('/no/such/program', [], { env: {}, timeoutMs: 1000 });
  expect(describeFailure(result)).toBe('it could not be started (ENOENT)');
});

test('so is an argument that the system cannot pass on', async () => {
  expect(describeFailure(await node('', {}, ['x'.repeat(3_000_000)]))).toBe('it could not be started (E2BIG)');
});
