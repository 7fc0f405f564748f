import path from 'node:path';
import { replaceDatabase } from '@/server/hermes/database-files';
import { isDatabaseFile, memoryTargetOf } from '@/server/hermes/home-files';
import type { Profile } from '@/server/hermes/profiles';
import { decodeLeniently } from '@/server/rules/encoding';
import { notice, type Notice } from '@/server/rules/install/update-notices';
import { without } from '@/server/rules/memory/changes';
import { rewriteDeeply } from '@/server/rules/rewrite-text';
import { ERASED_MARK } from '@/server/storage/erasures';
import { findStoredFile, shelfOf, verifiedPath, type RestorePoint } from '@/server/storage/restore-points';
import { withLock } from '@/server/system/lock';
import { readBytes } from '@/server/system/read-file';
import { ensureDirectory, writeFileAtomic } from '@/server/system/write-file';
import type { Context } from '../../context';
import { writeStore } from '../../memory/write-store';
import { MAX_PLAIN_FILE_BYTES, rewriteBytes } from './copy-profile';
import { loadRedaction } from './redaction';
import { compactTime } from './take-point';

/** One file of one profile in a point. */
export interface PointFile {
  point: RestorePoint;
  profile: Profile;
  name: string;
}

export interface Versions {
  /** Empty where there is no such file. */
  now: Uint8Array;
  then: Uint8Array;
  differs: boolean;
  /** The restored file would have a blank where the present one has none. */
  blanked: boolean;
}

/** A file as it is, and as a restore would leave it. Not for databases. */
export async function readVersions(ctx: Context, { point, profile, name }: PointFile): Promise<Versions> {
  const stored = findStoredFile(point, profile, name);
  const copy = stored && (await verifiedPath(shelfOf(ctx), point.id, stored));
  const present = readBytes(path.join(profile.path, name), MAX_PLAIN_FILE_BYTES);
  const now = present ?? Buffer.alloc(0);
  const saved = (copy && readBytes(copy, MAX_PLAIN_FILE_BYTES)) || Buffer.alloc(0);
  const then = saved.includes(ERASED_MARK) ? await fillBlanks(ctx, saved, now) : saved;
  const differs = !now.equals(then) || (stored !== undefined && present === undefined);
  return { now, then, differs, blanked: then.includes(ERASED_MARK) && !now.includes(ERASED_MARK) };
}

/** Writes one file back, each kind by its own safe way. */
export async function putBack(ctx: Context, file: PointFile, cause: 'rollback' | 'restore'): Promise<Notice[]> {
  const { point, profile, name } = file;
  const destination = path.join(profile.path, name);
  const stored = findStoredFile(point, profile, name);
  const stamp = `${compactTime(ctx.now())}-${crypto.randomUUID().slice(0, 4)}`;
  if (stored && isDatabaseFile(name)) {
    const copy = await verifiedPath(shelfOf(ctx), point.id, stored);
    const aside = await replaceDatabase(destination, copy, stamp);
    return aside ? [notice('database_kept', { profile: profile.name, path: aside })] : [];
  }
  const { now, then, blanked } = await readVersions(ctx, file);
  const notices = blanked ? [notice('erased_text', { profile: profile.name, file: name })] : [];
  const target = memoryTargetOf(name);
  if (target) {
    await writeStore(ctx, {
      profile,
      target,
      cause,
      reference: `restore-point:${point.id}`,
      change: () => ({ bytes: then }),
    });
  } else {
    ensureDirectory(path.dirname(destination));
    if (await losesErasedText(ctx, now, then)) {
      const aside = `${destination}.before-restore-${stamp}`;
      writeFileAtomic(aside, now);
      notices.push(notice('file_kept', { profile: profile.name, file: name, path: aside }));
    }
    await withLock(path.join(ctx.dataDirectory, 'config.lock'), () => writeFileAtomic(destination, then));
  }
  return notices;
}

/** A restore point cannot save a line with an erased text in it, and that may be a key which is still in use. */
async function losesErasedText(ctx: Context, now: Uint8Array, then: Uint8Array): Promise<boolean> {
  const redaction = await loadRedaction(ctx);
  if (!redaction) return false;
  const lost = without(decodeLeniently(now).split(/\r?\n/), decodeLeniently(then).split(/\r?\n/)).join('\n');
  return rewriteDeeply(lost, redaction) !== lost;
}

/** A key that was erased from our copy may still be in use. A line that differs only by that keeps today's text. */
async function fillBlanks(ctx: Context, saved: Buffer, now: Buffer): Promise<Buffer> {
  const redaction = await loadRedaction(ctx);
  if (!redaction) return saved;
  if (saved.equals(rewriteBytes(now, redaction))) return now;
  const lines = decodeLeniently(now).split(/\r?\n/);
  const originals = new Map(lines.map((line) => [rewriteDeeply(line, redaction), line]));
  const filled = decodeLeniently(saved).split('\n');
  return Buffer.from(filled.map((line) => originals.get(line) ?? line).join('\n'));
}
