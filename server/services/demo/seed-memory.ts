import path from 'node:path';
import { configPath } from '@/server/hermes/config';
import { memoryFilePath } from '@/server/hermes/memory-file';
import { resolveProfile } from '@/server/hermes/profiles';
import { renderSkill, skillPath } from '@/server/hermes/skills';
import { joinEntries } from '@/server/rules/memory/entries';
import { SOUL_FILE } from '@/server/rules/skills/names';
import type { Target } from '@/server/rules/targets';
import type { Context } from '../context';
import { applyOperations } from '../memory/apply-operations';
import { observeStore } from '../memory/history/observe-store';
import { observeSkills } from '../skills/observe-skills';
import { DEMO_NOTES, DEMO_USER_NOTES, DEMO_WORK_NOTES } from './sample-entries';
import { hoursAgo, writeSample } from './seeding';

const CONFIGS = {
  default: '# A made-up agent for trying memdesk.\nmodel:\n  default: local/demo-8b\nmemory:\n  write_approval: true\n',
  work: 'memory:\n  memory_char_limit: 3000\n',
};

const SKILL = {
  name: 'descale-kettle',
  description: 'Use when the kettle needs descaling.',
  body: '1. Fill it with water and two spoons of citric acid.\n2. Boil, and leave it for 20 minutes.\n3. Rinse it twice.',
};

/** Writes the demo's memory files in a few steps, so that there is history to look at and undo. */
export async function seedMemory(ctx: Context): Promise<void> {
  const writeAsHermes = async (hours: number, name: string, target: Target, entries: string[]) => {
    const profile = resolveProfile(ctx.home, name);
    writeSample(memoryFilePath(profile, target), joinEntries(entries));
    await observeStore(hoursAgo(ctx, hours), profile, target);
  };
  for (const [name, config] of Object.entries(CONFIGS)) writeSample(configPath(resolveProfile(ctx.home, name)), config);

  const notes = Object.values<string>(DEMO_NOTES);
  const early = notes.slice(0, -2).map((note) => note.replace('port 5544', 'port 5432'));
  await writeAsHermes(240, 'default', 'memory', early);
  await writeAsHermes(240, 'default', 'user', Object.values(DEMO_USER_NOTES).slice(0, -1));
  await writeAsHermes(240, 'work', 'memory', Object.values(DEMO_WORK_NOTES));
  await writeAsHermes(240, 'work', 'user', [DEMO_USER_NOTES.style]);
  await writeAsHermes(70, 'default', 'user', Object.values(DEMO_USER_NOTES));
  const operations = [{ action: 'patch' as const, old_text: 'port 5432', content: 'port 5544' }];
  await applyOperations(hoursAgo(ctx, 26), 'default', { target: 'memory', operations, batch: false });
  await writeAsHermes(3, 'default', 'memory', notes);
}

/** A SOUL.md, and a skill from which the agent has dropped a step, to undo. */
export async function seedSkills(ctx: Context): Promise<void> {
  const profile = resolveProfile(ctx.home, 'default');
  writeSample(path.join(profile.path, SOUL_FILE), 'You are a calm, practical assistant. Say when you are unsure.\n');
  const content = renderSkill(SKILL);
  const file = skillPath(profile, { ...SKILL, content });
  writeSample(file, content);
  await observeSkills(hoursAgo(ctx, 240), profile);
  writeSample(file, content.replace('20 minutes', '30 minutes').replace('3. Rinse it twice.\n', ''));
  await observeSkills(hoursAgo(ctx, 20), profile);
}
