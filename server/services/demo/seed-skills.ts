import path from 'node:path';
import { resolveProfile } from '@/server/hermes/profiles';
import { renderSkill, skillPath } from '@/server/hermes/skills';
import { SOUL_FILE } from '@/server/rules/skills/names';
import { ensureDirectory, writeFileAtomic } from '@/server/system/write-file';
import type { Context } from '../context';
import { observeSkills } from '../skills/observe-skills';

const HOUR_MS = 3_600_000;
const SKILL = {
  name: 'descale-kettle',
  description: 'Use when the kettle needs descaling.',
  body: '1. Fill it with water and two spoons of citric acid.\n2. Boil, and leave it for 20 minutes.\n3. Rinse it twice.',
};

/** A SOUL.md, and a skill from which the agent has dropped a step, to undo. */
export async function seedSkills(ctx: Context): Promise<void> {
  const profile = resolveProfile(ctx.home, 'default');
  writeFileAtomic(
    path.join(profile.path, SOUL_FILE),
    'You are a calm, practical assistant. Say when you are unsure.\n',
  );
  const content = renderSkill(SKILL);
  const file = skillPath(profile, { ...SKILL, content });
  ensureDirectory(path.dirname(file));
  const edited = content.replace('20 minutes', '30 minutes').replace('3. Rinse it twice.\n', '');
  for (const [hours, text] of [
    [240, content],
    [20, edited],
  ] as const) {
    writeFileAtomic(file, text);
    await observeSkills({ ...ctx, now: () => new Date(ctx.now().getTime() - hours * HOUR_MS) }, profile);
  }
}
