import fs from 'node:fs';
import path from 'node:path';
import { decodeLeniently } from '@/server/rules/encoding';
import { AppError, orNothing } from '@/server/rules/errors';
import { truncate } from '@/server/rules/text';
import { identifyFolder } from '@/server/system/folder-identity';
import { isDirectory, isTaken, listNames, readBytes } from '@/server/system/read-file';
import type { Home } from './home';

declare const resolved: unique symbol;

/** A profile that was seen to exist. */
export interface Profile {
  readonly name: string;
  /** Its real path. */
  readonly path: string;
  /** What our records of it are stored under. It survives a rename or a move, and not a re-creation. */
  readonly key: string;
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
  // Hermes, too, takes an unreadable choice to mean the default.
  const bytes = orNothing(() => readBytes(path.join(home.root, 'active_profile'), 1024));
  return (bytes && decodeLeniently(bytes).trim().toLowerCase()) || DEFAULT_PROFILE;
}

export function findProfile(home: Home, name: string): Profile | undefined {
  if (name === DEFAULT_PROFILE) return isDirectory(home.root) ? profileAt(home, name, home.root) : undefined;
  if (!PROFILE_NAME.test(name) || fs.existsSync(tombstonePath(home, name))) return undefined;
  const directory = path.join(home.root, 'profiles', name);
  // A folder that we may not enter is still listed, so that using it explains what is wrong.
  const has = (file: string) => orNothing(() => isTaken(path.join(directory, file))) ?? true;
  if (!isDirectory(directory) || !IDENTITY_FILES.some(has)) return undefined;
  return profileAt(home, name, fs.realpathSync(directory));
}

/** What a home's restore points and update runs are stored under. They pass to a new home in the same place. */
export function homeKey(home: Home): string {
  return identifyFolder(home.registry, home.root).placeKey;
}

function profileAt(home: Home, name: string, directory: string): Profile {
  let key: string | undefined;
  return {
    name,
    path: directory,
    // On first use, so that a plain read leaves our own folder alone too.
    get key() {
      return (key ??= identifyFolder(home.registry, directory).key);
    },
  } as Profile;
}

export function tombstonePath(home: Home, name: string): string {
  return path.join(home.root, 'profiles', '.deleted', name);
}
