import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { changePolicy, readPolicy } from '@/server/services/agents/policy';
import { createToken } from '@/server/services/agents/tokens';
import { assertOwnProfile, verifyAgentToken } from '@/server/services/agents/verify-token';
import { openContext } from '@/server/services/context';
import { createPoint } from '@/server/services/install/restore-points/create-point';
import { listRestorePoints } from '@/server/services/install/restore-points/list-points';
import { applyToolPayload } from '@/server/services/memory/apply-operations';
import { listHistory } from '@/server/services/memory/history/list-history';
import { readSession } from '@/server/services/sessions/recorded/read-session';
import { startSession } from '@/server/services/sessions/recorded/start-session';
import { snapshot, testHome } from './support/home';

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
