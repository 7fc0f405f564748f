import type { FileEdit } from '@/server/hermes/skill-files';
import { decodeUtf8 } from '@/server/rules/encoding';
import { diffLines } from '@/server/rules/skills/line-diff';
import { normalizeNewlines } from '@/server/rules/text';
import type { Database } from '@/server/storage/database';
import type { SkillFileChange } from '@/server/storage/generated/client';
import { loadEdit } from './change-log';
import type { FileDiff } from './schemas';

/** Larger than any text that Hermes writes into a skill. */
const MAX_SHOWN_BYTES = 512 * 1024;

export function describeEdit({ skill, file, before, after }: FileEdit): FileDiff {
  const change = !before ? 'added' : after ? 'changed' : 'removed';
  const [old, next] = [before, after].map(shownText);
  const isText = old !== undefined && next !== undefined;
  return { skill, file, change, isText, hunks: isText ? diffLines(old, next) : [] };
}

export async function describeRows(database: Database, rows: readonly SkillFileChange[]): Promise<FileDiff[]> {
  const diffs: FileDiff[] = [];
  for (const row of rows) diffs.push(describeEdit(await loadEdit(database, row)));
  return diffs;
}

function shownText(bytes: Buffer | undefined): string | undefined {
  if (!bytes) return '';
  const text = bytes.length > MAX_SHOWN_BYTES || bytes.includes(0) ? undefined : decodeUtf8(bytes);
  return text && normalizeNewlines(text);
}
