import { expect, test } from 'vitest';
import { wordsJudge } from '../meaning/words';
import { examine } from './examine';

const NOW = new Date('2026-06-15T12:00:00Z');
const check = (memory, user = []) =>
  examine(
    wordsJudge,
    [...memory.map((text) => ({ target: 'memory', text })), ...user.map((text) => ({ target: 'user', text }))],
    NOW,
  );
const sure = async (memory, user) => (await check(memory, user)).filter(({ isSure }) => isSure);

test.each([
  ['secret', 'The NAS login is admin, password is larch-Vole-9912.', 'The NAS login is admin, password is [removed].'],
  ['secret', '路由器密码是 qiu88tian21，在书房。', '路由器密码是 [removed]，在书房。'],
  ['secret', `CI pushes with ghp_${'aB3d'.repeat(9)} for now.`, 'CI pushes with [removed] for now.'],
  ['expired', 'The lift is out of order until 3 May 2026. Bins go out on Monday.', 'Bins go out on Monday.'],
  ['expired', 'Conference in Ghent, March 2-4, 2026. Mute alerts during it.', undefined],
  ['expired', '体检预约在 2026年4月9日 上午，需要空腹。', undefined],
  ['expired', '2026年4月9日 上午去看牙医生。', undefined],
  ['secret', '取药要输密码，是 730915。', '取药要输密码，是 [removed]。'],
  ['secret', 'Wiki bot: wiki_bot / Lar4ch-vole-Fen, read-only.', 'Wiki bot: wiki_bot / [removed], read-only.'],
  ['task_log', 'Renamed the branches, rebased them and pushed. All green.', undefined],
  ['task_log', '2026-02-11: fixed the login bug. The staging host is elm.', 'The staging host is elm.'],
  ['task_log', '已经把报告改好了，也发给了财务。', undefined],
])('%s: %s', async (kind, entry, after) => {
  const found = await sure([entry]);
  expect(found.map((finding) => [finding.kind, finding.fixes[0].after])).toEqual([[kind, after]]);
});

test.each([
  'The password is in the vault, folder lab-2.',
  'The API key is in OPENAI_API_KEY; the token is $GH_TOKEN.',
  '密码在钥匙串里，每 90 天换一次。',
  'Stack: node / PostgreSQL16-alpine.',
  '女儿 2019年4月9日 出生。',
  'The context window is 200000 tokens.',
  'The visa renewal is due on 3 May 2027.',
  'Lesson from 2026-01-09: the disk fills when logs are verbose.',
  'The parser drops leading zeros (seen 2026-03-02), so read ids as text.',
  'The contract has been in place since 1 March 2024.',
  'Based in Leeds, and paid in pounds.',
  '已订阅的服务：邮箱、网盘。',
  "User's project lives in ~/src/heron.",
])('nothing is wrong with %s', async (entry) => {
  expect(await sure([entry])).toEqual([]);
});

test('an entry in the wrong file is found by the name that USER.md gives', async () => {
  const found = await sure(
    ['Wren plays the oboe.', 'Heron builds with Bun.'],
    ['Wren Oakley, lives in York.', 'Postgres is at db.example.test:5433.'],
  );
  expect(found.map(({ kind, entries }) => [kind, entries[0].text])).toEqual([
    ['misfiled', 'Wren plays the oboe.'],
    ['misfiled', 'Postgres is at db.example.test:5433.'],
  ]);
});

test('a duplicate is found across the files, and the fuller entry stays', async () => {
  expect(await sure(['Allergic to walnuts.'], ['Allergic to walnuts. Drinks tea.'])).toMatchObject([
    { kind: 'duplicate', fixes: [{ action: 'remove', target: 'memory', before: 'Allergic to walnuts.' }] },
  ]);
});

test('of two equal entries, one stays', async () => {
  expect(await sure(['Drinks green tea.'], ['Drinks green tea.'])).toHaveLength(1);
});

test.each([
  ['User is allergic to peanuts.', "User's son is allergic to peanuts.", []],
  ['用户对花生过敏。', '用户的妻子对花生过敏。', []],
  ['Allergic to peanuts.', 'Allergic to penicillin.', []],
  ['Writes as A. D. Verrin.', 'Edits for B. D. Verrin.', []],
  ['Host elm is in rack 2.', 'Host oak is in rack 3.', []],
  ['Keep the heating on at night.', 'Keep the heating off at night.', ['contradiction']],
  ['User prefers tea over coffee.', 'User prefers coffee over tea.', ['contradiction']],
  ['用户住在北京。', '用户住在上海。', ['contradiction']],
])('"%s" and "%s" are no duplicates', async (a, b, kinds) => {
  expect((await check([], [a, b])).map(({ kind }) => kind)).toEqual(kinds);
});

test("a contradiction's fix takes out one clause, and keeps the rest", async () => {
  const [{ fixes }] = await sure([
    'Likes maps; the wiki listens on port 8080; logs rotate weekly.',
    'The wiki listens on port 8090.',
  ]);
  expect(fixes.map(({ after }) => after)).toEqual([undefined, 'Likes maps; logs rotate weekly.']);
});
