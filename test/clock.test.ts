import { describe, expect, it } from 'vitest';
import { asAgent, stdioAgent } from '@/server/services/agents/identity';
import { callMemoryTool } from '@/server/services/agents/memory-tool';
import { createToken, listTokens } from '@/server/services/agents/tokens';
import { readOverview } from '@/server/services/home/read-overview';
import { createPoint } from '@/server/services/install/restore-points/create-point';
import { listRestorePoints } from '@/server/services/install/restore-points/list-points';
import { applyToolPayload } from '@/server/services/memory/apply-operations';
import { listHistory } from '@/server/services/memory/history/list-history';
import { undoChange } from '@/server/services/memory/history/undo-change';
import { approvePending } from '@/server/services/pending/approve-pending';
import { approveAll } from '@/server/services/pending/decide-many';
import { listPending } from '@/server/services/pending/list-pending';
import { undoDecision } from '@/server/services/pending/undo-decision';
import { restoreConfig } from '@/server/services/settings/config-backups';
import { updateSettings } from '@/server/services/settings/update-settings';
import { MEMORY, store, testHome } from './support/home';
import { add, idOf, queueOf, replace } from './support/pending';

const profile = 'default';
const NAMES = ['one', 'two', 'three'];

/** Each step happens a day before the last, and all of them before the fixtures' records were staged. */
async function goingBack(ctx, step) {
  for (const [index, name] of NAMES.entries()) {
    await step({ ...ctx, now: () => new Date(Date.UTC(2020, 0, 20 - index)) }, name, index + 1);
  }
}

describe('a clock that jumps back does not reorder', () => {
  it('history, the Overview or undo', async () => {
    const { ctx, read } = testHome({ [MEMORY]: 'a' });
    await goingBack(ctx, (ctx, content) => applyToolPayload(ctx, profile, add(content)));
    const added = (revisions) => revisions.flatMap(({ changes }) => changes[0]?.after ?? []).reverse();
    expect(added((await listHistory(ctx, { profile, limit: 50 })).revisions)).toEqual(NAMES);
    expect(added((await readOverview(ctx)).changes)).toEqual(NAMES);
    await undoChange(ctx, { profile });
    expect(read(MEMORY)).toBe(store('a', 'one', 'two'));
  });

  it('the writes that an agent stages', async () => {
    const { ctx, read } = testHome({ 'config.yaml': 'memory: {write_approval: true}' });
    await goingBack(ctx, (ctx, content) => callMemoryTool(asAgent(ctx, stdioAgent('scout')), profile, add(content)));
    await approveAll(ctx, { profile, subsystem: 'memory', force: false });
    expect(read(MEMORY)).toBe(store(...NAMES));
  });

  it('decisions, nor an approval and its rival', async () => {
    const queue = queueOf(add('One.'), add('Two.'), replace('tea', 'Green tea.'), replace('tea', 'Black tea.'));
    const { ctx } = testHome({ [MEMORY]: 'Likes tea.', ...queue });
    await goingBack(ctx, (ctx, _name, number) => approvePending(ctx, { profile, id: idOf(number) }));
    expect((await listPending(ctx, { profile })).items).toMatchObject([{ id: idOf(4), status: 'stale' }]);
    expect((await undoDecision(ctx, { profile })).returned).toEqual([idOf(3)]);
  });

  it('config backups', async () => {
    const { ctx, read } = testHome();
    await goingBack(ctx, (ctx, _name, memoryLimit) => updateSettings(ctx, { profile, values: { memoryLimit } }));
    await restoreConfig(ctx, { profile });
    expect(read('config.yaml')).toContain('memory_char_limit: 2\n');
  });

  it('tokens or restore points', async () => {
    const { ctx } = testHome({ [MEMORY]: 'a' });
    await goingBack(ctx, async (ctx, name) => {
      await createToken(ctx, { profile, name });
      await createPoint(ctx, { conversations: false, label: name });
    });
    expect((await listTokens(ctx, { profile })).tokens.map(({ name }) => name)).toEqual(NAMES);
    expect((await listRestorePoints(ctx)).points.map(({ label }) => label).reverse()).toEqual(NAMES);
  });
});
