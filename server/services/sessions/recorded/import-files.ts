import path from 'node:path';
import { resolveProfile } from '@/server/hermes/profiles';
import { isSessionFile, listSessionFiles, sessionFilesFolder } from '@/server/hermes/session-files';
import { decodeLeniently } from '@/server/rules/encoding';
import { hasCode } from '@/server/rules/errors';
import { MAX_IMPORT_LINE_CHARS } from '@/server/rules/sessions/agent-limits';
import { isDirectory, readBytes } from '@/server/system/read-file';
import type { Context } from '../../context';
import { importSessions, type ImportInput, type Line } from './import-sessions';
import type { ImportReport } from './schemas';

/** Imports the JSON files of an older Hermes, one session in each. Without `files`, those in the profile's own folder. */
export async function importSessionFiles(
  ctx: Context,
  input: Omit<ImportInput, 'lines'> & { files?: readonly string[] },
): Promise<ImportReport> {
  const files = input.files ?? listSessionFiles(sessionFilesFolder(resolveProfile(ctx.home, input.profile)));
  const report = await importSessions(ctx, { ...input, lines: readEach(files) });
  for (const error of report.errors) error.file = path.basename(files[error.line - 1] ?? '');
  return report;
}

/** The session files among several names, or in the one folder or home that is named. Undefined for a single file. */
export function findSessionFiles(names: readonly string[]): string[] | undefined {
  const [first = ''] = names;
  if (names.length > 1) return names.filter(isSessionFile);
  const folder = [path.join(first, 'sessions'), first].find((candidate) => isDirectory(candidate));
  return folder === undefined ? undefined : listSessionFiles(folder);
}

function* readEach(files: readonly string[]): Generator<Line> {
  for (const file of files) {
    try {
      yield decodeLeniently(readBytes(file, MAX_IMPORT_LINE_CHARS) ?? new Uint8Array());
    } catch (error) {
      yield { fault: hasCode(error, 'too_large') ? 'too_long' : 'unreadable' };
    }
  }
}
