import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { eraseText } from '@/server/services/erase/erase-text';
import { applyOperations } from '@/server/services/memory/apply-operations';
import { addChannel, changeChannel, listChannels, testChannel } from '@/server/services/notifications/channels';
import { newChannel } from '@/server/services/notifications/schemas';
import { sendDue } from '@/server/services/notifications/send-due';
import { freePort } from '../support/free-port';
import { BROKEN_RELEASE, GOOD_RELEASE } from '../support/hermes-install';
import { MEMORY, snapshot, store, testHome, USER } from '../support/home';
import { add, idOf, queueOf, staged } from '../support/pending';
import { addWebhook } from '../support/webhook';
import { installedHome } from '../update/setup';

const origin = 'https://desk.example';

/** A home with one webhook, and a clock that `round` moves on before it sends what is due. */
async function notifiedHome(files = {}, options = {}) {
  const box = testHome(files);
  const hook = await addWebhook(box);
  let now = Date.now();
  box.ctx.now = () => new Date(now);
  const { id } = await addChannel(box.ctx, newChannel.parse({ kind: 'webhook', url: hook.url, ...options }));
  async function round(seconds = 60) {
    now += seconds * 1000;
    const before = hook.received.length;
    const waitSeconds = ((await sendDue(box.ctx, { origin })) - now) / 1000;
    return { waitSeconds, texts: hook.received.slice(before).map(({ body }) => body.text) };
  }
  const stage = (number, payload = add(`Fact ${number}.`)) =>
    box.write(...Object.entries(staged(idOf(number), payload))[0]);
  const told = async (seconds) => (await round(seconds)).texts;
  return { ...box, hook, id, round, told, stage, channel: async () => (await listChannels(box.ctx)).channels[0] };
}

describe('a waiting write', () => {
  it('is told of once, with a link and without its text, and the home is left alone', async () => {
    const { hook, told, home } = await notifiedHome(
      queueOf(add('Allergic to peanuts.'), add('用户住在上海。', 'user')),
    );
    const before = snapshot(home);
    expect([await told(), await told()]).toEqual([['2 memory writes are waiting for review.'], []]);
    expect(hook.received[0].body).toMatchObject({
      title: 'memdesk · default',
      url: `${origin}/pending?profile=default&id=00000001`,
      count: 2,
      events: [{ kind: 'waiting', profile: 'default' }, { url: expect.stringContaining('00000002') }],
    });
    expect(JSON.stringify(hook.received)).not.toMatch(/peanuts|上海/);
    expect(snapshot(home)).toEqual(before);
  });

  it('is quoted when asked, with secrets masked', async () => {
    const files = queueOf(add('密钥是\nsk-abcdefghijklmnop1234'));
    const { told } = await notifiedHome(files, { withText: true, language: 'zh' });
    expect(await told()).toEqual(['有 1 条记忆写入等待审核。\n“密钥是 [secret]”']);
  });

  it('is quoted without a text that was erased', async () => {
    const { ctx, told } = await notifiedHome(queueOf(add('The gate opens to bluebird.')), { withText: true });
    await eraseText(ctx, { text: 'bluebird', dryRun: false });
    expect(await told()).toEqual([expect.stringContaining('The gate opens to [erased].')]);
  });

  it('joins the next message within a minute of the last, unless it is decided by then', async () => {
    const { round, told, stage, at } = await notifiedHome(queueOf(add('One.')));
    await told();
    for (const number of [2, 3, 4]) stage(number);
    expect(await round(20)).toEqual({ texts: [], waitSeconds: 40 });
    fs.rmSync(at(`pending/memory/${idOf(3)}.json`));
    expect(await told(40)).toEqual(['2 memory writes are waiting for review.']);
  });

  it('is one of 1,500 in a single message, which two servers send once', async () => {
    const { ctx, hook, told } = await notifiedHome(
      queueOf(...Array.from({ length: 1500 }, (_, n) => add(`Fact ${n}.`))),
    );
    await Promise.all([sendDue(ctx, { origin }), sendDue(ctx, { origin })]);
    expect(hook.received.map(({ body }) => [body.count, body.events.length])).toEqual([[1500, 100]]);
    expect(await told(40 * 86_400)).toEqual([]);
  });

  it('is told of beside a store that cannot be read, and only to a channel that wants it', async () => {
    const box = await notifiedHome({ ...queueOf(add('One.')), [`${USER}/folder`]: '' }, { events: ['lost'] });
    expect(await box.told()).toEqual([]);
    await changeChannel(box.ctx, { id: box.id, events: ['waiting'] });
    expect(await box.told()).toEqual(['1 memory write is waiting for review.']);
  });
});

