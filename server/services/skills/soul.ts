import { readConfig } from '@/server/hermes/config';
import { asWholeNumber } from '@/server/hermes/memory-settings';
import { resolveProfile } from '@/server/hermes/profiles';
import { pathOf, readSkillFile, sameBytes } from '@/server/hermes/skill-files';
import { decodeLeniently, decodeUtf8 } from '@/server/rules/encoding';
import { staleSkill } from '@/server/rules/skills/faults';
import { SOUL_FILE } from '@/server/rules/skills/names';
import { normalizeNewlines } from '@/server/rules/text';
import { sha256 } from '@/server/system/hash';
import type { Context } from '../context';
import type { ProfileInput } from '../schemas';
import { describeEdit } from './describe-edits';
import { soulFile } from './observe-skills';
import type { SaveSoulInput, SkillWritten, Soul } from './schemas';
import { writeFiles } from './write-files';

/** Hermes allows a context file 6% of the model's window at four characters a token, and never less than this. */
const LEAST_LIMIT = 20_000;

export function readSoul(ctx: Context, input: ProfileInput): Soul {
  const profile = resolveProfile(ctx.home, input.profile);
  const file = soulFile(profile);
  const bytes = readSkillFile(file) ?? Buffer.alloc(0);
  const config = readConfig(profile, ctx.env);
  const byWindow = Math.floor((asWholeNumber(config.get('model.context_length')) ?? 0) * 4 * 0.06);
  return {
    path: pathOf(file),
    text: normalizeNewlines(decodeLeniently(bytes)).replace(/^\ufeff/, ''),
    base: sha256(bytes),
    isUtf8: decodeUtf8(bytes) !== undefined,
    limit: asWholeNumber(config.get('context_file_max_chars')) || Math.max(LEAST_LIMIT, byWindow),
  };
}

export async function saveSoul(ctx: Context, { text, base, ...input }: SaveSoulInput): Promise<SkillWritten> {
  const profile = resolveProfile(ctx.home, input.profile);
  const file = soulFile(profile);
  const before = readSkillFile(file);
  // Hermes reads both line endings alike, so the file keeps its own.
  const isCrlf = before && decodeUtf8(before)?.includes('\r\n');
  const edit = { ...file, before, after: Buffer.from(isCrlf ? text.replace(/\r?\n/g, '\r\n') : text) };
  if (base !== undefined && base !== sha256(before ?? '')) throw staleSkill(SOUL_FILE, 'edited', SOUL_FILE);
  const edits = sameBytes(edit.before, edit.after) ? [] : [edit];
  return { change: await writeFiles(ctx, profile, edits, { cause: 'edit' }), files: edits.map(describeEdit) };
}
