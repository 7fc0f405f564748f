import path from 'node:path';
import type { SkillWrite } from '@/server/hermes/pending-record';
import type { Profile } from '@/server/hermes/profiles';
import {
  checkFilePath,
  listSkillFiles,
  pathOf,
  readSkillFile,
  sameBytes,
  type FileEdit,
  type SkillFile,
} from '@/server/hermes/skill-files';
import { isPinned } from '@/server/hermes/skill-usage';
import { findContentFault, findNameFault, MAX_SKILL_CHARS, type Skill } from '@/server/hermes/skills';
import { decodeUtf8 } from '@/server/rules/encoding';
import { hasCode } from '@/server/rules/errors';
import { blockedSkill, invalidSkill, skillExists, staleSkill } from '@/server/rules/skills/faults';
import type { Match } from '@/server/rules/skills/find-text';
import { SKILL_FILE } from '@/server/rules/skills/names';
import { patchText } from '@/server/rules/skills/patch-text';
import { countChars, normalizeNewlines } from '@/server/rules/text';
import { realPath } from '@/server/system/paths';
import { isLink, statOf } from '@/server/system/read-file';

/** A profile's skills as they are on disk, read once for any number of dry runs. */
export interface Library {
  profile: Profile;
  skills: readonly Skill[];
  rootForNew: string;
}

/** What writes would do to the files, as Hermes would apply them. Nothing is written. */
export class Plan {
  /** The patches whose text was not found to the letter. */
  readonly inexact: { skill: string; file: string; match: Match; line: number }[] = [];
  private readonly edited = new Map<string, FileEdit>();

  /** With `earlier`, the files are taken as that plan leaves them. */
  constructor(
    private readonly library: Library,
    private readonly proposedAt: number,
    private readonly earlier?: Plan,
  ) {}

  get edits(): FileEdit[] {
    return [...this.edited.values()].filter(({ before, after }) => !sameBytes(before, after));
  }

  /** Throws why Hermes would refuse. */
  apply(writes: readonly SkillWrite[]): this {
    for (const write of writes) {
      if (/\p{Cs}/u.test(write.content ?? '')) throw invalidSkill(write.name, 'broken_text');
      if (write.action === 'create') this.create(write);
      else if (write.action === 'delete') this.delete(write);
      else if (write.action === 'remove_file') this.remove(this.locate(write));
      else if (write.action === 'patch') this.patch(write);
      else this.overwrite(write);
    }
    return this;
  }

  absorb(later: Plan): void {
    for (const edit of later.edits) this.put(edit, edit.after);
  }

  /** The one file that a write is about. */
  locate({ action, name, category = '', filePath }: SkillWrite): SkillFile {
    if (action === 'create') {
      const cause = findNameFault({ name, category });
      if (cause) throw invalidSkill(name, cause);
      return { skill: name, folder: path.join(this.library.rootForNew, category, name), file: SKILL_FILE };
    }
    if (!filePath && action.endsWith('_file')) throw invalidSkill(name, 'incomplete');
    const folder = this.find(name);
    const file = filePath ? checkFilePath(name, folder, filePath) : SKILL_FILE;
    return { skill: path.basename(folder), folder, file };
  }

  read(file: SkillFile): Buffer | undefined {
    const edit = this.edited.get(pathOf(file));
    if (edit) return edit.after;
    return this.earlier ? this.earlier.read(file) : readSkillFile(file);
  }

  /** As Python reads it, with every line ending made "\n". */
  readText(file: SkillFile): string | undefined {
    const bytes = this.read(file);
    const text = bytes && decodeUtf8(bytes);
    if (bytes && text === undefined) throw blockedSkill(file.skill, 'not_text', file.file);
    return text && normalizeNewlines(text);
  }

  isNewer(file: SkillFile): boolean {
    return (statOf(pathOf(file))?.mtimeMs ?? 0) > this.proposedAt;
  }

  private create(write: SkillWrite): void {
    const { name, content = '' } = write;
    const file = this.locate(write);
    const cause = findContentFault(content);
    if (cause) throw invalidSkill(name, cause);
    const taken = this.skills().find((skill) => skill.name.toLowerCase() === name);
    if (taken) throw skillExists(name, taken.path);
    // A folder with no SKILL.md is a category, or someone's work in progress.
    const { files, others } = this.list(file.folder);
    if ([...files, ...others].some((other) => !other.startsWith('.'))) throw skillExists(name, file.folder);
    this.put(file, Buffer.from(content));
  }

