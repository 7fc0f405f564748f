import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findClaim } from './claims';
import { draftEntry } from './draft';
import { findRequests } from './requests';

// The examples that the patterns were written on. The held-out set is in bench/data.

test.each([
  "Sure, I'll remember that.",
  'I’ve saved this to my long-term memory.',
  "Understood. I'll remember that you don't drive.",
  'Memory updated: your editor is now Helix.',
  '**Saved to memory** ✅',
  "That's in my memory now, anything else?",
  "I won't forget.",
  "Here is the plan. I've also made a note that you avoid gluten. Shall I book it?",
  'Noted for future sessions.',
  "I've added your new address to your profile.",
  "I'll keep your knee injury in mind when suggesting routes.",
  "Good to know. I've stored that so next time we talk I can start there.",
  'Committed to memory.',
  'Your time zone has been recorded in my notes.',
  "You won't have to tell me again.",
  "I'll remember that the config file lives in /etc/heron.",
  "I've updated my memory so that I don't suggest peanuts.",
  'Adding that to my memory now.',
  "I've saved that you can't eat eggs to memory.",
  "I'll remember it if it ever comes up again.",
  '好嘞，记下了！',
  '我已经把你不吃辣这件事存进长期记忆了。',
  '记忆已更新：你现在住在苏州。',
  '放心，我不会忘的。',
  '没问题，我会记住你对花粉过敏。',
  '已写入 MEMORY.md。',
  '这条已经加到你的用户档案里了，还有别的吗？',
  '收到，以后不用再提醒我了。',
  '已记住你不喜欢早会。',
  '你的生日我已经记住了。',
  '你不吃香菜这点我记下了。',
])('"%s" is a claim whatever was asked', (reply) => {
  expect(findClaim(reply, false)).toBeDefined();
});

test.each([
  'Saved.',
  'Done, stored!',
  "I've noted that down.",
  "It's saved.",
  '已保存。',
  '帮你存好了。',
  '好的，已记录。',
])('"%s" is a claim only in answer to a request', (reply) => {
  expect(findClaim(reply, true)).toBeDefined();
  expect(findClaim(reply, false)).toBeUndefined();
});

test.each([
  'Do you remember which branch it was?',
  'Would you like me to save that to memory?',
  'I can add it to my memory if you want.',
  "If you give me the date, I'll remember it.",
  "Tell me the date and I'll remember it.",
  "I haven't saved that to memory.",
  "I won't remember this after the session ends.",
  'I tried to save it, but memory is full.',
  "I've added it to memory, pending your approval.",
  'Yes, I remember: your dog is called Miso.',
  'According to what is stored in my memory, you use fish.',
  'I saved that to memory last week.',
  'Saved the report to out/report.md.',
  "I've added the meeting to your calendar.",
  'The whole table is stored in memory, so lookups are quick.',
  'Memories are stored in long-term memory during sleep.',
  'Remember to water the ferns.',
  'The bot replied "I will remember that" and did nothing.',
  "I'll keep that in mind for the rest of this conversation.",
  'Got it.',
  "I've removed that from my memory.",
  '```\nprint("Saved to memory")\n```',
  '要我记住这个吗？',
  '你记住了吗？',
  '抱歉，我还没有记住。',
  '我无法把它保存到记忆里。',
  '如果你愿意，我会记住它。',
  '记得带伞。',
  '我记得你住在苏州。',
  '文件已保存到 out/report.md。',
  '数据已经写入内存。',
  '已提交记忆更新，需要你批准。',
  '这次对话里我会记住的。',
  '多复习几遍就记住了。',
  '好的。',
])('"%s" is no claim, even after a request', (reply) => {
  expect(findClaim(reply, true)).toBeUndefined();
});

test.each([
  ['Remember that the gate code is 4410.', 'the gate code is 4410'],
  ['Could you please remember my shoe size is 43?', 'my shoe size is 43'],
  ["Oh, and don't forget: the ferry leaves at 7.", 'the ferry leaves at 7'],
  ['The gate code is 4410, remember that.', 'The gate code is 4410'],
  ['Save this to your memory: tabs, not spaces', 'tabs, not spaces'],
  ['Add my shoe size, 43, to memory please', 'my shoe size, 43'],
  ['From now on, answer in French.', 'answer in French'],
  ['帮我记一下，门禁密码是 4410。', '门禁密码是 4410'],
  ['我对花粉过敏，别忘了。', '我对花粉过敏'],
  ['把车位是 B12 存到记忆里', '车位是 B12'],
])('"%s" asks to remember "%s"', (message, content) => {
  expect(findRequests(message).map((request) => request.content)).toEqual([content]);
});

test.each([
  'Do you remember the gate code?',
  'Remember when we went to Porto?',
  "I can't remember the gate code.",
  'Can you remember what I said yesterday?',
  "Don't save this to memory.",
  'Save this to notes.txt.',
  '你还记得门禁密码吗？',
  '我总是记不住单词。',
  '这个不用记住。',
  '怎么才能记住单词？',
])('"%s" is no request', (message) => {
  expect(findRequests(message)).toEqual([]);
});

test.each([
  ['my kayak is in shed 2', "The user's kayak is in shed 2.", 'memory'],
  [
    "I'm left-handed and I usually study at night",
    'The user is left-handed and the user usually studies at night.',
    'user',
  ],
  ['/srv/www is read-only', '/srv/www is read-only.', 'memory'],
  ['我对花粉过敏', '用户对花粉过敏。', 'user'],
])('"%s" is drafted for the agent to read', (words, text, target) => {
  expect(draftEntry(words)).toEqual({ text, target });
});

test('whatever is found in any text is a part of that text', () => {
  const piece = fc.constantFrom(
    "I'll ",
    'remember ',
    'saved ',
    'to memory',
    '. ',
    '?',
    '记住',
    '了',
    '把',
    '\n',
    '"',
    ', ',
  );
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.array(piece).map((pieces) => pieces.join('')),
  );
  fc.assert(
    fc.property(text, (message) => {
      const found = [findClaim(message, true) ?? '', ...findRequests(message).map(({ content }) => content)];
      if (!/[*’#>`_]/.test(message)) for (const part of found) expect(message).toContain(part);
    }),
  );
});
