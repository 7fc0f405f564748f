import path from 'node:path';
import { z } from 'zod';
import { RecordFolder } from '@/server/storage/record-folder';
import { inspectProcess, isSameProcess } from '@/server/system/process-info';
import type { Desk } from './desk';

const serverRecord = z.object({
  process: z.object({ pid: z.number(), startedAt: z.number().optional(), startTicks: z.number().optional() }),
  listening: z.object({ host: z.string(), port: z.number(), allowHost: z.array(z.string()) }),
  origin: z.string(),
  addresses: z.array(z.string()),
  installDir: z.string().optional(),
  /** systemd or launchd started it. */
  isService: z.boolean(),
});

export type ServerRecord = z.infer<typeof serverRecord>;

const folderOf = (desk: Desk) => new RecordFolder(path.join(desk.dataDirectory, 'servers'), serverRecord);

/** Lets other memdesk commands find this process. Gives the function that takes the record back. */
export function recordServer(desk: Desk, server: Omit<ServerRecord, 'process'>): () => void {
  const folder = folderOf(desk);
  const { pid } = process;
  const { startedAt, startTicks } = inspectProcess(pid) ?? {};
  try {
    for (const { key, value } of folder.list()) if (!isSameProcess(value.process)) folder.remove(key);
    folder.write(String(pid), { ...server, process: { pid, startedAt, startTicks } });
  } catch {
    // On a full or read-only disk it still serves, and the page says what is wrong.
  }
  return () => void folder.remove(String(pid));
}

/** The servers that use this MEMDESK_HOME, the service first. A record that a crash left behind does not count. */
export function listServers(desk: Desk): ServerRecord[] {
  return folderOf(desk)
    .list()
    .flatMap(({ value }) => (isSameProcess(value.process) ? value : []))
    .sort((a, b) => Number(b.isService) - Number(a.isService));
}
