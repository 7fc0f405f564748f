import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { changePolicy, readPolicy } from '@/server/services/agents/policy';
import { createToken } from '@/server/services/agents/tokens';
import { assertOwnProfile, verifyAgentToken } from '@/server/services/agents/verify-token';
import { openContext } from '@/server/services/context';
import { createPoint } from '@/server/services/install/restore-points/create-point';
import { listRestorePoints } from '@/server/services/install/restore-points/list-points';
import { restoreFile } from '@/server/services/install/restore-points/restore-file';
import { planRollback } from '@/server/services/install/update/plan-rollback';
import { applyToolPayload } from '@/server/services/memory/apply-operations';
import { listHistory } from '@/server/services/memory/history/list-history';
import { claimRecords } from '@/server/services/profiles/claim-records';
import { keepApart, listEarlierRecords } from '@/server/services/profiles/earlier-records';
import { clearArchive, readArchive, setArchive } from '@/server/services/sessions/archive/manage';
import { readTranscript } from '@/server/services/sessions/read-transcript';
import { readSession, startSession } from '@/server/services/sessions/recorded/live-session';
import { updateArchives } from '@/server/services/sessions/update-index';
import { snapshot, testHome } from './support/home';
import { addSessions, chat } from './support/state-db';

const WORK = 'profiles/work';
const remember = (ctx, profile, content) =>
  applyToolPayload(ctx, profile, { target: 'memory', action: 'add', content });

/** A home whose profile "work" has history, a token and a recorded conversation. */
async function usedHome() {
  const home = testHome({ [`${WORK}/.env`]: 'KEY=one\n' });
  const { ctx } = home;
  await remember(ctx, 'work', 'Stand-up is at ten.');
  const { token } = await createToken(ctx, { profile: 'work', name: 'editor' });
  const session = await startSession(ctx, { profile: 'work', source: 'editor' });

  async function recordsOf(profile, through = ctx) {
    const history = JSON.stringify(await listHistory(through, { profile, limit: 50 }));
    const succeeds = (work) => work().then(Boolean, () => false);
    return {
      history: history.includes('Stand-up'),
      conversation: await succeeds(() => readSession(through, { profile, id: session.id })),
      token: await succeeds(async () => !assertOwnProfile(through, await verifyAgentToken(through, token), profile)),
    };
  }
  function open(folder) {
    const other = openContext(folder, home.env);
    home.onRemove(() => other.close());
    return other;
  }
  return { ...home, recordsOf, open };
}

const ALL = { history: true, conversation: true, token: true };
const NONE = { history: false, conversation: false, token: false };

describe('records follow a profile', () => {
  it('through a rename, and leave its old name to a new profile, without a write to the home', async () => {
    const { ctx, at, home, write, recordsOf } = await usedHome();
    await changePolicy(ctx, { profile: 'default', searchProfiles: ['work'] });
    fs.renameSync(at(WORK), at('profiles/job'));
    write(`${WORK}/.env`, '');
    const before = snapshot(home);
    expect(await recordsOf('work')).toEqual(NONE);
    expect(await recordsOf('job')).toEqual(ALL);
    expect((await readPolicy(ctx, { profile: 'default' })).searchProfiles).toEqual(['job']);
    expect(snapshot(home)).toEqual(before);
  });

  it('when the home is moved', async () => {
    const { ctx, root, home, open, recordsOf } = await usedHome();
    const { id } = await createPoint(ctx, { conversations: true });
    fs.renameSync(home, path.join(root, 'moved'));
    const moved = open(path.join(root, 'moved'));
    expect(await recordsOf('work', moved)).toEqual(ALL);
    expect((await listRestorePoints(moved)).points).toMatchObject([{ id }]);

    fs.mkdirSync(home);
    expect((await listRestorePoints(open(home))).points).toEqual([]);
  });

  it('and not into one that was deleted and created again', async () => {
    const { ctx, at, write, recordsOf } = await usedHome();
    await changePolicy(ctx, { profile: 'default', searchProfiles: ['work'] });
    fs.rmSync(at(WORK), { recursive: true });
    write(`${WORK}/.env`, '');
    expect(await recordsOf('work')).toEqual(NONE);
    expect((await readPolicy(ctx, { profile: 'default' })).searchProfiles).toEqual([]);
  });

  it('nor into one that takes the name of a profile deleted before identities were kept', async () => {
    const { ctx, at, write, dataDirectory, recordsOf } = await usedHome();
    fs.rmSync(path.join(dataDirectory, 'identities'), { recursive: true });
    fs.rmSync(at(WORK), { recursive: true });
    await remember(ctx, 'default', 'The first use of the new release.');
    write(`${WORK}/.env`, '');
    expect(await recordsOf('work')).toEqual(NONE);
  });
});

