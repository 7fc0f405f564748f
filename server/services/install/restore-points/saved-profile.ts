import fs from 'node:fs';
import path from 'node:path';
import { replaceDatabase } from '@/server/hermes/database-files';
import { isDatabaseFile, livePath, memoryTargetOf } from '@/server/hermes/home-files';
import { keepProvider } from '@/server/hermes/keep-provider';
import type { Profile } from '@/server/hermes/profiles';
import { decodeLeniently } from '@/server/rules/encoding';
import { takeOut } from '@/server/rules/erase';
import { notice, type Notice } from '@/server/rules/install/update-notices';
import { without } from '@/server/rules/memory/changes';
import { dedupe, joinEntries } from '@/server/rules/memory/entries';
import { rewriteDeeply } from '@/server/rules/rewrite-text';
import { ERASED_MARK } from '@/server/storage/erasures';
import { findStoredFile, shelfOf, type RestorePoint } from '@/server/storage/restore-points';
import { withLock } from '@/server/system/lock';
import { readBytes, statOf } from '@/server/system/read-file';
import { ensureDirectory, writeFileAtomic } from '@/server/system/write-file';
import type { Context } from '../../context';
import { entriesOf } from '../../memory/history/content';
import { writeStore } from '../../memory/write-store';
import { loadRedaction, MAX_PLAIN_FILE_BYTES, rewriteBytes } from './copy-profile';
import { pairProfiles } from './list-points';
import { compactTime } from './take-point';

/** A profile as it is today, beside what a point holds of it. A `provider` is one that is to stay as it is set up today. */
export class SavedProfile {
  constructor(
    readonly ctx: Context,
    readonly point: RestorePoint,
    readonly profile: Profile,
  ) {}

  find(name: string) {
    return findStoredFile(this.point, this.profile, name);
  }

  /** A file as it is and as a restore would leave it, each empty if there is none. Not for databases. */
  async versions(name: string, provider?: string) {
    const { ctx, point, profile } = this;
    const stored = this.find(name);
    const copy = stored && (await shelfOf(ctx).verifiedPath(point.id, stored));
    const present = readBytes(path.join(profile.path, name), MAX_PLAIN_FILE_BYTES);
    const now = present ?? Buffer.alloc(0);
    const saved = (copy && readBytes(copy, MAX_PLAIN_FILE_BYTES)) || Buffer.alloc(0);
    let then = saved.includes(ERASED_MARK) ? await fillBlanks(ctx, name, saved, now) : saved;
    if (memoryTargetOf(name)) then = withoutBlanks(then, now);
    if (provider) {
      const older = decodeLeniently(then);
      const carried = keepProvider(name, older, decodeLeniently(now), provider);
      if (carried !== older) then = Buffer.from(carried);
    }
    const differs = !now.equals(then) || (stored !== undefined && present === undefined);
    return { now, then, differs, gainsBlank: then.includes(ERASED_MARK) && !now.includes(ERASED_MARK) };
  }

  /** Writes one file back, each kind by its own safe way. */
  async putBack(name: string, cause: 'rollback' | 'restore', provider?: string): Promise<Notice[]> {
    const { ctx, point, profile } = this;
    const stored = this.find(name);
    const destination = livePath(profile, stored ?? { path: name });
    const stamp = `${compactTime(ctx.now())}-${crypto.randomUUID().slice(0, 4)}`;
    if (stored && isDatabaseFile(name)) {
      const aside = await replaceDatabase(destination, await shelfOf(ctx).verifiedPath(point.id, stored), stamp);
      return aside ? [notice('database_kept', { profile: profile.name, path: aside })] : [];
    }
    const { now, then, gainsBlank } = await this.versions(name, provider);
    const notices = gainsBlank ? [notice('erased_text', { profile: profile.name, file: name })] : [];
    const target = memoryTargetOf(name);
    if (target) {
      const reference = `restore-point:${point.id}`;
      await writeStore(ctx, { profile, target, cause, reference, change: () => ({ bytes: then }) });
      return notices;
    }
    if (await losesErasedText(ctx, name, now, then)) {
      const aside = `${destination}.before-restore-${stamp}`;
      writeFileAtomic(aside, now);
      notices.push(notice('file_kept', { profile: profile.name, file: name, path: aside }));
    }
    const copy = shelfOf(ctx).storedPath(point.id, stored?.profile ?? profile.name, name);
    await withLock(path.join(ctx.dataDirectory, 'config.lock'), () => writeLike(copy, destination, then));
    return notices;
  }
}

/** Those of a point's profiles that still exist. */
export function savedProfiles(ctx: Context, point: RestorePoint): SavedProfile[] {
  return pairProfiles(ctx, point).flatMap(({ profile }) => (profile ? new SavedProfile(ctx, point, profile) : []));
}

/** A script that is made anew can be run, if the stored copy can. */
export function writeLike(copy: string, destination: string, content: Uint8Array): void {
  const isNew = !statOf(destination);
  ensureDirectory(path.dirname(destination));
  writeFileAtomic(destination, content);
  if (isNew && (statOf(copy)?.mode ?? 0) & 0o100) fs.chmodSync(destination, 0o700);
}

/** A blank is never written into a memory file. The rest of its entry is. */
export function withoutBlanks(saved: Buffer, now: Uint8Array = new Uint8Array()): Buffer {
  if (!saved.includes(ERASED_MARK) || saved.equals(now)) return saved;
  const live = entriesOf(now);
  const entries = entriesOf(saved).flatMap((entry) =>
    live.includes(entry) ? entry : (takeOut(entry, ERASED_MARK) ?? []),
  );
  return Buffer.from(joinEntries(dedupe(entries)));
}

/** A restore point cannot save a line with an erased text in it, and that may be a key which is still in use. */
async function losesErasedText(ctx: Context, name: string, now: Uint8Array, then: Uint8Array): Promise<boolean> {
  const redaction = await loadRedaction(ctx);
  if (!redaction) return false;
  const unsaved = without(linesOf(now), linesOf(rewriteBytes(name, now, redaction)));
  return without(unsaved, linesOf(then)).length > 0;
}

/** A key that was erased from our copy may still be in use. A line that differs only by that keeps today's text. */
async function fillBlanks(ctx: Context, name: string, saved: Buffer, now: Buffer): Promise<Buffer> {
  const redaction = await loadRedaction(ctx);
  if (!redaction) return saved;
  const blanked = rewriteBytes(name, now, redaction);
  if (saved.equals(blanked)) return now;
  const [lines, blankedLines] = [linesOf(now), linesOf(blanked)];
  // An earlier release blanked the text wherever it stood in a line.
  const originals = new Map(lines.map((line) => [rewriteDeeply(line, redaction), line]));
  if (lines.length === blankedLines.length)
    lines.forEach((line, place) => originals.set(blankedLines[place] ?? line, line));
  const filled = linesOf(saved).map((line) => originals.get(line) ?? line);
  return Buffer.from(filled.join('\n'));
}

function linesOf(bytes: Uint8Array): string[] {
  return decodeLeniently(bytes).split(/\r?\n/);
}
