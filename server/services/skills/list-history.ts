import { resolveProfile } from '@/server/hermes/profiles';
import { SOUL_FILE } from '@/server/rules/skills/names';
import type { Context } from '../context';
import { findUndo, WITH_FILES } from './change-log';
import { describeRows } from './describe-edits';
import { observeSkills } from './observe-skills';
import type { SkillHistory, SkillHistoryInput } from './schemas';

/** Newest first. */
export async function listSkillHistory(ctx: Context, input: SkillHistoryInput): Promise<SkillHistory> {
  const profile = resolveProfile(ctx.home, input.profile);
  await observeSkills(ctx, profile);
  const database = await ctx.db();
  const change = { profilePath: profile.key, settled: true, cause: { not: 'baseline' } };
  const skill = input.skill ?? { all: undefined, skills: { not: SOUL_FILE }, soul: SOUL_FILE }[input.of];
  const rows = await database.skillChange.findMany({
    where: { ...change, id: { lt: input.cursor }, files: { some: { skill } } },
    include: WITH_FILES,
    orderBy: { id: 'desc' },
    take: input.limit + 1,
  });
  const changes: SkillHistory['changes'] = [];
  for (const row of rows.slice(0, input.limit)) {
    changes.push({
      id: row.id,
      at: row.createdAt.toISOString(),
      actor: { kind: row.actorKind === 'owner' ? 'owner' : 'outside' },
      cause: row.cause,
      proposedBy: row.proposedBy ?? undefined,
      undone: (await findUndo(database, row)) !== undefined,
      files: await describeRows(database, row.files),
    });
  }
  const names = await database.skillFileChange.groupBy({ by: 'skill', where: { change, skill: { not: SOUL_FILE } } });
  const nextCursor = rows.length > input.limit ? changes.at(-1)?.id : undefined;
  return { changes, nextCursor, skills: names.map((row) => row.skill).sort() };
}
