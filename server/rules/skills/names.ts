export const SKILL_FILE = 'SKILL.md';
/** Also stands where a skill's name would, in history. */
export const SOUL_FILE = 'SOUL.md';

export function labelOf({ skill, file }: { skill: string; file: string }): string {
  return skill === SOUL_FILE ? file : `${skill}/${file}`;
}
