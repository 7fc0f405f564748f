import fs from 'node:fs';
import { AppError } from '@/server/rules/errors';
import { writeHashed } from '@/server/system/disk';
import { withFileErrors } from '@/server/system/fs-errors';
import { rename } from '@/server/system/rename';

/** Writes an owner-only file. An export never overwrites: the name might be that of a memory file. */
export function writeExportFile(file: string, content: string): void {
  requireUnused(file);
  withFileErrors(file, () => fs.writeFileSync(file, content, { flag: 'wx', mode: 0o600 }));
}

/** The same for a content of any size. It takes its name only once it is whole. */
export async function streamExportFile(file: string, chunks: AsyncIterable<string>): Promise<void> {
  requireUnused(file);
  const draft = `${file}.${process.pid}.partial`;
  try {
    await writeHashed(draft, chunks);
    requireUnused(file);
    withFileErrors(file, () => rename(draft, file));
  } finally {
    if (fs.existsSync(draft)) fs.rmSync(draft);
  }
}

function requireUnused(file: string): void {
  if (fs.existsSync(file)) {
    throw new AppError('io_error', `${file} already exists. Choose another name.`, { path: file, reason: 'exists' });
  }
}
