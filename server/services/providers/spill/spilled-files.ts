import fs from 'node:fs';
import path from 'node:path';
import { listSpillFiles, type SpillFile } from '@/server/hermes/spill-files';
import { decodeLeniently } from '@/server/rules/encoding';
import { AppError, fromProblem, orNothing } from '@/server/rules/errors';
import { countChars, truncate } from '@/server/rules/text';
import { withFileErrors } from '@/server/system/fs-errors';
import { readBytes } from '@/server/system/read-file';
import { announceChange } from '../../watcher';
import type { Context } from '../../context';
import type { ProfileInput } from '../../schemas';
import type { ClearInput, SpillFileInput, SpillFileList } from './schemas';
import { readSpillSettings } from './spill-settings';

export const MAX_SPILL_BYTES = 32 * 1024 * 1024;

/** Both recall and hooks spill here, and a file does not say which it came from. */
export function listSpilled(ctx: Context, input: ProfileInput): SpillFileList {
  const { directory, problem } = readSpillSettings(ctx, input);
  if (problem) throw fromProblem(problem);
  const files = listSpillFiles(directory);
  return { directory, files, bytes: totalBytes(files) };
}

export function readSpilled(ctx: Context, input: SpillFileInput) {
  const file = pick(listSpilled(ctx, input).files, input.name);
  const text = decodeLeniently(readBytes(file.path, MAX_SPILL_BYTES) ?? new Uint8Array()).replace(/\n$/, '');
  return { ...file, text, chars: countChars(text) };
}

export function clearSpilled(ctx: Context, { name, all, ...input }: ClearInput) {
  if (all === (name !== undefined))
    throw new AppError('invalid_input', 'Name one spill file, or ask for all of them (--all).');
  const { files } = listSpilled(ctx, input);
  const chosen = name === undefined ? files : [pick(files, name)];
  for (const file of chosen) withFileErrors(file.path, () => fs.rmSync(file.path, { force: true }));
  // A folder with something else in it stays.
  for (const folder of new Set(chosen.map((file) => path.dirname(file.path)))) orNothing(() => fs.rmdirSync(folder));
  announceChange(ctx, 'providers');
  return { removed: chosen.length, bytes: totalBytes(chosen) };
}

/** By its name, or by the path that the model was given. */
function pick(files: SpillFile[], wanted: string): SpillFile {
  const file = files.find(({ name, path }) => [name, name.replace('.txt', ''), path].includes(wanted));
  if (file) return file;
  const subject = truncate(wanted, 120);
  throw new AppError('not_found', `There is no spill file '${subject}'. It may have been cleared.`, { subject });
}

function totalBytes(files: SpillFile[]): number {
  return files.reduce((sum, { bytes }) => sum + bytes, 0);
}
