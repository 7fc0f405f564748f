import path from 'node:path';
import { AppError } from '@/server/rules/errors';
import { resolveUserPath, userHome, type Environment } from '@/server/system/environment';

/** Where memdesk keeps its own data. It is created, owner-only, by the first thing that needs it. */
export function findDataDirectory(env: Environment): string {
  const named = env.MEMDESK_HOME?.trim();
  return named ? resolveUserPath(named, env) : path.join(userHome(env), '.memdesk');
}

export function databasePath(dataDirectory: string): string {
  return path.join(dataDirectory, 'memdesk.db');
}

export function registryPath(dataDirectory: string): string {
  return path.join(dataDirectory, 'identities');
}

export function dataBusy(dataDirectory: string): AppError {
  const file = databasePath(dataDirectory);
  return new AppError('data_busy', `${file} is busy with other work. Try again in a moment.`, { path: file });
}
