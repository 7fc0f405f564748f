import path from 'node:path';
import { asRecord, parseJson } from '@/server/rules/text';
import { readBytes } from '@/server/system/read-file';
import { ensureDirectory, writeFileAtomic } from '@/server/system/write-file';
import { refuseNewerData } from '../migrate';

export interface SearchSettings {
  toolOutput: boolean;
}

const MAX_BYTES = 65_536;

/** Kept outside the index's folder, which may be deleted at any time. */
function settingsPath(dataDirectory: string): string {
  return path.join(dataDirectory, 'search.json');
}

export function readSearchSettings(dataDirectory: string): SearchSettings {
  const saved = parseJson(readBytes(settingsPath(dataDirectory), MAX_BYTES)?.toString('utf8'));
  return { toolOutput: asRecord(saved).toolOutput === true };
}

export function writeSearchSettings(dataDirectory: string, settings: SearchSettings): void {
  refuseNewerData(dataDirectory);
  ensureDirectory(dataDirectory);
  writeFileAtomic(settingsPath(dataDirectory), `${JSON.stringify(settings)}\n`);
}
