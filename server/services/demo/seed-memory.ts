import path from 'node:path';
import { configPath } from '@/server/hermes/config';
import { memoryFilePath } from '@/server/hermes/memory-file';
import { resolveProfile } from '@/server/hermes/profiles';
import { joinEntries } from '@/server/rules/memory/entries';
import type { Target } from '@/server/rules/targets';
import { ensureDirectory, writeFileAtomic } from '@/server/system/write-file';
import type { Context } from '../context';
import { observeStore } from '../memory/history/observe-store';
import { applyOperations } from '../memory/apply-operations';
import { DEMO_NOTES, DEMO_USER_NOTES, DEMO_WORK_NOTES } from './sample-entries';

const HOUR_MS = 3_600_000;

const CONFIGS = {
  default: '# A made-up agent for trying memdesk.\nmodel:\n  default: local/demo-8b\nmemory:\n  write_approval: true\n',
  work: 'memory:\n  memory_char_limit: 3000\n',
};

/** Writes the demo's memory files in a few steps, so that there is history to look at and undo. */
export async function seedMemory(ctx: Context): Promise<void> {
  const hoursAgo = (hours: number): Context => ({ ...ctx, now: () => new Date(ctx.now().getTime() - hours * HOUR_MS) });
  const writeAsHermes = async (hours: number, name: string, target: Target, entries: string[]) => {
    const profile = resolveProfile(ctx.home, name);
    ensureDirectory(path.dirname(memoryFilePath(profile, target)));
    writeFileAtomic(memoryFilePath(profile, target), joinEntries(entries));
    await observeStore(hoursAgo(hours), profile, target);
  };
  for (const [name, config] of Object.entries(CONFIGS))
    writeFileAtomic(configPath(resolveProfile(ctx.home, name)), config);

  const notes = Object.values<string>(DEMO_NOTES);
  const early = notes.slice(0, -2).map((note) => note.replace('port 5544', 'port 5432'));
  await writeAsHermes(240, 'default', 'memory', early);
  await writeAsHermes(240, 'default', 'user', Object.values(DEMO_USER_NOTES).slice(0, -1));
  await writeAsHermes(240, 'work', 'memory', Object.values(DEMO_WORK_NOTES));
  await writeAsHermes(240, 'work', 'user', [DEMO_USER_NOTES.style]);
  await writeAsHermes(70, 'default', 'user', Object.values(DEMO_USER_NOTES));
  const operations = [{ action: 'patch' as const, old_text: 'port 5432', content: 'port 5544' }];
  await applyOperations(hoursAgo(26), 'default', { target: 'memory', operations, batch: false });
  await writeAsHermes(3, 'default', 'memory', notes);
}
