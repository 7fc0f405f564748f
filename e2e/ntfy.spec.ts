import { add, queueOf } from '../test/support/pending';
import { expect, test } from './support/fixtures';
import { addNtfy } from './support/servers';
import { reviewFromPhone } from './support/unattended';

test('ntfy takes a password or a token, and gets what it missed while it and memdesk were down', async ({
  sandbox,
}) => {
  const password = 'p@ss:wörd/1';
  const ntfy = await addNtfy(sandbox, password);
  const first = await sandbox.serve();
  async function tryChannel(channel) {
    const { body } = await first.api('POST', '/notifications/channels', { kind: 'ntfy', ...channel });
    const tested = await first.api('POST', `/notifications/channels/${body.id}/test`, {});
    await first.api('DELETE', `/notifications/channels/${body.id}`);
    return tested.body.error?.message ?? 'taken';
  }
  expect(await tryChannel({ url: ntfy.url })).toContain('HTTP 403. Check the token');
  expect(await tryChannel({ url: ntfy.url.replace('//', `//owner:${encodeURIComponent(password)}@`) })).toBe('taken');
  expect(await ntfy.messages()).toMatchObject([{ title: 'memdesk', click: `${first.origin}/` }]);

  await ntfy.stop();
  const channel = { kind: 'ntfy', url: ntfy.url, token: ntfy.token, language: 'zh', withText: true };
  const writes = queueOf(...[1, 2, 3, 4].map((number) => add(`${number}${'𠮷'.repeat(200)}`)));
  for (const profile of ['', 'profiles/home/', 'profiles/work/']) {
    sandbox.write(`${profile}config.yaml`, '');
    for (const [name, record] of Object.entries(writes)) sandbox.write(profile + name, record);
  }
  await first.api('POST', '/notifications/channels', channel);
  await expect
    .poll(async () => (await first.api('GET', '/notifications/channels')).body.channels)
    .toMatchObject([{ problem: { code: 'channel_unreachable' }, retryAt: expect.any(String) }]);
  await first.stop('SIGKILL');

  await ntfy.serve();
  const { origin } = await sandbox.serve();
  await expect.poll(ntfy.messages, { timeout: 60_000 }).toHaveLength(2);
  const [, { message, click }] = await ntfy.messages();
  expect(message).toMatch(/^\[default\] 有 4 条记忆写入等待审核。\n“1𠮷{119}…”[^]*\[work\]/u);
  expect(click).toBe(`${origin}/pending?profile=default&id=00000001`);
});

test("the real Hermes's skill patch reaches ntfy, and is approved and undone from a phone", async ({
  browser,
  sandbox,
}) => {
  const { url, token, messages } = await addNtfy(sandbox, 'password');
  const received = async () => (await messages()).map(({ message, click }) => ({ text: message, link: click }));
  await reviewFromPhone({ browser, sandbox }, { kind: 'ntfy', url, token }, received);
});
