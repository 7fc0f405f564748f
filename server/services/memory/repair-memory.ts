import { encodeEntries, readMemoryBytes } from '@/server/hermes/memory-file';
import { readMemorySettings } from '@/server/hermes/memory-settings';
import { resolveProfile } from '@/server/hermes/profiles';
import { decodeAs, decodeUtf8, guessEncoding } from '@/server/rules/encoding';
import { countUsed, findOversized, parseEntries } from '@/server/rules/memory/entries';
import { AppError } from '@/server/rules/errors';
import { hasPaddedSeparator, splitAtPaddedSeparators, splitOversized } from '@/server/rules/memory/split';
import { STORES } from '@/server/rules/targets';
import { sha256 } from '@/server/system/hash';
import type { Context } from '../context';
import type { RepairInput, RepairPlan } from './schemas';
import { writeStore } from './write-store';

/** What converting the file to UTF-8, and splitting its free text into entries, would give. */
export function previewRepair(ctx: Context, input: RepairInput): RepairPlan {
  const profile = resolveProfile(ctx.home, input.profile);
  const { limit } = readMemorySettings(profile, ctx.env).stores[input.target];
  return planRepair(readMemoryBytes(profile, input.target), limit, input);
}

export async function repairMemory(ctx: Context, input: RepairInput): Promise<RepairPlan> {
  const { outcome, revision } = await writeStore(ctx, {
    profile: resolveProfile(ctx.home, input.profile),
    target: input.target,
    cause: 'repair',
    change({ bytes, limit }) {
      const plan = planRepair(bytes, limit, input);
      return { plan, bytes: encodeEntries(plan.entries) };
    },
  });
  return { ...outcome.plan, revision };
}

function planRepair(bytes: Buffer, limit: number, input: RepairInput): RepairPlan {
  const file = STORES[input.target].fileName;
  const hash = sha256(bytes);
  if (input.hash !== undefined && input.hash !== hash) {
    throw new AppError('file_changed', `${file} has changed since the preview. Preview it again.`, { path: file });
  }
  const encoding = decodeUtf8(bytes) === undefined ? (input.encoding ?? guessEncoding(bytes)) : undefined;
  const decoded = parseEntries(encoding ? decodeAs(bytes, encoding) : bytes.toString());
  const split = findOversized(decoded, limit) !== undefined || decoded.some(hasPaddedSeparator);
  if (!encoding && !split) throw new AppError('nothing_to_repair', `${file} is fine as it is.`, { file });
  const entries = splitOversized(splitAtPaddedSeparators(decoded), limit);
  return { encoding, split, entries, used: countUsed(entries), limit, hash };
}
