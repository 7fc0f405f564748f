import fs from 'node:fs';
import path from 'node:path';
import { decodeLeniently } from '@/server/rules/encoding';
import { AppError } from '@/server/rules/errors';
import { truncate } from '@/server/rules/text';
import { isDirectory, listNames, readBytes } from '@/server/system/read-file';
import type { Home } from './home';

declare const resolved: unique symbol;

/** A profile that was seen to exist. `path` is its real path, and the key for all that we store about it. */
export interface Profile {
  readonly name: string;
  readonly path: string;
  readonly [resolved]: true;
}

export const DEFAULT_PROFILE = 'default';
export const PROFILE_NAME = /^[a-z0-9][a-z0-9_-]{0,63}$/;
/** A folder with none of these is a shell that a background job left behind after the profile was deleted. */
const IDENTITY_FILES = ['config.yaml', '.env', 'SOUL.md', 'profile.yaml', 'auth.json', 'state.db'];

export function listProfiles(home: Home): Profile[] {
  const names = listNames(path.join(home.root, 'profiles')).filter((name) => name !== DEFAULT_PROFILE);
  return [DEFAULT_PROFILE, ...names].flatMap((name) => findProfile(home, name) ?? []);
}

/** The named profile, or the active one. */
export function resolveProfile(home: Home, name?: string): Profile {
  const wanted = (name ?? activeProfileName(home)).trim().toLowerCase();
  const profile = findProfile(home, wanted);
  if (profile) return profile;
  const known = listProfiles(home).map((other) => other.name);
  const shown = truncate(wanted, 80);
  const origin = name === undefined && !home.pinnedProfile ? ', which active_profile names' : '';
  const message = `There is no profile '${shown}'${origin}. Choose one of: ${known.join(', ')}.`;
  throw new AppError('profile_not_found', message, { profile: shown, known });
}

export function activeProfileName(home: Home): string {
  if (home.pinnedProfile) return home.pinnedProfile;
  try {
    const bytes = readBytes(path.join(home.root, 'active_profile'), 1024);
    return (bytes && decodeLeniently(bytes).trim().toLowerCase()) || DEFAULT_PROFILE;
  } catch {
    // Hermes, too, takes an unreadable choice to mean the default.
    return DEFAULT_PROFILE;
  }
}

export function findProfile(home: Home, name: string): Profile | undefined {
  if (name === DEFAULT_PROFILE) return isDirectory(home.root) ? ({ name, path: home.root } as Profile) : undefined;
  if (!PROFILE_NAME.test(name) || fs.existsSync(tombstonePath(home, name))) return undefined;
  const directory = path.join(home.root, 'profiles', name);
  if (!isDirectory(directory) || !IDENTITY_FILES.some((file) => isPresent(path.join(directory, file))))
    return undefined;
  return { name, path: fs.realpathSync(directory) } as Profile;
}

export function tombstonePath(home: Home, name: string): string {
  return path.join(home.root, 'profiles', '.deleted', name);
}

function isPresent(file: string): boolean {
  try {
    return fs.lstatSync(file, { throwIfNoEntry: false }) !== undefined;
  } catch {
    // A folder that we may not enter is still listed, so that using it explains what is wrong.
    return true;
  }
}
