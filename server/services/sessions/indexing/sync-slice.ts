import fs from 'node:fs';
import { crc32 } from 'node:zlib';
import { hasCode } from '@/server/rules/errors';
import { sessionsOf } from '@/server/rules/sessions/lineage';
import { removeCopies } from '@/server/rules/sessions/messages';
import { passagesOf } from '@/server/rules/sessions/passages';
import type { SessionReader, StoredSession, StoreMark } from '@/server/rules/sessions/stored';
import { isPackingDue, packCommonTerms } from '@/server/storage/search-index/common-terms';
import { readErasures } from '@/server/storage/search-index/erased-texts';
import {
  countSessions,
  IndexDamage,
  isIndexDamage,
  isSweepDue,
  openIndexForWriting,
  removeIndex,
  withIndexLock,
  type IndexState,
} from '@/server/storage/search-index/files';
import { purgeDeleted } from '@/server/storage/search-index/purge';
import { readSearchSettings } from '@/server/storage/search-index/settings';
import { IndexWriter, type NewDocument, type SessionKey } from '@/server/storage/search-index/writer';
import { explainFileError } from '@/server/system/fs-errors';
import type { Context } from '../../context';
import { listChanges } from '../follow';
import { isArchive, type Scope } from '../scopes';

export interface SliceOptions {
  /** How long to spend on sessions that are new or have changed. */
  budgetMs: number;
  /** How long to spend, after those, on looking for edits that no counter shows. A purge may take as long. */
  sweepMs: number;
  /** Begin a round of the sweep however lately the last one ended. */
  eager?: boolean;
  /** Sessions in which a search met something out of date. */
  recheck?: string[];
  rebuild?: boolean;
}

const BATCH = 20;
/** A thousand times what a round costs, so that a home of any size spends the same small share of its time on them. */
const REST_MS = { perDocument: 10, perSession: 100 };
const NOTHING_TO_INDEX = {
  total: 0,
  pending: 0,
  changed: true,
  /** Search is whole, but another slice would make it faster. */
  packingDue: false,
  /** How many sessions the archive has still to copy. */
  toCopy: 0,
  sweepDue: false,
  /** How long until the sweep that is due may begin. */
  restMs: 0,
  purgeDue: false,
  sweepsEnded: 0,
};

export type SliceResult = typeof NOTHING_TO_INDEX;

/**
 * Does a bounded share of the work that brings one index up to date, as one transaction. All that it needs in order
 * to go on is in the index, so any process may do the next slice, and a kill loses this one at most.
 */
export function syncSlice(ctx: Context, scope: Scope, options: SliceOptions): Promise<SliceResult> {
  return withIndexLock(ctx.dataDirectory, async () => {
    const stamp = scope.stamp();
    if (stamp === undefined || options.rebuild) removeIndex(scope.file);
    if (stamp === undefined) return NOTHING_TO_INDEX;
    return writeSlice(scope, stamp, options)
      .catch((error: unknown) => {
        if (!isIndexDamage(error) || !fs.existsSync(scope.file)) throw error;
        removeIndex(scope.file);
        return writeSlice(scope, stamp, options);
      })
      .catch((error: unknown) => {
        throw explainFileError(error, scope.file);
      });
  });
}

async function writeSlice(scope: Scope, stamp: string, options: SliceOptions): Promise<SliceResult> {
  const { ctx, profile, file } = scope;
  using reader = await scope.open();
  const { toolOutput } = readSearchSettings(ctx.dataDirectory);
  const erasures = readErasures(ctx.dataDirectory);
  using index = openIndexForWriting(file, { profilePath: profile.path, toolOutput });
  const { database, state } = index;
  const writer = new IndexWriter(database, state, erasures);
  const identity = scope.source.identity(profile);
  if (state.toolOutput !== toolOutput) throw new IndexDamage('It was built with other settings.');
  if (state.stamp !== undefined && state.identity !== identity) throw new IndexDamage('Its source was replaced.');

  if (isArchive(scope)) {
    const deadline = performance.now() + options.budgetMs;
    state.gathered = await (await import('../archive/gather')).gather(scope, state.gathered, deadline);
  }
  if (state.stamp !== stamp) await listSessions(reader, writer, state.mark);
  if (state.stamp === undefined) Object.assign(state, { sweptStamp: stamp, sweptAt: Date.now() });
  Object.assign(state, { stamp, identity });
  writer.markPending(options.recheck ?? []);
  const deadline = performance.now() + options.budgetMs;
  await indexPending(reader, writer, deadline);
  const sweepsEnded = writer.pending(1).length === 0 ? await sweep(reader, writer, stamp, options) : 0;
  const pending = countSessions(database, 'pending');
  if (pending === 0) packCommonTerms(database, state, deadline);
  purgeDeleted(database, state, performance.now() + options.sweepMs);
  writer.commit();
  const purgeDue = state.purgingAfter !== undefined;
  return {
    total: countSessions(database),
    pending,
    changed: writer.changed,
    packingDue: isPackingDue(state),
    toCopy: state.gathered?.due ?? 0,
    sweepDue: isSweepDue(state, stamp),
    restMs: purgeDue ? 0 : restLeft(state),
    purgeDue,
    sweepsEnded,
  };
}

