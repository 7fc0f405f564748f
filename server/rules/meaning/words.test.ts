import fc from 'fast-check';
import { expect, test } from 'vitest';
import { missingFrom, parse } from './fact';
import { findPassage } from './passage';
import { relateByWords } from './words';

const relation = (text, fact) => relateByWords(text, fact, 'query').relation;

test.each([
  ['Weekly exports go to /data/out/exports.', 'weekly export'],
  ['Weekly exports go to /data/out/exports.', 'exports are stored in /data/out/exports/'],
  ['Weekly exports go to /data/out/exports.', 'Where do my exports go every week?'],
  ['Settings are in ~/.config/app/app.toml.', 'app.toml settings'],
  ['Prefers concise replies and tables.', 'I like short answers'],
  ['The café on the corner opens at 07:30.', 'CAFE OPENS 7:30'],
  ['The rack has four fans.', 'rack has 4 fans'],
  ['The budget is 1,200 euros.', 'budget 1200'],
  ['Dislikes jargon in reports.', "I don't like jargon in reports"],
  ['Never reboot the rack without asking.', 'rack reboot'],
  ['Uses tabs; never uses spaces.', 'uses tabs'],
  ['车险每年三月到期。', '车险到期'],
  ['车险每年三月到期。', '我的车险3月到期'],
  ['打印机的地址是 10.0.0.9。', '打印机地址'],
  ['狗叫豆包，怕打雷。', '我的狗叫什么名字？'],
  ['周三晚上上钢琴课。', '钢琴课在星期三'],
  ['用Ｇｉｔｅａ托管代码', 'gitea'],
])('%s holds "%s"', (text, fact) => {
  expect(relation(text, fact)).toBe('holds');
});

test.each([
  ['The wiki listens on port 8090.', 'the wiki listens on port 8091'],
  ['The wiki listens on port 8090.', 'wiki port 809'],
  ['The build host is ci-4.', 'build host is ci-5'],
  ['Weekly exports go to /data/out/exports.', 'weekly exports go to /data/exports'],
  ['用户住在北京', '用户住在上海'],
  ['Keep the heating on at night.', 'Keep the heating off at night.'],
  ['Keep the heating off at night.', 'Keep the heating on at night.'],
  ['User prefers tea over coffee.', 'User prefers coffee over tea.'],
  ['Tabs over spaces, tea over coffee.', 'I prefer coffee to tea'],
  ['Staging port is 80 and prod port is 443.', 'Staging port is 443'],
  ['The team lunch is on Tuesday at noon.', 'team lunch on friday at noon'],
  ['Lives in Porto.', 'I live in Lisbon'],
  ['Dislikes jargon in reports.', 'likes jargon in reports'],
  ['Is allergic to shellfish.', 'is not allergic to shellfish'],
  ['车险每年三月到期。', '车险每年四月到期'],
  ['网站部署在广州的服务器上。', '网站部署在深圳的服务器上'],
  ['用户不喜欢香菜。', '我喜欢香菜'],
])('%s contradicts "%s"', (text, fact) => {
  expect(relation(text, fact)).toBe('contradicts');
});

test.each([
  ['The wiki listens on localhost:8090.', 'wiki port 8090'],
  ['Project heron uses yarn workspaces and strict mode.', 'project heron uses bun workspaces'],
  ['Project heron uses Mocha for unit tests.', 'Project heron uses Jest for unit tests'],
  ['周三晚上上钢琴课。', '周四晚上上钢琴课'],
  ['User is allergic to peanuts.', 'User is allergic to sesame.'],
  ['User used to live in Berlin.', 'User lives in Berlin.'],
  ['User works in Leeds.', 'User lives in Leeds.'],
  ['VM 101 runs Debian.', 'VM 102 runs Debian.'],
  ['Alice manages Bob.', 'Bob manages Alice.'],
  ["User's landlord is allergic to peanuts.", 'I am allergic to peanuts'],
])('of %s and "%s", words are unsure', (text, fact) => {
  expect(relation(text, fact)).toBe('unsure');
});

