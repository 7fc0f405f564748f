import { readStores } from '@/server/hermes/memory-file';
import { listProfiles } from '@/server/hermes/profiles';
import { takeOut, takeOutOfAll } from '@/server/rules/erase';
import { toProblem } from '@/server/rules/errors';
import { MIN_ERASE_CHARS } from '@/server/rules/limits';
import { maskSecrets } from '@/server/rules/mask-secrets';
import { TARGETS } from '@/server/rules/targets';
import { countChars } from '@/server/rules/text';
import { describeErasure, loadErasures, purgeFreedPages, redact } from '@/server/storage/erasures';
import { withIndexLock } from '@/server/storage/search-index/files';
import type { Context } from '../context';
import { Eraser } from '../eraser';
import type { Holder } from '../feature';
import { FEATURES } from '../features';
import { holdHistory } from '../memory/actions/hold-history';
import { entriesOf } from '../memory/history/content';
import { writeStore } from '../memory/write-store';
import type { EraseInput, EraseReport } from './schemas';

/** Blanks a text wherever people wrote it in what we store, for good, and says where Hermes still holds it. */
export async function eraseText(ctx: Context, { text, dryRun, fromMemory }: EraseInput): Promise<EraseReport> {
  const database = await ctx.db();
  // Noted first, so that nothing can store the text again behind our back.
  if (!dryRun && redact(text, await loadErasures(database)) === text) {
    await database.erasure.create({ data: { ...describeErasure(text), createdAt: ctx.now() } });
  }
  const entries = await takeOutOfMemory(ctx, text, fromMemory && !dryRun);
  const eraser = new Eraser(text, dryRun);
  ctx.onProgress?.({ step: 'records' });
  for (const feature of FEATURES) await feature.erase?.(ctx, eraser);
  if (!dryRun) await purge(ctx);
  ctx.onProgress?.({ step: 'searching' });
  const holders: Holder[] = [];
  for (const feature of FEATURES) holders.push(...((await feature.findHolders?.(ctx, text)) ?? []));
  const { changes, left } = eraser;
  const erased = changes.reduce((sum, { count }) => sum + count, 0);
  return { erased, changes, left, entries, suggestions: dryRun ? await suggestSecrets(text) : [], holders };
}

/** The live entries that hold the text, and what becomes of each. A file that cannot be written stops no erasure. */
async function takeOutOfMemory(ctx: Context, text: string, write: boolean): Promise<EraseReport['entries']> {
  const found: EraseReport['entries'] = [];
  for (const profile of listProfiles(ctx.home)) {
    // Read leniently: a secret must also be found in a file that is not UTF-8.
    const { entries } = readStores(profile, entriesOf);
    for (const target of TARGETS) {
      const holding = entries.filter((entry) => entry.target === target && entry.text.includes(text));
      if (holding.length === 0) continue;
      const change = (state: { entries(): string[] }) => ({ entries: takeOutOfAll(state.entries(), text) });
      const writing = write ? writeStore(ctx, { profile, target, cause: 'edit', change }) : undefined;
      const problem = await writing?.then(() => undefined, toProblem);
      const store = { profile: profile.name, target, done: write && !problem, problem };
      found.push(...holding.map((entry) => ({ ...store, after: takeOut(entry.text, text) })));
    }
  }
  return found;
}

/** A server's own writers wait for these two locks without standing still, as they would inside SQLite. */
async function purge(ctx: Context): Promise<void> {
  const database = await ctx.db();
  await withIndexLock(ctx.dataDirectory, () => holdHistory(ctx, () => purgeFreedPages(database, ctx.dataDirectory)));
}

/** The secret alone is also in the entry's older wordings, and in the chat where it was first said. */
async function suggestSecrets(text: string): Promise<string[]> {
  const { findSecrets } = await import('@/server/rules/checkup/secrets');
  const keys = text.split(/[^\w:/@.+=-]+/).filter((word) => maskSecrets(word) !== word);
  const found = await findSecrets(text);
  const secrets = found.length > 0 ? found : keys;
  return secrets.filter((secret) => secret !== text && countChars(secret) >= MIN_ERASE_CHARS);
}