async function listSessions(reader: SessionReader, writer: IndexWriter, since?: StoreMark): Promise<void> {
  const { lineages, mark, isWhole } = await listChanges(reader, since, (ids) => writer.listed(ids).length);
  const versions = await reader.versions(isWhole ? undefined : sessionsOf(lineages).map(({ id }) => id));
  writer.state.mark = mark;
  const listed = lineages.flatMap(({ root, members, kind }) =>
    members.map(({ id, title, lastActiveAt }) => ({
      id,
      root: root.id,
      kind,
      source: root.source,
      startedAt: root.startedAt,
      lastActiveAt,
      version: `${versions.get(id)}:${crc32(title ?? '')}`,
    })),
  );
  listed.sort((a, b) => (a.lastActiveAt ?? 0) - (b.lastActiveAt ?? 0));
  writer.list(listed, isWhole);
}

function restLeft({ sweep, sweptAt = 0, nextDocument, mark }: IndexState): number {
  const rest = nextDocument * REST_MS.perDocument + (mark?.sessions ?? 0) * REST_MS.perSession;
  return sweep ? 0 : Math.max(0, rest - Math.abs(Date.now() - sweptAt));
}

async function indexPending(reader: SessionReader, writer: IndexWriter, deadline: number): Promise<void> {
  do {
    const batch = writer.pending(BATCH);
    if (batch.length === 0) return;
    await indexSessions(reader, writer, batch, deadline);
  } while (performance.now() < deadline);
}

/** Lists and reads all sessions again, until a whole round has begun at this stamp. Counts the rounds that end. */
async function sweep(
  reader: SessionReader,
  writer: IndexWriter,
  stamp: string,
  { sweepMs, eager }: SliceOptions,
): Promise<number> {
  const { state } = writer;
  const deadline = performance.now() + sweepMs;
  let ended = 0;
  while (state.sweptStamp !== stamp && performance.now() < deadline && (eager || restLeft(state) === 0)) {
    if (!state.sweep) await listSessions(reader, writer);
    state.sweep ??= { stamp, below: Number.MAX_SAFE_INTEGER };
    const last = await indexSessions(reader, writer, writer.below(state.sweep.below, BATCH), deadline);
    if (last) {
      state.sweep.below = last.number;
      continue;
    }
    Object.assign(state, { sweptStamp: state.sweep.stamp, sweptAt: Date.now(), sweep: undefined });
    ended++;
  }
  return ended;
}

/** Indexes at least one of the sessions, and returns the last that it got to. */
async function indexSessions(
  reader: SessionReader,
  writer: IndexWriter,
  sessions: readonly SessionKey[],
  deadline: number,
): Promise<SessionKey | undefined> {
  const stored = await reader.sessions(sessions.map((session) => session.id));
  for (const session of sessions) {
    const header = stored.find(({ id }) => id === session.id);
    try {
      writer.write(session, await readDocuments(reader, session.id, header, writer.state.toolOutput));
    } catch (error) {
      // Damage is often confined to a few pages, so the other sessions can still be read.
      if (!hasCode(error, 'state_db_damaged')) throw error;
      writer.markUnreadable(session);
    }
    if (performance.now() >= deadline) return session;
  }
  return sessions.at(-1);
}

async function readDocuments(
  reader: SessionReader,
  sessionId: string,
  { title, startedAt = null }: Partial<StoredSession> = {},
  toolOutput: boolean,
): Promise<NewDocument[]> {
  const messages = await reader.messages(sessionId, { spokenOnly: !toolOutput });
  const documents = removeCopies(messages).flatMap((message) =>
    passagesOf(message)
      .filter(({ role }) => toolOutput || role !== 'tool')
      .map((passage) => ({ ...passage, messageId: message.id, time: message.timestamp ?? startedAt })),
  );
  const [first] = documents;
  return title && first ? [{ ...first, role: 'title', text: title }, ...documents] : documents;
}
