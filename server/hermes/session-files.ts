import path from 'node:path';
import { listNames } from '@/server/system/read-file';
import type { Profile } from './profiles';

/** Older releases wrote each session to a JSON file here, and the oldest wrote it nowhere else. */
export function sessionFilesFolder(profile: Profile): string {
  return path.join(profile.path, 'sessions');
}

export function listSessionFiles(folder: string): string[] {
  return listNames(folder)
    .filter((name) => name.endsWith('.json') && isSessionFile(name))
    .map((name) => path.join(folder, name));
}

/** The folder also holds the gateway's routes, and dumps of failed requests. */
export function isSessionFile(file: string): boolean {
  return !/^(sessions\.json$|request_dump_|\.)/.test(path.basename(file));
}
