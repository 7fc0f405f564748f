import fs from 'node:fs';
import { expect, it } from 'vitest';
import { testHome } from '@/test/support/home';
import { resolveProfile } from './profiles';
import { createSkill, listSkills, readSkill, removeSkillIfUnchanged, renderSkill, validateSkill } from './skills';

const skill = (name, description = 'Use for: "tea".', body = 'Boil water.') => ({
  name,
  content: renderSkill({ name, description, body }),
});

function open(files = {}) {
  const home = testHome(files);
  return { ...home, profile: resolveProfile(home.ctx.home) };
}

it('finds skills in categories, through links and in external folders, but not in archives or support folders', () => {
  const { profile, env, at } = open({
    'config.yaml': 'skills:\n  external_dirs: [~/team-skills]\n',
    'skills/tea/SKILL.md': `\ufeff${skill('tea').content.replaceAll('\n', '\r\n')}`,
    'skills/tea/templates/inner/SKILL.md': '',
    'skills/kitchen/rice/SKILL.md': 'no front matter',
    'skills/.archive/old/SKILL.md': '',
    '../team-skills/common/SKILL.md': '',
  });
  fs.symlinkSync(at('skills'), at('skills/kitchen/loop'));
  const skills = listSkills(profile, env);
  expect(skills.map(({ name }) => name)).toEqual(['rice', 'tea', 'common']);
  expect(readSkill(skills[0])).toMatchObject({ description: '', body: 'no front matter' });
  expect(readSkill(skills[1])).toMatchObject({ description: 'Use for: "tea".', body: 'Boil water.' });
});

it.each([
  ['name', skill('../up')],
  ['category', { ...skill('tea'), category: '../up' }],
  ['description', skill('tea', 'x'.repeat(61))],
  ['control', skill('tea', 'Rings\x07 a bell.')],
  ['control', skill('tea', 'Deletes\x7f.')],
  ['control', { name: 'tea', content: '---\nname: tea\ndescription: a\x1bb\n---\nBody' }],
  ['fields', skill('tea', ' ')],
  ['body', skill('tea', 'Tea.', '')],
  ['too_long', skill('tea', 'Tea.', 'x'.repeat(100_000))],
  ['front_matter', { name: 'tea', content: '---\n[\n---\nBody' }],
])('refuses a skill for its %s', (cause, bad) => {
  expect(() => validateSkill(bad)).toThrow(expect.objectContaining({ details: expect.objectContaining({ cause }) }));
});

it.each(['rice', 'kitchen'])('never creates over %s, a skill in a category or the category itself', (name) => {
  const { profile, env, read } = open({ 'skills/kitchen/rice/SKILL.md': 'mine' });
  expect(() => createSkill(profile, env, skill(name))).toThrow(expect.objectContaining({ code: 'skill_exists' }));
  expect(read('skills/kitchen/rice/SKILL.md')).toBe('mine');
});

it('takes a skill back only while it is as it was created', () => {
  const { profile, env, write, at } = open();
  createSkill(profile, env, skill('tea'));
  createSkill(profile, env, skill('rice'));
  write('skills/rice/scripts/cook.sh', 'true');
  expect(removeSkillIfUnchanged(profile, skill('tea'))).toBe(true);
  expect(removeSkillIfUnchanged(profile, skill('rice'))).toBe(false);
  expect(fs.readdirSync(at('skills'))).toEqual(['rice']);
});
