import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { patchText } from '@/server/rules/skills/patch-text';
import { approvePending } from '@/server/services/pending/approve-pending';
import { listPending } from '@/server/services/pending/list-pending';
import { undoDecision } from '@/server/services/pending/undo-decision';
import { listSkillHistory } from '@/server/services/skills/list-history';
import { readPrompt } from '@/server/services/skills/read-prompt';
import { saveSoul } from '@/server/services/skills/soul';
import { undoSkillChange } from '@/server/services/skills/undo-change';
import { HERMES_HISTORY } from '../../scripts/hermes.mjs';
import { testHome } from '../support/home';
import { addHermes, calling, hermesPrograms } from '../support/real-hermes';
import { patchTea, TEA, treeOf } from '../support/skills';

const GATED = 'skills:\n  write_approval: true\n';
const profile = 'default';

const PIECES = ['tea', 'pot', 'boil the water', '茶', '🍵', '-', '--', '—', '–', '...', '…', '"', '“', '”', "'", '’'];
const GAPS = [
  ' ',
  ' ',
  '  ',
  '\t',
  ' \t',
  '\u00a0',
  '\u3000',
  '\n',
  '\n',
  '\n  ',
  '\n\t',
  ' \n',
  '\n\n',
  '\\n',
  '\\t',
  "\\'",
];
/** The ways in which a model misquotes a file. */
const SLIPS = [
  (text) => text,
  (text) => text.replace(/^[ \t]+/gm, ''),
  (text) => text.replace(/^/gm, '  '),
  (text) => text.replace(/[ \t]+/g, ' '),
  (text) => text.replaceAll(' ', '  '),
  (text) => text.replaceAll('\n', '\\n').replaceAll('\t', '\\t'),
  (text) => text.replace(/[“”]/g, '"').replaceAll('’', "'").replaceAll('—', '--').replaceAll('…', '...'),
  (text) => text.replaceAll('"', '”').replaceAll('-', '–'),
  (text) => text.replace(/['"]/g, '\\$&'),
  (text) => text.replace('e', 'a'),
];

const prose = (maxLength) => fc.array(fc.constantFrom(...PIECES, ...GAPS), { maxLength, size: 'max' });
const slip = fc.constantFrom(...SLIPS);
const patches = fc
  .tuple(prose(160), fc.nat(), fc.nat(120), fc.boolean(), slip, slip, prose(4), fc.nat(), fc.nat(4))
  .map(([pieces, from, length, byLine, first, second, inserted, at, all]) => {
    const text = pieces.join('');
    const units = byLine ? text.split('\n') : pieces;
    const quoted = units.slice(from % (units.length + 1)).slice(0, 1 + (length % (byLine ? 5 : from % 2 ? 8 : 120)));
    const oldText = second(first(quoted.join(byLine ? '\n' : '')));
    const characters = [...oldText];
    const newText = characters.toSpliced(at % (characters.length + 1), at % 3, ...inserted).join('');
    return { text, oldText, newText, replaceAll: all === 0 };
  })
  .filter(({ oldText }) => oldText !== '');

test("a patch gives what Hermes's own matcher gives, and is only a guess where that goes by similarity", async () => {
  const cases = fc.sample(patches, Number(process.env.FUZZ_RUNS ?? 4000));
  const answers = await hermesPrograms(testHome()).python(
    `from tools.fuzzy_match import fuzzy_find_and_replace as patch
result = [patch(c["text"], c["oldText"], c["newText"], c["replaceAll"]) for c in given]`,
    cases,
  );
  const seen = {};
  cases.forEach((given, index) => {
    const [text, count, strategy] = answers[index];
    const ours = patchText(given.text, given);
    const isGuess = 'fault' in ours || ours.match === 'similar';
    const about = JSON.stringify(given);
    if (!strategy || strategy === 'block_anchor' || strategy === 'context_aware') {
      expect(isGuess, about).toBe(true);
      if (count === 1 && 'text' in ours) expect(ours.text, about).toBe(text);
    } else expect([isGuess, ours.text], about).toEqual([false, text]);
    seen[strategy] = (seen[strategy] ?? 0) + 1;
  });
  const reachable = ['exact', 'line_trimmed', 'whitespace_normalized', 'escape_normalized', 'unicode_normalized'];
  for (const strategy of [...reachable, 'block_anchor', 'context_aware', null]) {
    expect(seen[strategy], `${strategy}`).toBeGreaterThan(5);
  }
});

const SKILLS = {
  'drinks/tea/SKILL.md': TEA,
  'drinks/tea/references/kinds.md': 'Green.\r\nBlack.\r\nGreen.\r\n',
  'drinks/tea/assets/cup.png': Buffer.from([0x89, 0xff, 0x00, 0xfe]),
  'rice/SKILL.md': '\ufeff---\r\nname: rice\r\ndescription: Rice.\r\n---\r\nRinse.\r\nCook.\r\n',
  'kept/SKILL.md': TEA,
  '.usage.json': '{"kept": {"pinned": true}, "tea": {"patch_count": 2, "created_by": "agent"}}',
};
const withFields = (fields) => `---\n${fields}\n---\nBody.\n`;
const create = (content, more = {}) => ({ action: 'create', name: 'soup', content, ...more });
const writeFile = (file_path, file_content = '新\r\n') => ({
  action: 'write_file',
  name: 'tea',
  file_path,
  file_content,
});
const removeFile = (file_path) => ({ action: 'remove_file', name: 'tea', file_path });

/** Each list is a queue of its own. */
const QUEUES = [
  [patchTea('3 minutes', '$& 5 minutes'), patchTea('5 minutes', '四分钟'), patchTea('3 minutes', 'gone by now')],
  [patchTea('水温 80 度。\nPour\tslowly.', '水温 75 度。\n  Pour\\tfast.'), patchTea('Serve at once.', 'Serve hot.')],
  [patchTea('pot -- it\'s "worth" it...', 'cup -- it\'s "worth" it...'), patchTea('# Tea\\n\\n1.', '# Chá\n\n1.')],
  [patchTea('the', 'a'), patchTea('the', 'a', { replace_all: true }), patchTea('Steep', 'Steep'), patchTea('', 'x')],
  [
    patchTea('name: tea\n', ''),
    patchTea('Steep for 3 minutes.', ''),
    { action: 'patch', name: 'tea', old_string: 'Tea' },
  ],
  [patchTea('Black.', 'Red.', { file_path: './references//kinds.md', content: '', file_content: '' })],
  [patchTea('Rinse.', 'Soak.', { name: 'rice', file_path: '' }), patchTea('a', 'b', { name: 'none' })],
  [patchTea('a', 'b', { file_path: 'assets/cup.png' }), patchTea('a', 'b', { file_path: 'references/none.md' })],
  [patchTea('Boil', 'x'.repeat(100_000)), patchTea('name: tea', 'name: [', { file_path: 'SKILL.md' })],
  [{ action: 'edit', name: 'tea', content: withFields('name: tea\r\ndescription: 茶') }, patchTea('Body', 'Text')],
  [
    { action: 'edit', name: 'tea', content: 'No front matter.' },
    { action: 'edit', name: 'none', content: TEA },
  ],
  [create(TEA, { category: 'food' }), patchTea('Boil', 'Heat', { name: 'soup' }), create(TEA)],
  [create(withFields(`name:\ndescription: ${'长'.repeat(1024)}`), { category: '' })],
  [
    create(withFields(`name: a\ndescription: ${'x'.repeat(1025)}`)),
    create(withFields('name: a')),
    create(withFields('name: a\ndescription: Use for: soup')),
    create(withFields('- a')),
    create('---\nname: a\ndescription: b\n---'),
    create('---\nname: a\ndescription: b\n---\n \u3000\n'),
    create(TEA, { name: 'Soup' }),
    create(TEA, { name: '../soup' }),
    create(TEA, { category: 'a/b' }),
    create(TEA, { name: 'tea' }),
    create('\ufeff--- # note\nname: a\ndescription: 7\n---  \n\nBody'),
  ],
  [writeFile('scripts/deep/er/run.sh'), writeFile('references/kinds.md', ''), writeFile('tea/SKILL.md')],
  [
    '../rice/SKILL.md',
    '/SKILL.md',
    'notes.md',
    'references',
    'references/../../x',
    'assets/cup.png',
    'references/kinds.md/x',
    '',
  ].map((file) => writeFile(file)),
  [
    removeFile('references/kinds.md'),
    removeFile('references/kinds.md'),
    removeFile('assets/cup.png'),
    removeFile('../x'),
  ],
  [{ action: 'delete', name: 'tea' }, patchTea('Boil', 'Heat'), create(TEA, { name: 'tea' })],
  ['none', 'tea', ' rice '].map((absorbed_into) => ({ action: 'delete', name: 'tea', absorbed_into })),
  [
    { action: 'delete', name: 'kept' },
    { action: 'delete', name: 'rice', absorbed_into: '' },
  ],
];

const STAGE_AND_APPROVE = `
import os
from tools import write_approval
from tools.skill_manager_tool import apply_skill_pending, skill_manage
result = []
for ours, theirs, calls in given:
    os.environ["HERMES_HOME"] = ours
    ids = [json.loads(skill_manage(**call))["pending_id"] for call in calls]
    payloads = [write_approval.get_pending("skills", id)["payload"] for id in ids]
    os.environ["HERMES_HOME"] = theirs
    def approve(payload):
        try:
            return bool(json.loads(apply_skill_pending(payload)).get("success"))
        except (OSError, UnicodeError):
            return False
    result.append(list(zip(ids, map(approve, payloads))))`;

test("approving what Hermes stages leaves the same bytes as Hermes's own approval, and undo the same as before", async () => {
  const home = testHome();
  for (const index of QUEUES.keys()) {
    for (const side of [`profiles/p${index}`, `../theirs/${index}`]) {
      home.write(`${side}/config.yaml`, GATED);
      for (const [name, content] of Object.entries(SKILLS)) home.write(`${side}/skills/${name}`, content);
    }
  }
  const given = QUEUES.map((calls, index) => [home.at(`profiles/p${index}`), home.at(`../theirs/${index}`), calls]);
  const verdicts = await hermesPrograms(home).python(STAGE_AND_APPROVE, given);
  const counts = (side) =>
    Object.entries(JSON.parse(fs.readFileSync(`${side}/skills/.usage.json`, 'utf8')))
      .map(([name, record]) => [name, record.patch_count, Object.keys(record).sort()])
      .sort();
  const filesIn = (tree) => Object.entries(tree).filter(([, content]) => content !== '(folder)');

  for (const [index, [ours, theirs]] of given.entries()) {
    const [profile, before, made] = [`p${index}`, treeOf(`${ours}/skills`), []];
    for (const [place, [id, success]] of verdicts[index].entries()) {
      const about = JSON.stringify(QUEUES[index][place]).slice(0, 200);
      const item = (await listPending(home.ctx, { profile })).skills.find((other) => other.id === id);
      const decided = await approvePending(home.ctx, { profile, id, seen: item.seen }).catch(() => undefined);
      expect([item.status === 'ready', decided !== undefined], about).toEqual([success, success]);
      if (decided) made.unshift(decided.decision);
    }
    expect(treeOf(`${ours}/skills`), profile).toEqual(treeOf(`${theirs}/skills`));
    expect(counts(ours), profile).toEqual(counts(theirs));
    for (const id of made) await undoDecision(home.ctx, { profile, id });
    expect(filesIn(treeOf(`${ours}/skills`)).sort(), profile).toEqual(filesIn(before).sort());
  }
});

test('a patch that a chat makes with approval off is recorded and undone, and the next prompt is as shown', async () => {
  const home = testHome({ 'skills/drinks/tea/SKILL.md': TEA, 'memories/USER.md': '用户住在上海。' });
  const hermes = await addHermes(home);
  const history = () => listSkillHistory(home.ctx, { profile, of: 'all', skill: 'tea', limit: 9 });
  await saveSoul(home.ctx, { profile, text: '你是一位茶师。\nBe brief.\n' });

  await hermes.turn(calling('skill_manage', patchTea('Use for tea.', 'Never use.')));
  const { changes } = await history();
  expect(changes).toMatchObject([{ cause: 'outside', files: [{ file: 'SKILL.md', change: 'changed' }] }]);
  await undoSkillChange(home.ctx, { profile, id: changes[0].id, force: false });

  const { prompt } = await hermes.turn('Hello');
  expect(home.read('skills/drinks/tea/SKILL.md')).toBe(TEA);
  const { parts } = readPrompt(home.ctx, { profile });
  expect(parts.map(({ chars }) => chars > 0)).toEqual([true, true, false, true]);
  expect(prompt).toContain('    - tea: Use for tea.');
  const places = parts.filter(({ part }) => part === 'soul' || part === 'user').map(({ text }) => prompt.indexOf(text));
  expect(places).toEqual([0, expect.toSatisfy((place) => place > prompt.indexOf('</available_skills>'))]);
});

test("the index of Hermes's bundled skills is the one that it builds, and none of them enters history", async () => {
  const home = testHome({ 'config.yaml': 'skills:\n  disabled: [arxiv]\n', 'skills/tea/SKILL.md': TEA });
  const history = () => listSkillHistory(home.ctx, { profile, of: 'skills', limit: 9 });
  await history();
  const index = await hermesPrograms(home).python(
    `import os, subprocess
archive = subprocess.run(["git", "--git-dir", given, "archive", "HEAD", "skills"], capture_output=True, check=True)
subprocess.run(["tar", "-x", "--no-same-owner"], input=archive.stdout, check=True)
os.environ["HERMES_BUNDLED_SKILLS"] = os.path.abspath("skills")
from tools.skills_sync import sync_skills
from agent.prompt_builder import build_skills_system_prompt
sync_skills(quiet=True)
result = build_skills_system_prompt().split("available_skills>")[1].strip("\\n</")`,
    HERMES_HISTORY,
  );
  const { parts, skillCount } = readPrompt(home.ctx, { profile });
  expect(skillCount).toBeGreaterThan(50);
  expect(parts.find(({ part }) => part === 'skills').text).toBe(index);
  expect((await history()).changes).toEqual([]);
});
