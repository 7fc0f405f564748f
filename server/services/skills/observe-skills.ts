import path from 'node:path';
import { listBundledSkillNames, listHubFolders } from '@/server/hermes/bundled-skills';
import type { Profile } from '@/server/hermes/profiles';
import { listSkillFiles, modeOf, pathOf, readSkillFile, type SkillFile } from '@/server/hermes/skill-files';
import {
  listSkills,
  readSkill,
  skillRoots,
  SUPPORT_FOLDERS,
  unlessUnreadable,
  type Skill,
} from '@/server/hermes/skills';
import { SKILL_FILE, SOUL_FILE } from '@/server/rules/skills/names';
import { withWriteLock, type Database } from '@/server/storage/database';
import { sha256 } from '@/server/system/hash';
import { fingerprint, isDirectory, listNames } from '@/server/system/read-file';
import type { Context, Resource } from '../context';
import { holdHistory } from '../memory/actions/hold-history';
import { keepText, locateRow, logChange, type FileRow } from './change-log';
import { settleChanges } from './settle-changes';

interface Sighting {
  /** By path, the hash of a file for as long as its metadata stays the same. */
  hashes: Map<string, { stamp: string; hash: string | null }>;
  /** The files and folders in which a change would show. */
  watched: string[];
}

type Head = SkillFile & { afterHash: string | null; mode: number | null };
type Difference = FileRow & { isFirstSight: boolean };

const FILES_PER_COMMIT = 25;

const sightings: Resource<Map<string, Sighting>> = { open: () => new Map() };

export function soulFile(profile: Profile): SkillFile {
  return { skill: SOUL_FILE, folder: profile.path, file: SOUL_FILE };
}

export function watchedPaths(ctx: Context, profile: Profile): string[] {
  return ctx.use(sightings).get(profile.key)?.watched ?? [];
}

/**
 * Records what has changed in SOUL.md and in the profile's own skills. A bundled or hub skill is followed only from the
 * time it is named in `only`, which we do before we change it: until then, updates are the only news.
 */
export async function observeSkills(ctx: Context, profile: Profile, only?: readonly string[]): Promise<void> {
  const database = await ctx.db();
  const where = { profilePath: profile.key };
  const isKnown = async () => (await database.skillChange.findFirst({ where, select: { id: true } })) !== null;
  const isSettled = (await database.skillChange.count({ where: { ...where, settled: false } })) === 0;
  if (isSettled && (await isKnown()) && (await findDifferences(ctx, profile, only)).length === 0) return;

  await holdHistory(ctx, async (ctx) => {
    await settleChanges(ctx, profile);
    const record = async (cause: 'baseline' | 'outside', differences: Difference[]) => {
      const rows = await keepPresentTexts(database, differences);
      if (rows.length > 0 || cause === 'baseline') await logChange(ctx, database, profile, { cause }, rows);
    };
    if (!(await isKnown())) await record('baseline', await findDifferences(ctx, profile));
    const bySkill = new Map<string, Difference[]>();
    for (const row of await findDifferences(ctx, profile, only)) {
      bySkill.set(row.skill, [...(bySkill.get(row.skill) ?? []), row]);
    }
    for (const rows of bySkill.values()) await record(rows[0]?.isFirstSight ? 'baseline' : 'outside', rows);
  });
}

async function findDifferences(ctx: Context, profile: Profile, only?: readonly string[]): Promise<Difference[]> {
  const heads = await loadHeads(await ctx.db(), profile, only);
  const recorded = new Set([...heads.values()].map(({ skill }) => skill));
  const isForeign = foreignTest(profile);
  const candidates = new Map<string, SkillFile>([...heads].filter(([, { afterHash }]) => afterHash !== null));
  const firstSights = new Set<string>();
  if (only?.includes(SOUL_FILE) ?? true) candidates.set(pathOf(soulFile(profile)), soulFile(profile));
  for (const skill of listSkills(profile, ctx.env)) {
    if (only && !only.includes(skill.name)) continue;
    if (!recorded.has(skill.name) && isForeign(skill)) {
      if (!only) continue;
      firstSights.add(skill.name);
    }
    const folder = path.dirname(skill.path);
    for (const file of [SKILL_FILE, ...(unlessUnreadable(() => listSkillFiles(folder).files) ?? [])]) {
      if (isFollowed(file)) candidates.set(pathOf({ folder, file }), { skill: skill.name, folder, file });
    }
  }

  const sighting = ctx.use(sightings).get(profile.key) ?? { hashes: new Map(), watched: [] };
  ctx.use(sightings).set(profile.key, sighting);
  const roots = skillRoots(profile, ctx.env).all;
  if (!only) sighting.watched = listWatched(roots, candidates);
  // A drive that is not mounted has not lost its skills.
  const absentRoots = roots.slice(1).filter((root) => !isDirectory(root));
  return [...candidates].flatMap(([at, file]) => {
    const head = heads.get(at);
    const [beforeHash, afterHash] = [head?.afterHash ?? null, hashOf(sighting, file)];
    if (afterHash === undefined || afterHash === beforeHash) return [];
    if (absentRoots.some((root) => at.startsWith(root + path.sep))) return [];
    return { ...file, beforeHash, afterHash, mode: head?.mode, isFirstSight: firstSights.has(file.skill) };
  });
}

