import { configPath } from '@/server/hermes/config';
import { isMisprintOf, listScalars } from '@/server/hermes/config-damage';
import type { Profile } from '@/server/hermes/profiles';
import { showOptionValue } from '@/server/hermes/updater/config-diff';
import { valueIn, type YamlPath } from '@/server/hermes/yaml';
import { formatValue } from '@/server/hermes/yaml-scalars';
import { SECRET_MARK } from '@/server/rules/mask-secrets';
import { findStoredFile, shelfOf } from '@/server/storage/restore-points';
import type { Context } from '../context';
import { dataOf, readOrEmpty, textOf } from './config-backups';

export interface Damage {
  key: string;
  path: YamlPath;
  value: unknown;
  /** The value in a form that is safe to show. */
  now: string;
  /** Absent when no backup shows it. */
  original?: { value: unknown; shown: string };
}

interface Copy {
  at: number;
  beforeMigration: boolean;
  valueAt: (path: YamlPath) => unknown;
}

/** Each .nan, which nobody means, and each other value that a backup shows to have been misprinted in a migration. */
export async function findDamage(ctx: Context, profile: Profile): Promise<Damage[]> {
  const scalars = listScalars(dataOf(readOrEmpty(configPath(profile))));
  const copies = await listCopies(ctx, profile);
  return scalars.flatMap(({ path, value }) => {
    const isNan = Number.isNaN(value);
    const explains = (copy: Copy) => (isNan || copy.beforeMigration) && isMisprintOf(copy.valueAt(path), value);
    // Only the value's latest change counts: the owner may since have made the same one on purpose.
    const latest = copies.some(explains) && copies.find((copy) => !Object.is(copy.valueAt(path), value));
    const damage = { key: path.join('.'), path, value, now: show(path, value) };
    if (!latest || !explains(latest)) return isNan ? [damage] : [];
    return [{ ...damage, original: { value: latest.valueAt(path), shown: show(path, latest.valueAt(path)) } }];
  });
}

/** Newest first. There can be hundreds, so each is parsed only when it is asked. */
async function listCopies(ctx: Context, profile: Profile): Promise<Copy[]> {
  const [backups, points]: [Copy[], Copy[]] = [[], []];
  function add(copies: Copy[], time: Date, beforeMigration: boolean, text: string): void {
    let data: unknown;
    // Each list comes newest first, whatever the clock said.
    const at = Math.min(time.getTime(), copies.at(-1)?.at ?? Infinity);
    copies.push({ at, beforeMigration, valueAt: (path) => valueIn((data ??= dataOf(text)), path) });
  }
  const database = await ctx.db();
  const rows = await database.configBackup.findMany({ where: { profilePath: profile.key }, orderBy: { id: 'desc' } });
  // Tidying a migration is the one edit that names no keys.
  for (const { createdAt, cause, keys, content } of rows) {
    if (content) add(backups, createdAt, cause === 'edit' && keys === '[]', textOf(content));
  }
  for (const point of shelfOf(ctx).points()) {
    const stored = findStoredFile(point, profile, 'config.yaml');
    const file =
      stored &&
      (await shelfOf(ctx)
        .verifiedPath(point.id, stored)
        .catch(() => undefined));
    const beforeMigration = point.kind === 'migration' || point.kind === 'update';
    if (file) add(points, new Date(point.createdAt), beforeMigration, readOrEmpty(file));
  }
  return [...backups, ...points].sort((a, b) => b.at - a.at);
}

function show(path: YamlPath, value: unknown): string {
  const names = path.filter((part) => typeof part === 'string');
  const text = formatValue(value);
  return showOptionValue(names, text, []).includes(SECRET_MARK) ? SECRET_MARK : text;
}
