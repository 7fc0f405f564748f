import path from 'node:path';
import { orNothing } from '@/server/rules/errors';
import { asRecord, isRecord } from '@/server/rules/text';
import { withLock } from '@/server/system/lock';
import { writeFileAtomic } from '@/server/system/write-file';
import { readJsonFile } from './json-file';
import type { SkillWrite } from './pending-record';
import type { Profile } from './profiles';
import { skillsPath } from './skills';

// Hermes's curator archives the skills that this file shows as unused, and spares the pinned.

const NEW_RECORD = {
  archived_at: null,
  created_by: null,
  last_used_at: null,
  last_viewed_at: null,
  pinned: false,
  state: 'active',
  use_count: 0,
  view_count: 0,
};

export function isPinned(profile: Profile, name: string): boolean {
  return Boolean(asRecord(orNothing(() => readJsonFile(usagePath(profile)))?.[name]).pinned);
}

/** What Hermes notes after an approval. As there, a failure to note it is no failure of the write. */
export async function noteSkillWrites(profile: Profile, writes: readonly SkillWrite[], now: Date): Promise<void> {
  const noted = writes.filter(({ action }) => action !== 'create');
  if (noted.length === 0) return;
  const file = usagePath(profile);
  const at = now.toISOString().replace('Z', '000+00:00');
  await withLock(`${file}.lock`, () => {
    const usage = new Map(Object.entries(readJsonFile(file) ?? {}));
    for (const { action, name } of noted) {
      const known = usage.get(path.basename(name));
      const record: Record<string, unknown> = isRecord(known) ? known : { ...NEW_RECORD, created_at: at };
      const patched = { ...record, last_patched_at: at, patch_count: (Number(record.patch_count) || 0) + 1 };
      if (action === 'delete') usage.delete(path.basename(name));
      else usage.set(path.basename(name), patched);
    }
    writeFileAtomic(file, JSON.stringify(Object.fromEntries(usage), null, 2));
  }).catch(() => undefined);
}

function usagePath(profile: Profile): string {
  return path.join(skillsPath(profile), '.usage.json');
}