it("tells of entries that the agent removed or cut down, but not of the owner's own or of one that is back", async () => {
  const entries = ['Likes tea, dislikes coffee.', 'Backups run at 02:00.', 'The NAS is called attic.', 'Has a cat.'];
  const { ctx, write, told, hook, onRemove } = await notifiedHome({ [MEMORY]: store(...entries) }, { withText: true });
  expect(await told()).toEqual([]);
  await applyOperations(ctx, 'default', { target: 'memory', operations: [{ action: 'remove', old_text: 'cat' }] });
  expect(await told()).toEqual([]);
  write(MEMORY, store('Likes tea.', entries[2]));
  expect(await told()).toEqual([
    `2 entries in MEMORY.md were removed, or may have been cut down.\n“${entries[0]}”\n“${entries[1]}”`,
  ]);
  expect(hook.received[0].body.url).toBe(`${origin}/memory?profile=default&target=memory&view=history`);

  write(MEMORY, 'Likes tea.');
  expect(await told(1)).toEqual([]);
  write(USER, entries[2]);
  expect(await told()).toEqual([]);

  const late = await addWebhook({ onRemove });
  await addChannel(ctx, newChannel.parse({ kind: 'webhook', url: late.url }));
  await told();
  expect(late.received).toEqual([]);
});

it('tells of a nearly full store once, and again only after it had room', async () => {
  const { write, told } = await notifiedHome(
    { 'config.yaml': 'memory:\n  user_char_limit: 100\n' },
    { events: ['nearly_full'] },
  );
  const texts = [];
  for (const used of [80, 85, 78, 99, 60, 90]) {
    write(USER, '茶'.repeat(used));
    texts.push(...(await told()));
  }
  expect(texts).toEqual(['USER.md is 85% full.', 'USER.md is 90% full.']);
});

it('tells of an update that failed and took itself back, and not of one that worked or was rolled back by hand', async () => {
  const box = await installedHome();
  const hook = await addWebhook(box);
  await addChannel(box.ctx, newChannel.parse({ kind: 'webhook', url: hook.url }));
  await box.publish(GOOD_RELEASE);
  expect([(await box.update()).outcome, (await box.rollback()).outcome]).toEqual(['updated', 'rolled_back']);
  await box.publish(BROKEN_RELEASE);
  const { id, outcome } = await box.update();
  await sendDue(box.ctx, { origin });
  expect([outcome, hook.received]).toMatchObject([
    'rolled_back',
    [{ body: { text: 'An update or rollback of Hermes failed.', count: 1, url: `${origin}/update?run=${id}` } }],
  ]);
});

