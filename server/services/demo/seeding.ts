import path from 'node:path';
import { ensureDirectory, writeFileAtomic } from '@/server/system/write-file';
import type { Context } from '../context';

export function hoursAgo(ctx: Context, hours: number): Context {
  return { ...ctx, now: () => new Date(ctx.now().getTime() - hours * 3_600_000) };
}

export function writeSample(file: string, content: string): void {
  ensureDirectory(path.dirname(file));
  writeFileAtomic(file, content);
}
