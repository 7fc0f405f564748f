import { readEntries } from '@/server/hermes/memory-file';
import { resolveProfile } from '@/server/hermes/profiles';
import { TARGETS } from '@/server/rules/targets';
import type { Context } from '../../context';
import type { ExportInput, MemoryExport } from './schemas';

export function exportMemory(ctx: Context, input: ExportInput): MemoryExport {
  const profile = resolveProfile(ctx.home, input.profile);
  const targets = input.target ? [input.target] : TARGETS;
  return {
    format: 'memdesk-memory',
    version: 1,
    profile: profile.name,
    exportedAt: ctx.now().toISOString(),
    stores: Object.fromEntries(targets.map((target) => [target, readEntries(profile, target)])),
  };
}
