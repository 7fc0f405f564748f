import fs from 'node:fs';
import path from 'node:path';
import { decodeLeniently } from '@/server/rules/encoding';
import { hasCode, orNothing } from '@/server/rules/errors';
import { invalidSkill, skillExists, type InvalidCause } from '@/server/rules/skills/faults';
import { SKILL_FILE } from '@/server/rules/skills/names';
import { countChars, normalizeNewlines, SPACE, strip } from '@/server/rules/text';
import { expandHome, type Environment } from '@/server/system/environment';
import { withFileErrors } from '@/server/system/fs-errors';
import { realPath } from '@/server/system/paths';
import { isDirectory, listNames, readBytes, statOf } from '@/server/system/read-file';
import { createFileAtomic, ensureDirectory } from '@/server/system/write-file';
import { readConfig } from './config';
import { asNameList } from './memory-settings';
import type { Profile } from './profiles';
import { isMapping, readYaml } from './yaml';
import { quoteText } from './yaml-scalars';

export interface Skill {
  /** Its folder's name, which is what must be unique. */
  name: string;
  /** The path of its SKILL.md. */
  path: string;
  /** The skills folder that it was found in. */
  root: string;
}

export interface NewSkill {
  name: string;
  category?: string;
  /** The whole SKILL.md. */
  content: string;
}

const SKILL_NAME = /^[a-z0-9][a-z0-9._-]{0,63}$/;
/** The prompt's index cuts a longer description, so the skills that we write ourselves keep to it. */
export const SHOWN_DESCRIPTION_CHARS = 60;
const MAX_DESCRIPTION_CHARS = 1024;
export const MAX_SKILL_CHARS = 100_000;
const MAX_SKILL_BYTES = 4 * MAX_SKILL_CHARS;
const MAX_DEPTH = 8;
const CONTROL = /[^\P{Cc}\t\r\n]/u;
const FRONT_MATTER = new RegExp(`^\\ufeff*---([^]*?)\\n---${SPACE}*\\n`);

export const CACHE_FOLDERS = ['__pycache__', '.pytest_cache', '.mypy_cache', '.ruff_cache'];
export const TOOL_FOLDERS = ['.git', '.venv', 'venv', 'node_modules', 'site-packages', '.tox', '.nox'];
export const SUPPORT_FOLDERS = ['references', 'templates', 'scripts', 'assets'];
const SKIPPED = [...CACHE_FOLDERS, ...TOOL_FOLDERS, '.github', '.hub', '.archive', '.cache'];

export function skillsPath(profile: Profile): string {
  return path.join(profile.path, 'skills');
}

/** Where skills are looked for, in order, and where a new one goes. */
export function skillRoots(profile: Profile, env: Environment): { all: string[]; forNew: string } {
  const config = readConfig(profile, env);
  const resolve = (folder: string) => path.resolve(profile.path, expandHome(folder, env));
  const folders = (key: string) => asNameList(config.get(key)).filter(Boolean).map(resolve);
  const [forNew = skillsPath(profile)] = folders('skills.create_dir');
  return { all: [...new Set([skillsPath(profile), forNew, ...folders('skills.external_dirs')])], forNew };
}

/** The profile's skills and those in `skills.external_dirs`. A folder that cannot be read is passed over. */
export function listSkills(profile: Profile, env: Environment): Skill[] {
  const visited = new Set<string>();
  // Symlinks are followed, as Hermes's index follows them, and may form a loop.
  function walk(root: string, folder: string, real: string, depth: number): Skill[] {
    if (depth > MAX_DEPTH || visited.has(real)) return [];
    visited.add(real);
    const entries = unlessUnreadable(() => listEntries(folder)) ?? [];
    const isSkill = entries.some(({ name }) => name === SKILL_FILE);
    const inner = entries.flatMap((entry) => {
      if (entry.isFile() || SKIPPED.includes(entry.name) || (isSkill && SUPPORT_FOLDERS.includes(entry.name)))
        return [];
      const next = path.join(real, entry.name);
      return walk(root, path.join(folder, entry.name), entry.isSymbolicLink() ? realPath(next) : next, depth + 1);
    });
    return isSkill ? [{ name: path.basename(folder), path: path.join(folder, SKILL_FILE), root }, ...inner] : inner;
  }
  return skillRoots(profile, env).all.flatMap((root) => walk(root, root, realPath(root), 0));
}

