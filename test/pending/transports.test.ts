import { expect, it } from 'vitest';
import { MEMORY, store, testHome } from '../support/home';
import { add, idOf, queueOf, remove, replace } from '../support/pending';

const FILES = {
  [MEMORY]: store('Host is elm. Ask first.', 'Tea at five.'),
  ...queueOf(
    add('Bell \x07\x1b[2J.'),
    replace('elm', 'Host is oak.'),
    remove('coffee'),
    replace('at four', 'Tea at six.'),
  ),
};

it('lists, decides and undoes over REST, and answers 2xx only for what happened', async () => {
  const { serve, cli, read } = testHome(FILES);
  const { api } = await serve();
  const post = (route, body = {}) => api('POST', `/profiles/default/${route}`, body);
  expect((await api('GET', '/profiles/default/pending')).body).toEqual(
    (await cli(['pending', 'list', '--json'])).json(),
  );
  expect((await api('GET', '/pending')).body).toMatchObject({ total: 4 });

  const approval = await post(`pending/${idOf(2)}/approve`);
  expect(approval).toMatchObject({ status: 200, body: { outcome: 'approved', warnings: [{ code: 'drops_rest' }] } });
  expect(await post(`pending/${idOf(2)}/approve`)).toMatchObject({
    status: 409,
    body: { error: { code: 'pending_decided' } },
  });
  expect(await post(`pending/${idOf(3)}/approve`)).toMatchObject({
    status: 409,
    body: { error: { code: 'no_match' } },
  });
  expect((await post(`pending/${idOf(9)}/reject`)).status).toBe(404);
  expect((await post(`pending/${idOf(3)}/reject`)).status).toBe(200);
  expect((await post(`decisions/${approval.body.decision}/undo`)).status).toBe(200);
  expect(read(MEMORY)).toBe(FILES[MEMORY]);

  expect((await post('pending/approve-all')).body.results.map(({ outcome }) => outcome)).toEqual([
    'approved',
    'skipped',
    'failed',
  ]);
  expect((await post('pending/reject-all', { onlyStale: true })).body.results).toMatchObject([{ id: idOf(4) }]);
  expect((await api('GET', '/profiles/default/decisions?outcome=rejected&limit=1')).body).toMatchObject({
    decisions: [{ recordId: idOf(4) }],
    nextCursor: expect.any(Number),
  });
});

it('reports each item of "approve all" on the command line, and exits 1 if any failed', async () => {
  const { cli, read } = testHome(FILES);
  const list = await cli(['pending', 'list']);
  expect(list.stdout).toContain('may drop the rest of its entry');
  expect(list.stdout).not.toContain('\x1b');

  const all = await cli(['pending', 'approve', 'all', '--json']);
  expect(all.code).toBe(1);
  expect(all.json()).toMatchObject({
    error: { code: 'pending_incomplete' },
    results: [
      { outcome: 'approved' },
      { id: idOf(2), outcome: 'skipped' },
      { outcome: 'failed' },
      { outcome: 'failed' },
    ],
  });
  expect((await cli(['pending', 'reject', 'stale'])).code).toBe(0);
  expect((await cli(['pending', 'approve', 'all', '--force'])).code).toBe(0);
  expect(read(MEMORY)).toMatch(/^Host is oak\.\n/);
});

it('edits and re-aims on the command line', async () => {
  const { cli, read } = testHome(FILES);
  expect((await cli(['pending', 'show', idOf(4)])).stdout).toContain('Closest entries:\n  - Tea at five.');
  await cli(['pending', 'approve', idOf(4), '--aim', 'five']);
  await cli(['pending', 'approve', idOf(2), '--text', '-'], { input: '主机是 oak。\r\n' });
  await cli(['pending', 'approve', idOf(1), '--operations', '-'], { input: '[{"action": "add", "content": "Bell."}]' });
  expect(read(MEMORY)).toBe(store('主机是 oak。', 'Tea at six.', 'Bell.'));
  expect((await cli(['pending', 'decisions'])).stdout).toContain('主机是 oak。');
  await cli(['pending', 'undo']);
  expect(read(MEMORY)).toBe(store('主机是 oak。', 'Tea at six.'));
});

it.each([
  [['approve']],
  [['approve', 'all', idOf(1)]],
  [['approve', 'all', '--text', 'x']],
  [['approve', idOf(1), '--operations', '-']],
])('takes %j as wrong usage', async (args) => {
  const { cli, read } = testHome(FILES);
  expect((await cli(['pending', ...args], { input: '[{"action": 1}]' })).code).toBe(2);
  expect(read(MEMORY)).toBe(FILES[MEMORY]);
});

it('suggests an undo that acts on the profile that was named', async () => {
  const [[name, record]] = Object.entries(queueOf(add('At work.')));
  const { cli, read } = testHome({ 'profiles/work/config.yaml': '', [`profiles/work/${name}`]: record });
  const { stdout } = await cli(['pending', 'reject', idOf(1), '-p', 'work']);
  await cli(/memdesk (.+)/.exec(stdout)[1].split(' '));
  expect(read(`profiles/work/${name}`)).toBe(record);
});
