import fs from 'node:fs';
import path from 'node:path';
import { decodeLeniently } from '@/server/rules/encoding';
import { AppError, hasCode } from '@/server/rules/errors';
import { countChars, isRecord, normalizeNewlines, truncate } from '@/server/rules/text';
import { createFileAtomic } from '@/server/system/create-file';
import { userHome, type Environment } from '@/server/system/environment';
import { withFileErrors } from '@/server/system/fs-errors';
import { isDirectory, listNames, readBytes, statOf } from '@/server/system/read-file';
import { ensureDirectory } from '@/server/system/write-file';
import { readConfig } from './config';
import { asNameList } from './memory-settings';
import type { Profile } from './profiles';
import { readYaml } from './yaml';
import { quoteText } from './yaml-scalars';

export interface Skill {
  /** Its folder's name, which is what must be unique. */
  name: string;
  /** The path of its SKILL.md. */
  path: string;
}

export interface NewSkill {
  name: string;
  category?: string;
  /** The whole SKILL.md. */
  content: string;
}

const SKILL_NAME = /^[a-z0-9][a-z0-9._-]{0,63}$/;
/** Hermes refuses more for a new skill, since its prompt would cut the rest. */
const MAX_NEW_DESCRIPTION_CHARS = 60;
const MAX_SKILL_CHARS = 100_000;
const MAX_SKILL_BYTES = 4 * MAX_SKILL_CHARS;
const MAX_DEPTH = 8;
const SKILL_FILE = 'SKILL.md';
const SKIPPED = ['.git', '.github', '.hub', '.archive', '.venv', 'venv', 'node_modules', '__pycache__', '.cache'];
const SUPPORT_FOLDERS = ['references', 'templates', 'scripts', 'assets'];

const FAULTS = {
  name: 'its name must be up to 64 of a-z, 0-9, ".", "_" and "-", starting with a letter or digit',
  category: 'its category must be up to 64 of a-z, 0-9, ".", "_" and "-", starting with a letter or digit',
  too_long: 'it is longer than 100,000 characters',
  front_matter: 'it must begin with a YAML mapping between two --- lines',
  fields: 'its front matter needs a name and a description',
  description: `its description is longer than ${MAX_NEW_DESCRIPTION_CHARS} characters`,
  body: 'it has no text after the front matter',
};

/** The profile's skills and those in `skills.external_dirs`. A folder that cannot be read is passed over. */
export function listSkills(profile: Profile, env: Environment): Skill[] {
  const external = asNameList(readConfig(profile, env).get('skills.external_dirs')).map((folder) =>
    path.resolve(
      profile.path,
      folder.replace(/^~(?=$|[/\\])/, () => userHome(env)),
    ),
  );
  const visited = new Set<string>();
  return [path.join(profile.path, 'skills'), ...external].flatMap((root) => walk(root, visited, 0));
}

/** Undefined if the file has gone, is unreadable or is far larger than a skill may be. */
export function readSkill(skill: Skill): { content: string; description: string; body: string } | undefined {
  const bytes = unlessUnreadable(() => readBytes(skill.path, MAX_SKILL_BYTES));
  if (!bytes) return undefined;
  const content = normalizeNewlines(decodeLeniently(bytes));
  const { fields, body } = splitFrontMatter(content) ?? { body: content };
  return { content, description: typeof fields?.description === 'string' ? fields.description : '', body };
}

export function renderSkill({ name, description, body }: { name: string; description: string; body: string }): string {
  return `---\nname: ${quoteText(name)}\ndescription: ${quoteText(description)}\n---\n\n${body.trim()}\n`;
}

/** Throws `skill_invalid`, with a `cause`, unless Hermes would accept this as a new skill. */
export function validateSkill(skill: NewSkill): void {
  const cause = findFault(skill);
  if (!cause) return;
  const name = truncate(skill.name, 80);
  throw new AppError('skill_invalid', `Hermes would refuse the skill '${name}': ${FAULTS[cause]}.`, { name, cause });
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
export function createSkill(profile: Profile, env: Environment, skill: NewSkill): Skill {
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
  if (!SKILL_NAME.test(skill.name) || (skill.category && !SKILL_NAME.test(skill.category))) validateSkill(skill);
  return path.join(profile.path, 'skills', skill.category ?? '', skill.name, SKILL_FILE);
}

function findFault({ name, category, content }: NewSkill): keyof typeof FAULTS | undefined {
  if (!SKILL_NAME.test(name)) return 'name';
  if (category && !SKILL_NAME.test(category)) return 'category';
  if (countChars(content) > MAX_SKILL_CHARS) return 'too_long';
  const parts = splitFrontMatter(normalizeNewlines(content));
  if (!parts) return 'front_matter';
  const { description } = parts.fields;
  if (!parts.fields.name || typeof description !== 'string' || description.trim() === '') return 'fields';
  if (countChars(description.trim()) > MAX_NEW_DESCRIPTION_CHARS) return 'description';
  return parts.body === '' ? 'body' : undefined;
}

function splitFrontMatter(content: string): { fields: Record<string, unknown>; body: string } | undefined {
  const match = /^\ufeff?---[ \t]*\n([^]*?)\n---[ \t]*(?:\n|$)/.exec(content);
  if (!match) return undefined;
  try {
    const fields = readYaml(match[1] ?? '');
    return isRecord(fields) ? { fields, body: content.slice(match[0].length).trim() } : undefined;
  } catch {
    return undefined;
  }
}

function walk(folder: string, visited: Set<string>, depth: number): Skill[] {
  if (depth > MAX_DEPTH || !unlessUnreadable(() => isDirectory(folder))) return [];
  // Symlinks are followed, as Hermes follows them, and may form a loop.
  const real = fs.realpathSync(folder);
  if (visited.has(real)) return [];
  visited.add(real);
  const names = unlessUnreadable(() => listNames(folder)) ?? [];
  const own = names.includes(SKILL_FILE) ? [{ name: path.basename(folder), path: path.join(folder, SKILL_FILE) }] : [];
  const skipped = own.length > 0 ? [...SKIPPED, ...SUPPORT_FOLDERS] : SKIPPED;
  const children = names.filter((name) => !skipped.includes(name));
  return [...own, ...children.flatMap((name) => walk(path.join(folder, name), visited, depth + 1))];
}

function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'permission_denied', 'io_error', 'too_large')) return undefined;
    throw error;
  }
}

function skillExists(name: string, location: string): AppError {
  const message = `A skill named '${name}' already exists at ${location}, and is never overwritten. Choose another name.`;
  return new AppError('skill_exists', message, { name, path: location });
}