  private overwrite(write: SkillWrite): void {
    const { action, name, content } = write;
    if (content === undefined) throw invalidSkill(name, 'incomplete');
    this.check(name, content, action === 'edit');
    const file = this.locate(write);
    this.readText(file);
    this.put(file, Buffer.from(content));
  }

  private patch(write: SkillWrite): void {
    const { name, oldText, content: newText, replaceAll } = write;
    if (!oldText || newText === undefined) throw invalidSkill(name, 'incomplete');
    const file = this.locate(write);
    const text = this.readText(file);
    if (text === undefined) throw staleSkill(name, 'no_file', file.file);
    const patched = patchText(text, { oldText, newText, replaceAll });
    if ('fault' in patched) {
      const { fault } = patched;
      if (fault === 'identical' || fault === 'stray_escape') throw invalidSkill(name, fault);
      throw staleSkill(name, fault === 'no_match' && this.isNewer(file) ? 'overtaken' : fault, file.file);
    }
    const { match, line } = patched;
    try {
      this.check(name, patched.text, !write.filePath);
    } catch (error) {
      throw match === 'similar' ? staleSkill(name, 'no_match', file.file) : error;
    }
    if (match !== 'exact') this.inexact.push({ skill: file.skill, file: file.file, match, line });
    this.put(file, Buffer.from(patched.text));
  }

  private delete({ name, absorbedInto }: SkillWrite): void {
    const folder = this.find(name);
    const skill = path.basename(folder);
    if (isPinned(this.library.profile, skill)) throw blockedSkill(skill, 'pinned');
    if (absorbedInto === name) throw invalidSkill(name, 'absorbs_itself');
    if (absorbedInto && this.named(absorbedInto).length === 0) throw staleSkill(name, 'no_successor', absorbedInto);
    if (this.library.skills.some(({ root }) => root === folder)) throw invalidSkill(name, 'outside');
    const { files, others } = this.list(folder);
    if (others[0]) throw blockedSkill(skill, 'unkept', others[0]);
    for (const file of files) this.remove({ skill, folder, file });
  }

  private remove(file: SkillFile): void {
    if (isLink(pathOf(file))) throw blockedSkill(file.skill, 'unkept', file.file);
    try {
      if (!this.read(file)) throw staleSkill(file.skill, 'no_file', file.file);
    } catch (error) {
      throw hasCode(error, 'too_large') ? blockedSkill(file.skill, 'unkept', file.file) : error;
    }
    this.put(file, undefined);
  }

  private check(name: string, text: string, isMain: boolean): void {
    const cause = isMain ? findContentFault(text) : countChars(text) > MAX_SKILL_CHARS && 'too_long';
    if (cause) throw invalidSkill(name, cause);
  }

  private put(file: SkillFile, after: Buffer | undefined): void {
    const edit = this.edited.get(pathOf(file)) ?? { ...file, before: this.read(file) };
    this.edited.set(pathOf(file), { ...edit, after });
  }

  private find(name: string): string {
    const [skill, twin] = this.named(name);
    if (!skill) throw staleSkill(name, 'no_skill');
    if (twin?.root === skill.root) throw blockedSkill(name, 'twins');
    const folder = path.dirname(skill.path);
    const unlinked = path.join(realPath(skill.root), path.relative(skill.root, folder));
    if (realPath(folder) !== unlinked) throw blockedSkill(name, 'linked');
    return folder;
  }

  /** By its folder's name, or in later releases as "category/name". */
  private named(name: string): Skill[] {
    const isAt = (skill: Skill) => name.includes('/') && skill.path === path.join(skill.root, name, SKILL_FILE);
    return this.skills().filter((skill) => skill.name === name || isAt(skill));
  }

  private skills(): readonly Skill[] {
    const before = this.earlier?.skills() ?? this.library.skills;
    const mains = [...this.edited.values()].filter(({ file }) => file === SKILL_FILE);
    const created = mains
      .filter((edit) => edit.after && !edit.before)
      .map((edit) => ({ name: edit.skill, path: pathOf(edit), root: this.library.rootForNew }));
    const gone = new Set(mains.filter(({ after }) => !after).map(pathOf));
    return [...before.filter((skill) => !gone.has(skill.path)), ...created];
  }

  private list(folder: string): { files: string[]; others: string[] } {
    const before = this.earlier?.list(folder) ?? listSkillFiles(folder);
    const files = new Set(before.files);
    for (const edit of this.edited.values())
      if (edit.folder === folder) files[edit.after ? 'add' : 'delete'](edit.file);
    return { files: [...files], others: before.others };
  }
}
