import fs from 'node:fs';
import path from 'node:path';
import type { z } from 'zod';
import { parseJson } from '@/server/rules/text';
import { errnoOf, explainFileError } from '@/server/system/fs-errors';
import { listNames, readBytes } from '@/server/system/read-file';
import { ensureDirectory, writeFileAtomic } from '@/server/system/write-file';

const MAX_RECORD_BYTES = 64 * 1024;

/** Small records, a JSON file each, for what must work while the database is busy or damaged. Keys are never user input. */
export class RecordFolder<Value> {
  constructor(
    private readonly folder: string,
    private readonly schema: z.ZodType<Value>,
  ) {}

  /** A damaged record counts as absent. */
  read(key: string): Value | undefined {
    return this.schema.safeParse(parseJson(readBytes(this.pathOf(key), MAX_RECORD_BYTES)?.toString())).data;
  }

  list(): { key: string; value: Value }[] {
    return listNames(this.folder).flatMap((name) => {
      const key = /^(\w+)\.json$/.exec(name)?.[1];
      const value = key && this.read(key);
      return key && value ? [{ key, value }] : [];
    });
  }

  write(key: string, value: Value): void {
    ensureDirectory(this.folder);
    writeFileAtomic(this.pathOf(key), `${JSON.stringify(value)}\n`);
  }

  /** Of several callers, in any process, only one gets true. */
  remove(key: string): boolean {
    try {
      fs.unlinkSync(this.pathOf(key));
      return true;
    } catch (error) {
      if (errnoOf(error) === 'ENOENT') return false;
      throw explainFileError(error, this.pathOf(key));
    }
  }

  /** When the record was last written or touched. */
  touchedAt(key: string): Date {
    return fs.statSync(this.pathOf(key), { throwIfNoEntry: false })?.mtime ?? new Date(0);
  }

  /** Unlike a write, this cannot bring back a record that another process has just removed. */
  touch(key: string, now: Date): void {
    try {
      fs.utimesSync(this.pathOf(key), now, now);
    } catch {
      // It is gone, or the disk is read-only. Neither should fail the request that used it.
    }
  }

  private pathOf(key: string): string {
    return path.join(this.folder, `${key}.json`);
  }
}