/** What Hermes's skill tool can write, and notes beside SKILL.md. Scripts keep their logs and data elsewhere in a skill. */
function isFollowed(file: string): boolean {
  return file.includes('/') ? SUPPORT_FOLDERS.some((name) => file.startsWith(`${name}/`)) : file.endsWith('.md');
}

/** Hermes's manifest names a bundled skill as its front matter does, which is not always as its folder does. */
function foreignTest(profile: Profile): (skill: Skill) => boolean {
  const bundled = unlessUnreadable(() => listBundledSkillNames(profile)) ?? new Set();
  const fromHub = listHubFolders(profile);
  return (skill) =>
    bundled.has(skill.name) ||
    fromHub.has(path.dirname(skill.path)) ||
    (bundled.size > 0 &&
      bundled.has(/^name: *['"]?(.+?)['"]? *$/m.exec(readSkill(skill)?.content ?? '')?.[1] ?? skill.name));
}

/** Null if there is no file, and undefined if it cannot be read. */
function hashOf({ hashes }: Sighting, file: SkillFile): string | null | undefined {
  const [at, stamp] = [pathOf(file), fingerprint(pathOf(file))];
  const known = hashes.get(at);
  if (known?.stamp === stamp) return known.hash;
  return unlessUnreadable(() => {
    const bytes = readSkillFile(file);
    const hash = bytes ? sha256(bytes) : null;
    hashes.set(at, { stamp, hash });
    return hash;
  });
}

/** A first look may take in thousands of files, so it reads and syncs a few at a time. */
async function keepPresentTexts(database: Database, differences: readonly Difference[]): Promise<FileRow[]> {
  const rows: FileRow[] = [];
  for (let start = 0; start < differences.length; start += FILES_PER_COMMIT) {
    await withWriteLock(database, async (transaction) => {
      for (const row of differences.slice(start, start + FILES_PER_COMMIT)) {
        const read = unlessUnreadable(() => ({ bytes: readSkillFile(row), mode: modeOf(row) ?? row.mode }));
        const afterHash = read && (await keepText(transaction, read.bytes));
        if (read && afterHash !== row.beforeHash) rows.push({ ...row, afterHash, mode: read.mode });
      }
    });
  }
  return rows;
}

/** By path, the latest recorded state of each file. */
async function loadHeads(database: Database, profile: Profile, only?: readonly string[]): Promise<Map<string, Head>> {
  const names = only ? JSON.stringify(only) : null;
  const rows = await database.$queryRaw<Head[]>`
    SELECT skill, folder, file, afterHash, mode FROM SkillFileChange WHERE id IN (
      SELECT max(f.id) FROM SkillFileChange f JOIN SkillChange c ON c.id = f.changeId
      WHERE c.profilePath = ${profile.key} AND (${names} IS NULL OR f.skill IN (SELECT value FROM json_each(${names})))
      GROUP BY f.folder, f.file)`;
  const heads = rows.filter(({ file }) => isFollowed(file)).map((row) => locateRow(profile, row));
  return new Map(heads.map((head) => [pathOf(head), { ...head, mode: head.mode && Number(head.mode) }]));
}

function listWatched(roots: readonly string[], files: ReadonlyMap<string, SkillFile>): string[] {
  const categories = roots.flatMap((root) =>
    (unlessUnreadable(() => listNames(root)) ?? [])
      .filter((name) => !name.startsWith('.'))
      .map((name) => path.join(root, name)),
  );
  const own = [...files].flatMap(([at, { skill, folder }]) =>
    skill === SOUL_FILE ? [] : [at, path.dirname(at), path.dirname(folder)],
  );
  return [...new Set([...roots, ...categories, ...own])];
}