/** Sorted by name, and none for what is no folder. */
export function listEntries(folder: string): fs.Dirent[] {
  if (!isDirectory(folder)) return [];
  const entries = withFileErrors(folder, () => fs.readdirSync(folder, { withFileTypes: true }));
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Undefined if the file has gone, is unreadable or is far larger than a skill may be. */
export function readSkill(skill: Pick<Skill, 'path'>) {
  const bytes = unlessUnreadable(() => readBytes(skill.path, MAX_SKILL_BYTES));
  if (!bytes) return undefined;
  const content = normalizeNewlines(decodeLeniently(bytes));
  const { fields, body } = splitFrontMatter(content) ?? { body: content };
  return { content, fields, description: typeof fields?.description === 'string' ? fields.description : '', body };
}

export function renderSkill({ name, description, body }: { name: string; description: string; body: string }): string {
  return `---\nname: ${quoteText(name)}\ndescription: ${quoteText(description)}\n---\n\n${body.trim()}\n`;
}

/** Throws `skill_invalid`, with a `cause`, unless every release of Hermes would accept this as a new skill. */
export function validateSkill(skill: NewSkill): void {
  const description = splitFrontMatter(skill.content)?.fields.description;
  const chars = typeof description === 'string' ? countChars(description.trim()) : 0;
  // A raw one makes the front matter unreadable, and an escaped one would reach every prompt.
  const hasControl = CONTROL.test(
    typeof description === 'string' ? description : (FRONT_MATTER.exec(skill.content)?.[1] ?? ''),
  );
  const cause =
    findNameFault(skill) ??
    (hasControl ? 'control' : undefined) ??
    findContentFault(skill.content) ??
    (chars === 0 ? 'fields' : chars > SHOWN_DESCRIPTION_CHARS ? 'description' : undefined);
  if (cause) throw invalidSkill(skill.name, cause);
}

export function findNameFault({ name, category }: Pick<NewSkill, 'name' | 'category'>): InvalidCause | undefined {
  if (!SKILL_NAME.test(name)) return 'name';
  return category && !SKILL_NAME.test(category) ? 'category' : undefined;
}

/** Why Hermes would refuse this as a SKILL.md. */
export function findContentFault(content: string): InvalidCause | undefined {
  if (countChars(content) > MAX_SKILL_CHARS) return 'too_long';
  const parts = splitFrontMatter(content);
  if (!parts) return 'front_matter';
  const { fields, body } = parts;
  if (!('name' in fields && 'description' in fields)) return 'fields';
  if (countChars(String(fields.description)) > MAX_DESCRIPTION_CHARS) return 'long_description';
  return body === '' ? 'body' : undefined;
}

/** Validates, and throws `skill_exists` if any category or external folder has a skill of this name. */
export function assertCanCreateSkill(profile: Profile, skill: NewSkill, existing: readonly Skill[]): void {
  validateSkill(skill);
  const taken = existing.find(({ name }) => name.toLowerCase() === skill.name);
  if (taken) throw skillExists(skill.name, taken.path);
  // A folder with no SKILL.md is a category, or someone's work in progress.
  const folder = path.dirname(skillPath(profile, skill));
  if (listNames(folder).some((name) => !name.startsWith('.'))) throw skillExists(skill.name, folder);
}

/** Never overwrites. */
export function createSkill(profile: Profile, env: Environment, skill: NewSkill): Pick<Skill, 'name' | 'path'> {
  assertCanCreateSkill(profile, skill, listSkills(profile, env));
  const file = skillPath(profile, skill);
  ensureDirectory(path.dirname(file));
  if (!createFileAtomic(file, skill.content)) throw skillExists(skill.name, file);
  return { name: skill.name, path: file };
}

/** Whether the skill is on disk exactly as `createSkill` wrote it, with nothing added beside it. */
export function isSkillUnchanged(profile: Profile, skill: NewSkill): boolean {
  const file = skillPath(profile, skill);
  const bytes = unlessUnreadable(() => readBytes(file, MAX_SKILL_BYTES));
  const others = listNames(path.dirname(file)).filter((name) => name !== SKILL_FILE && !name.startsWith('.'));
  return others.length === 0 && bytes?.equals(Buffer.from(skill.content)) === true;
}

/** Takes back `createSkill`. False, with nothing removed, if the skill has changed since; true once it is gone. */
export function removeSkillIfUnchanged(profile: Profile, skill: NewSkill): boolean {
  const file = skillPath(profile, skill);
  if (!statOf(file)) return true;
  if (!isSkillUnchanged(profile, skill)) return false;
  withFileErrors(file, () => {
    fs.rmSync(file);
    if (listNames(path.dirname(file)).length === 0) fs.rmdirSync(path.dirname(file));
  });
  return true;
}

export function skillPath(profile: Profile, skill: NewSkill): string {
  if (findNameFault(skill)) validateSkill(skill);
  return path.join(skillsPath(profile), skill.category ?? '', skill.name, SKILL_FILE);
}

function splitFrontMatter(content: string): { fields: Record<string, unknown>; body: string } | undefined {
  const match = FRONT_MATTER.exec(content);
  const fields = match && orNothing(() => readYaml(match[1] ?? ''));
  return match && isMapping(fields) ? { fields, body: strip(content.slice(match[0].length)) } : undefined;
}

export function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'permission_denied', 'io_error', 'too_large')) return undefined;
    throw error;
  }
}