test.each([
  ["User's son is allergic to peanuts.", 'User is allergic to peanuts.'],
  ['用户的妻子对花生过敏。', '用户对花生过敏。'],
  ['用户的女儿在上小学，会弹钢琴。', '我会弹钢琴'],
])('%s says nothing of "%s", either way round', (a, b) => {
  expect(relation(a, b)).toBe('neither');
  expect(relation(b, a)).not.toBe('holds');
});

test.each([
  ['The wiki listens on port 8090.', 'mail server port'],
  ['The wiki listens on port 8090.', 'the cat is 8090 days old'],
  ['Uses a standing desk.', 'uses a kayak'],
  ['车险每年三月到期。', '护照到期'],
  ['会议室在三楼。', '议会'],
])('%s does not hold "%s"', (text, fact) => {
  expect(relation(text, fact)).not.toBe('holds');
});

const CHOIR =
  'The village choir rehearses in the chapel, where the heating comes on an hour early; members bring their own ' +
  'pencils, the music stays in the blue cupboard, and whoever locks up returns the key to the warden before the ' +
  'market opens on Friday.';
const TRIP =
  '出远门之前先请邻居帮忙浇花，把暖气调低，再给笔记本做一次完整备份，下载离线地图和车票，清空冰箱，' +
  '把备用钥匙留在面包店，最后把行程发到家里的群里。';

test.each([
  [CHOIR, 'new pencils from the market', 'unsure'],
  [CHOIR, 'heating bill on Friday', 'unsure'],
  [CHOIR, 'chapel market fee on Tuesday', 'unsure'],
  [CHOIR, 'sheet music cupboard', 'unsure'],
  [CHOIR, 'choir key goes back to the warden', 'unsure'],
  [CHOIR, 'chapel key', 'holds'],
  [`${CHOIR.repeat(3)} Spare bulbs are in the vestry.`, 'village bulbs', 'holds'],
  [`Notes from spring term. Paint the shed. ${CHOIR.repeat(3)} Spare bulbs are in the vestry.`, 'shed bulbs', 'unsure'],
  [TRIP, '暖气钥匙丢了', 'unsure'],
  [TRIP, '备用钥匙在面包店柜台', 'unsure'],
  ['Likes jargon in reports. Never reboot the rack.', "I don't like jargon in reports", 'contradicts'],
  ['Jargon in reports? Never.', 'no jargon in reports', 'unsure'],
])('words that a long text has far apart are chance (%#)', (text, fact, expected) => {
  expect(relation(text, fact)).toBe(expected);
});

test('names the words that a near miss lacks', () => {
  expect(missingFrom(parse('The build host is ci-4.'), parse('build host is CI-5'))).toEqual(['CI-5']);
});

test('a long text holds a fact only where its words stand together', () => {
  const filler = 'Nothing happens here at all. '.repeat(40);
  expect(findPassage(`The kayak is new. ${filler}The paddle is old.`, parse('kayak paddle'))).toBeUndefined();
  expect(findPassage(`${filler}The kayak paddle is old. ${filler}`, parse('kayak paddle'))).toBe(
    'The kayak paddle is old.',
  );
});

test('a statement never holds its own denial, nor another number', () => {
  const noun = fc.constantFrom('kayak', 'rack', 'wiki', 'printer');
  const lead = fc.constantFrom('', 'Notes: ', 'Likes tea. ', 'The shed is blue; ');
  fc.assert(
    fc.property(lead, noun, fc.uniqueArray(fc.nat(9999), { minLength: 2, maxLength: 2 }), (before, thing, [a, b]) => {
      const text = `${before}The ${thing} is in room ${a}.`;
      expect(relation(text, `the ${thing} is in room ${a}`)).toBe('holds');
      expect(relation(text, `the ${thing} is in room ${b}`)).toBe('contradicts');
      expect(relation(text, `the ${thing} is not in room ${a}`)).toBe('contradicts');
    }),
  );
});