describe('a message that fails', () => {
  it('is tried eight times in under an hour, and then given up on', async () => {
    const { hook, round, told, stage, channel } = await notifiedHome(queueOf(add('One.')));
    hook.answer = [503];
    const waits = [(await round()).waitSeconds];
    expect([await told(1), await channel()]).toMatchObject([[], { retryAt: expect.any(String) }]);
    while (waits.at(-1) < Infinity) waits.push((await round(waits.at(-1))).waitSeconds);
    expect([waits, hook.received.length]).toEqual([[10, 30, 120, 300, 900, 900, 900, Infinity], 8]);
    expect(await channel()).toMatchObject({ problem: { details: { status: 503 } }, retryAt: undefined });

    hook.answer = [200];
    stage(2);
    expect([await told(), (await channel()).problem]).toEqual([['1 memory write is waiting for review.'], undefined]);
  });

  it('waits as long as the server asks, or until a test gets through', async () => {
    const { ctx, id, hook, round, told } = await notifiedHome(queueOf(add('One.')));
    hook.answer = [429, { 'Retry-After': '600' }];
    expect((await round()).waitSeconds).toBe(600);
    hook.answer = [200];
    await testChannel(ctx, { id });
    expect(await told(1)).toHaveLength(1);
  });

  it.each([
    [[401], 'Check the token'],
    [[307, { Location: '/elsewhere' }], 'It redirects'],
  ])('with %j is not tried again', async (answer, advice) => {
    const { hook, told, channel } = await notifiedHome(queueOf(add('One.')));
    hook.answer = answer;
    await told();
    await told(3600);
    expect([hook.received.length, (await channel()).problem.message]).toEqual([1, expect.stringContaining(advice)]);
  });

  it('holds up no other channel, and is sent again after a stop in mid-air', async () => {
    const box = await notifiedHome(queueOf(add('One.')));
    const other = await addWebhook(box);
    await addChannel(box.ctx, newChannel.parse({ kind: 'webhook', url: other.url }));
    box.hook.answer = [];
    const stopped = new AbortController();
    const sending = sendDue(box.ctx, { origin, signal: stopped.signal });
    await expect.poll(async () => (await listChannels(box.ctx)).channels[1].lastSentAt).toBeDefined();
    stopped.abort();
    await sending;
    box.hook.answer = [200];
    expect([await box.told(0), other.received.length]).toEqual([['1 memory write is waiting for review.'], 1]);
  });
});

describe('a channel', () => {
  it.each([
    ['webhook', 'hooks.example/secret', 'no web address'],
    ['webhook', 'ftp://hooks.example/secret', 'no web address'],
    ['ntfy', 'https://ntfy.example/', 'ends in its topic'],
    ['ntfy', 'https://ntfy.example/主题', 'ends in its topic'],
  ])('of kind %s is refused at %s', async (kind, url, cause) => {
    await expect(addChannel(testHome().ctx, newChannel.parse({ kind, url }))).rejects.toThrow(cause);
  });

  it('is managed from the command line, which never shows its secrets', async () => {
    const box = testHome();
    const hook = await addWebhook(box);
    const run = (args, options) => box.cli(['notifications', ...args], options);
    const added = await run(['add', 'webhook', hook.url, '--token', '-', '--with-text'], { input: 'tk_private\n' });
    expect([added.code, added.stderr]).toEqual([0, expect.stringContaining('not running')]);
    expect((await run(['set', '1', '--language', 'zh', '--json'])).json()).toMatchObject({
      withText: true,
      language: 'zh',
    });
    expect((await run(['test', '1'])).code).toBe(0);
    expect(hook.received).toMatchObject([
      { headers: { authorization: 'Bearer tk_private' }, body: { text: expect.stringContaining('测试') } },
    ]);

    const url = `http://me:private@127.0.0.1:${await freePort()}/secret-part`;
    const { id } = await addChannel(box.ctx, newChannel.parse({ kind: 'ntfy', url }));
    await expect(addChannel(box.ctx, newChannel.parse({ kind: 'ntfy', url }))).rejects.toThrow('set already');
    await expect(testChannel(box.ctx, { id })).rejects.toThrow('ECONNREFUSED');
    const { stdout } = await run(['list']);
    expect(stdout).toContain('could not be reached');
    expect(added.stdout + stdout).not.toMatch(/private|secret-part/);
  });

  it('added over REST is served by the running server, with links to its outside address', async () => {
    const box = testHome();
    const hook = await addWebhook(box);
    const { api } = await box.serve(['--allow-host', 'desk.example']);
    const { body } = await api('POST', '/notifications/channels', { kind: 'webhook', url: hook.url });
    for (const entry of Object.entries(queueOf(add('One.')))) box.write(...entry);
    await expect.poll(() => hook.received[0]?.body.url).toBe(`${origin}/pending?profile=default&id=00000001`);
    expect((await api('GET', '/notifications/events?withText=false')).body.events[0].text).toBeUndefined();
    expect((await api('GET', '/notifications/events?withText=true')).body.events[0].text).toBe('One.');
    expect((await api('PATCH', `/notifications/channels/${body.id}`, { events: ['all'] })).status).toBe(400);
    expect((await api('DELETE', `/notifications/channels/${body.id}`)).status).toBe(200);
    expect((await api('POST', `/notifications/channels/${body.id}/test`, {})).status).toBe(404);
  });
});
