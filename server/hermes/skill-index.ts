import path from 'node:path';
import { countChars, strip, truncate } from '@/server/rules/text';
import type { Environment } from '@/server/system/environment';
import { readConfig } from './config';
import { asNameList } from './memory-settings';
import type { Profile } from './profiles';
import { listSkills, readSkill, SHOWN_DESCRIPTION_CHARS } from './skills';
import { textOf } from './status-file';

const PLATFORMS: Record<string, string | undefined> = { macos: 'darwin', windows: 'win32' };
/** A skill that is only for these is left out of an ordinary chat. */
const SPECIAL_ENVIRONMENTS = ['kanban', 'docker', 's6'];

/** The list of skills in the system prompt. Which tools a chat has is not known, so no skill is left out for that. */
export function renderSkillIndex(profile: Profile, env: Environment): { text: string; count: number } {
  const disabled = asNameList(readConfig(profile, env).get('skills.disabled'));
  const categories = new Map<string, { heading: string; lines: Map<string, string> }>();
  const rootOfName = new Map<string, string>();
  for (const skill of listSkills(profile, env)) {
    const { fields = {} } = readSkill(skill) ?? {};
    const name = textOf(fields.name) || skill.name;
    const isShadowed = (rootOfName.get(name) ?? skill.root) !== skill.root;
    if (isShadowed || disabled.includes(name) || disabled.includes(skill.name) || !isForHere(fields)) continue;
    rootOfName.set(name, skill.root);

    const parts = path.relative(skill.root, path.dirname(skill.path)).split(path.sep);
    const category = parts.slice(0, Math.max(1, parts.length - 1)).join('/') || 'general';
    const about = () => descriptionIn(readSkill({ path: path.join(skill.root, category, 'DESCRIPTION.md') })?.fields);
    const group = categories.get(category) ?? { heading: `  ${category}: ${about()}`.trimEnd(), lines: new Map() };
    categories.set(category, group);
    const whole = descriptionIn(fields);
    const shown =
      countChars(whole) > SHOWN_DESCRIPTION_CHARS ? truncate(whole, SHOWN_DESCRIPTION_CHARS - 3, '...') : whole;
    if (!group.lines.has(name)) group.lines.set(name, `    - ${name}${shown && `: ${shown}`}`);
  }
  const lines = byKey(categories).flatMap((group) => [group.heading, ...byKey(group.lines)]);
  return { text: lines.join('\n'), count: lines.length - categories.size };
}

function isForHere(fields: Record<string, unknown>): boolean {
  const [platforms = [], environments = []] = [fields.platforms, fields.environments].map((value) =>
    asNameList(value).map((name) => name.toLowerCase()),
  );
  return (
    (platforms.length === 0 || platforms.some((name) => process.platform.startsWith(PLATFORMS[name] ?? name))) &&
    (environments.length === 0 || environments.some((name) => !SPECIAL_ENVIRONMENTS.includes(name)))
  );
}

function descriptionIn(fields: Record<string, unknown> = {}): string {
  return strip(textOf(fields.description) ?? '').replace(/^['"]+|['"]+$/g, '');
}

function byKey<Value>(map: ReadonlyMap<string, Value>): Value[] {
  return [...map].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, value]) => value);
}