describe('where it is unclear, the owner is asked', () => {
  it('about a home that was copied, and a yes joins the old records with the new', async () => {
    const { ctx, root, home, open, recordsOf } = await usedHome();
    const before = await createPoint(ctx, { conversations: true });
    fs.cpSync(home, path.join(root, 'copy'), { recursive: true });
    const copy = open(path.join(root, 'copy'));
    expect((await listEarlierRecords(copy)).records).toEqual([]);

    fs.rmSync(home, { recursive: true });
    await remember(copy, 'work', 'Learned meanwhile.');
    await createPoint(copy, { conversations: true, label: 'meanwhile' });
    expect(await recordsOf('work', copy)).toEqual(NONE);
    const { records } = await listEarlierRecords(copy);
    const [work, main] = ['work', 'default'].map((name) => records.find((earlier) => earlier.name === name));
    expect(work).toMatchObject({ tokens: 1, conversations: 1, candidates: ['work'], unanswered: true });
    await expect(claimRecords(copy, { id: work.id, profile: 'default' })).rejects.toMatchObject({
      code: 'records_of_another',
    });

    await claimRecords(copy, { id: work.id, profile: 'work' });
    expect(await claimRecords(copy, { id: main.id, profile: 'default' })).toEqual({ records: [] });
    expect(await recordsOf('work', copy)).toEqual(ALL);
    const { revisions } = await listHistory(copy, { profile: 'work', limit: 50 });
    expect(revisions.flatMap(({ changes }) => changes)).toEqual([
      { after: 'Learned meanwhile.' },
      { after: 'Stand-up is at ten.' },
    ]);
    const { points } = await listRestorePoints(copy);
    expect(points.map(({ label }) => label)).toEqual(['meanwhile', before.label]);
    for (const { id } of points) expect((await planRollback(copy, { id })).notices).toEqual([]);
  });

  it('about a profile that was created again, and a no is remembered', async () => {
    const { ctx, at, write, recordsOf, cli } = await usedHome();
    fs.rmSync(at(WORK), { recursive: true });
    expect((await listEarlierRecords(ctx)).records).toMatchObject([{ name: 'work', unanswered: false }]);
    write(`${WORK}/.env`, '');
    const [{ id, unanswered }] = (await cli(['profile', 'earlier', '--json'])).json().records;
    expect(unanswered).toBe(true);
    expect((await keepApart(ctx, { id })).records).toMatchObject([{ unanswered: false }]);
    expect(await recordsOf('work')).toEqual(NONE);
  });

  it('and a yes keeps an archive that was begun meanwhile', async () => {
    const home = await usedHome();
    const { ctx } = home;
    fs.rmSync(home.at(WORK), { recursive: true });
    addSessions(home, [chat('a', 'heron')], 'work');
    await setArchive(ctx, { profile: 'work', enabled: true });
    await updateArchives(ctx, { profile: 'work' });
    await claimRecords(ctx, { id: (await listEarlierRecords(ctx)).records[0].id, profile: 'work' });
    expect(await readArchive(ctx, { profile: 'work' })).toMatchObject({ enabled: true, sessions: 1 });
  });

  it('and a yes leaves nothing behind where both have an archive, and a token of one name', async () => {
    const home = await usedHome();
    const { ctx, at, recordsOf } = home;
    const profile = 'work';
    async function archive(sessions) {
      addSessions(home, sessions, profile);
      await setArchive(ctx, { profile, enabled: true });
      await updateArchives(ctx, { profile });
    }
    await archive([chat('a', 'heron'), chat('b', 'egret', 'stork')]);
    fs.renameSync(at(WORK), at('../old'));
    await archive([chat('a', 'heron', 'crane'), chat('b', 'egret')]);
    fs.rmSync(at('../old'), { recursive: true });
    home.write(`${WORK}/.env`, '');
    fs.rmSync(at(`${WORK}/state.db`));
    await updateArchives(ctx, { profile });
    const { token } = await createToken(ctx, { profile, name: 'editor' });

    const [{ id }] = (await listEarlierRecords(ctx)).records;
    expect(await claimRecords(ctx, { id, profile })).toEqual({ records: [] });
    expect(await recordsOf(profile)).toEqual(ALL);
    assertOwnProfile(ctx, await verifyAgentToken(ctx, token), profile);
    const texts = async (id) => (await readTranscript(ctx, { profile, id })).messages.map(({ text }) => text);
    expect([await texts('a'), await texts('b')]).toEqual([
      ['heron', 'crane'],
      ['egret', 'stork'],
    ]);
    await clearArchive(ctx, { profile });
    expect(await (await ctx.db()).agentMessage.count()).toBe(0);
  });

  it('about a profile that was renamed before identities were kept', async () => {
    const { at, dataDirectory, recordsOf, cli } = await usedHome();
    fs.rmSync(path.join(dataDirectory, 'identities'), { recursive: true });
    fs.renameSync(at(WORK), at('profiles/job'));
    const [{ id }] = (await cli(['profile', 'earlier', '--json'])).json().records;
    expect((await cli(['profile', 'claim', id, '-p', 'job'])).code).toBe(0);
    expect(await recordsOf('job')).toEqual(ALL);
  });
});

it('a restore point goes back into a renamed profile, and not into its namesake', async () => {
  const { ctx, at, write, read } = await usedHome();
  const { id } = await createPoint(ctx, { conversations: true });
  fs.renameSync(at(WORK), at('profiles/job'));
  write('profiles/job/.env', 'KEY=two\n');
  write(`${WORK}/.env`, 'KEY=new\n');
  expect((await planRollback(ctx, { id })).config).toMatchObject([{ profile: 'job', file: '.env' }]);
  await expect(restoreFile(ctx, { id, profile: 'work', path: '.env' })).rejects.toMatchObject({ code: 'not_found' });
  await restoreFile(ctx, { id, profile: 'job', path: '.env' });
  expect([read('profiles/job/.env'), read(`${WORK}/.env`)]).toEqual(['KEY=one\n', 'KEY=new\n']);
});
