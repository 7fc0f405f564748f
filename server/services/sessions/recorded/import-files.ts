import path from 'node:path';
import { resolveProfile } from '@/server/hermes/profiles';
import { listSessionFiles, sessionFilesFolder } from '@/server/hermes/session-files';
import { decodeLeniently } from '@/server/rules/encoding';
import { hasCode } from '@/server/rules/errors';
import { MAX_IMPORT_LINE_CHARS } from '@/server/rules/sessions/agent-limits';
import { readBytes } from '@/server/system/read-file';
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
  return {
    ...report,
    errors: report.errors.map((error) => ({ ...error, file: path.basename(files[error.line - 1] ?? '') })),
  };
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
