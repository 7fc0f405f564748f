import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { inspectProcess } from '@/server/system/process-info';
import { snapshot, testHome } from '@/test/support/home';
import { listActiveSessions } from './active-sessions';
import { findGateway, listGateways } from './gateway';
import { resolveProfile } from './profiles';

function setUp() {
  const box = testHome({ 'profiles/work/config.yaml': '', 'profiles/quiet/config.yaml': '' });
  const child = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)']);
  onTestFinished(() => void child.kill());
  const info = inspectProcess(child.pid);
  const record = { pid: child.pid, start_time: info.startTicks ?? info.startedAt * 100, hermes_home: box.home };
  const put = (name, data) => box.write(name, JSON.stringify(data));
  const find = (name = 'default') => findGateway(box.ctx.home, resolveProfile(box.ctx.home, name), new Date());
  return { ...box, child, info, record, put, find };
}

test('a gateway is live until its process ends, and looking changes nothing', async () => {
  const { child, record, put, find, home } = setUp();
  put('gateway.pid', record);
  const before = snapshot(home);
  expect(find()).toMatchObject({ pid: child.pid, evidence: 'process', verified: true, shared: false });
  expect(snapshot(home)).toEqual(before);
  child.kill();
  await once(child, 'exit');
  put('state/gateway.heartbeat', { pid: child.pid, updated_at: new Date().toISOString() });
  expect(find()).toBeUndefined();
});

test('a profile that the root gateway serves is running through it', () => {
  const { record, put, find, ctx } = setUp();
  put('gateway_state.json', { ...record, gateway_state: 'running', served_profiles: ['default', 'work'] });
  expect(find('work')).toMatchObject({ owner: 'default', shared: true });
  expect(find('quiet')).toBeUndefined();
  expect(listGateways(ctx.home, new Date())).toHaveLength(1);
});

test('a reused pid, a stopped state and the files of another home are no gateway', () => {
  const { record, put, find, root, at } = setUp();
  put('gateway_state.json', { ...record, gateway_state: 'stopped' });
  expect(find()).toBeUndefined();
  put('gateway.pid', { ...record, start_time: record.start_time - 1000 });
  expect(find()).toBeUndefined();
  put('gateway.pid', { ...record, hermes_home: root });
  expect(find()).toBeUndefined();
  put('gateway.pid', record.pid);
  expect(find()).toMatchObject({ pid: record.pid, verified: false });
  fs.utimesSync(at('gateway.pid'), 1000, 1000);
  expect(find()).toBeUndefined();
});

test('a gateway in a container is known by its heartbeat', () => {
  const { put, find } = setUp();
  put('gateway.pid', { pid: 1, start_time: -5, hermes_home: '/no/such/data' });
  put('state/gateway.heartbeat', { pid: 1, updated_at: new Date().toISOString() });
  expect(find()).toMatchObject({ evidence: 'heartbeat', verified: false });
  put('state/gateway.heartbeat', { pid: 1, updated_at: new Date(Date.now() - 600_000).toISOString() });
  expect(find()).toBeUndefined();
});

test('only sessions whose process lives are active, and damaged files say nothing', () => {
  const { info, put, ctx, write, find } = setUp();
  const profile = resolveProfile(ctx.home, 'default');
  const entry = { session_id: 'live', surface: 'cli', pid: info.pid, process_start_time: info.startedAt };
  const reused = { ...entry, session_id: 'reused', process_start_time: 5 };
  put('runtime/active_sessions.json', { entries: [entry, reused, null, { pid: -1, session_id: 'group' }] });
  expect(listActiveSessions(profile).map(({ sessionId }) => sessionId)).toEqual(['live']);
  for (const name of ['runtime/active_sessions.json', 'gateway.pid', 'gateway_state.json']) write(name, '{"pid');
  expect([listActiveSessions(profile), find()]).toEqual([[], undefined]);
});
