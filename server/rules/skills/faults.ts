import { AppError } from '../errors';
import { truncate } from '../text';

const NAME_RULE = 'must be up to 64 of a-z, 0-9, ".", "_" and "-", starting with a letter or digit';

/** What is wrong with a write, whatever the files hold. */
const INVALID = {
  name: `its name ${NAME_RULE}`,
  category: `its category ${NAME_RULE}`,
  too_long: 'it is longer than 100,000 characters',
  control: 'its description or its front matter holds a control character',
  front_matter: 'it must begin with a YAML mapping between two --- lines',
  fields: 'its front matter needs a name and a description',
  description: 'its description is longer than 60 characters',
  long_description: 'its description is longer than 1,024 characters',
  body: 'it has no text after the front matter',
  incomplete: 'the write lacks a text or a path that it needs',
  broken_text: 'its text holds half of a character',
  path: 'a file must lie under references, templates, scripts or assets',
  outside: "the path leaves the skill's folder",
  identical: 'the old text and the new are the same',
  stray_escape: 'the patch has a backslash before a quote, and the file has none',
  absorbs_itself: 'it cannot be merged into itself',
};

/** How the files differ from what a write expects. */
const STALE = {
  no_skill: "There is no skill '{name}' in this profile. It may have been deleted or renamed.",
  no_file: "The skill '{name}' has no file {file}.",
  no_match: "The text that this patch replaces is not in {file} of '{name}'.",
  overtaken: "{file} of '{name}' was changed after this patch was proposed, and the text that it replaces is gone.",
  applied: "{file} of '{name}' already holds the new text.",
  several: "The text that this patch replaces occurs more than once in {file} of '{name}'.",
  no_successor: "'{name}' was to be merged into '{file}', and there is no such skill.",
  edited: '{file} has changed since you began to edit it. Nothing was saved; compare your text with it again.',
};

const BLOCKED = {
  pinned: 'The skill \'{name}\' is pinned against deletion. Run "hermes curator unpin {name}" first.',
  twins: "Several skills are named '{name}', and Hermes would take any one of them. Rename one.",
  linked: "The skill '{name}' is reached through a symbolic link, where Hermes does not write.",
  not_text: "{file} of '{name}' is not UTF-8 text.",
  unkept: "memdesk cannot keep a copy of {file} in '{name}', so this could not be undone. Move it out, or use Hermes.",
  erased: "A text was erased from the recorded {file} of '{name}', so it cannot be put back.",
};

export type InvalidCause = keyof typeof INVALID;

export function invalidSkill(skill: string, cause: InvalidCause): AppError {
  const name = truncate(skill, 80);
  return new AppError('skill_invalid', `Hermes would refuse the skill '${name}': ${INVALID[cause]}.`, { name, cause });
}

export function staleSkill(skill: string, cause: keyof typeof STALE, file = ''): AppError {
  return explain('skill_stale', STALE[cause], { name: skill, file, cause });
}

export function blockedSkill(skill: string, cause: keyof typeof BLOCKED, file = ''): AppError {
  return explain('skill_blocked', BLOCKED[cause], { name: skill, file, cause });
}

export function skillExists(name: string, location: string): AppError {
  const message = `A skill named '${name}' already exists at ${location}, and is never overwritten. Choose another name.`;
  return new AppError('skill_exists', message, { name, path: location });
}

export function skillChanged(name: string): AppError {
  const message = `'${name}' has changed again since, in the same place, so it is left as it is.`;
  return new AppError('skill_changed', message, { name });
}

function explain(
  code: 'skill_stale' | 'skill_blocked',
  template: string,
  { name, file, cause }: Record<'name' | 'file' | 'cause', string>,
): AppError {
  const details = { name: truncate(name, 80), file: truncate(file, 200), cause };
  const message = template.replace(/\{(name|file)\}/g, (_, key: 'name' | 'file') => details[key]);
  return new AppError(code, message, details);
}
