import fs from 'node:fs';
import { AppError } from '@/server/rules/errors';
import { withFileErrors } from '@/server/system/fs-errors';

/** Writes an owner-only file. An export never overwrites: the name might be that of a memory file. */
export function writeExportFile(file: string, content: string): void {
  if (fs.existsSync(file)) {
    throw new AppError('io_error', `${file} already exists. Choose another name.`, { path: file, reason: 'exists' });
  }
  withFileErrors(file, () => fs.writeFileSync(file, content, { flag: 'wx', mode: 0o600 }));
}
