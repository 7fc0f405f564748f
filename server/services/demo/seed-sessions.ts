import { readEntries } from '@/server/hermes/memory-file';
import { readMemorySettings } from '@/server/hermes/memory-settings';
import { resolveProfile } from '@/server/hermes/profiles';
import { readRelease } from '@/server/hermes/release';
import { stateDbPath } from '@/server/hermes/state-db/file';
import { renderBlock } from '@/server/rules/memory/prompt-block';
import { TARGETS } from '@/server/rules/targets';
import type { Context } from '../context';
import { DEMO_NOTES, DEMO_USER_NOTES, DEMO_WORK_NOTES } from './sample-entries';
import { memoryCall, toolCall, turns, writeSampleSessions, type SampleSession } from './sample-state-db';

const DAY_SECONDS = 86_400;
const CHAT_KEY = 'agent:main:telegram:dm:4242';

type Sample = Omit<SampleSession, 'startedAt'> & { daysAgo: number };

const add = (target: string, content: string, result?: object) =>
  memoryCall({ action: 'add', target, content }, result);
const reply = (content: string) => ({ role: 'assistant', content });

const AT_HOME: Sample[] = [
  {
    id: 'demo_trip',
    daysAgo: 34,
    title: '青城山周末行程',
    source: 'telegram',
    chatKey: CHAT_KEY,
    endReason: 'session_reset',
    messages: turns(
      '下周六想去青城山，坐高铁方便吗？',
      '方便。从犀浦站出发，半小时左右到青城山站，再转公交到山门。前山看道观，后山看溪水。',
      '那就走后山。要带什么？',
      '防滑的鞋、雨衣和一瓶水。全程大约五个小时，下午四点前下山比较稳妥。',
    ),
  },
  {
    id: 'demo_nas',
    daysAgo: 21,
    title: '照片备份',
    messages: [
      ...turns('帮我用rsync把相机里的照片同步到NAS，地址是 nas.home.arpa。'),
      ...toolCall(
        'terminal',
        { command: 'rsync -a /media/camera/ nas.home.arpa:photos/' },
        'sent 2.1G bytes, 412 files',
      ),
      ...add('memory', DEMO_NOTES.nas),
      reply('412 张照片已经同步到 photos 共享目录，每周日凌晨会自动备份。'),
    ],
  },
  {
    id: 'demo_restore',
    daysAgo: 19,
    title: 'Testing the NAS backup',
    messages: turns(
      'Did the Sunday backup of the photos run? I would like to know that a restore works.',
      'It ran at 03:00. I restored ten photos from that backup into a temporary folder, and their checksums match.',
    ),
  },
  {
    id: 'demo_database',
    daysAgo: 15,
    title: 'Slow harvest report',
    messages: [
      ...turns('The harvest report in orchard takes nine seconds. Can you find out why?'),
      ...toolCall('terminal', { command: 'psql -f explain-harvest.sql' }, 'Seq Scan on pickings (rows=4100233)'),
      reply(
        'It scans the whole pickings table. This index should fix it:\n\n```sql\nCREATE INDEX CONCURRENTLY pickings_by_day ON pickings (orchard_id, picked_on);\n```\n\nBuilding it concurrently keeps the table writable.',
      ),
      ...turns('Down to 40 ms. How do I run the tests again?'),
      ...add('memory', DEMO_NOTES.orchardTests),
      reply('Run `make check`. It starts a throwaway database first.'),
    ],
  },
  {
    id: 'demo_database_helper',
    daysAgo: 15,
    source: 'subagent',
    parentId: 'demo_database',
    messages: turns('List every query that reads the pickings table.', 'There are three: harvest, yield and payroll.'),
  },
  {
    id: 'demo_coffee',
    daysAgo: 12,
    title: '手冲咖啡参数',
    messages: [
      ...turns(
        '浅烘的云南豆冲出来太酸了，怎么调？',
        '把水温提到 94 度，研磨调细一格，粉水比保持 1:15。酸味多半是萃取不足。',
        '好多了。我每月一号补货，就买这种。',
      ),
      ...add('memory', DEMO_NOTES.coffee),
    ],
  },
  {
    id: 'demo_everyday',
    daysAgo: 9,
    title: 'Everyday chat',
    source: 'telegram',
    parentId: 'demo_trip',
    modelConfig: { _reset_from: 'demo_trip' },
    chatKey: CHAT_KEY,
    route: { display_name: 'Phone', last_prompt_tokens: 84_000 },
    messages: [
      ...turns(
        'The tomato leaves on the balcony are curling. Too much water?',
        'More likely heat. Give them shade after noon, and check the soil before you water.',
        'Which tyre pressure did we pick for the gravel bike?',
        '2.6 bar at the front and 2.8 at the back.',
      ).map((message) => ({ ...message, compacted: true })),
      ...turns('[CONTEXT SUMMARY]: The user asked about curling tomato leaves and about tyre pressure.'),
      ...turns('今晚做点什么吃？冰箱里有豆腐和茄子。', '可以做家常豆腐和鱼香茄子，二十分钟就好。'),
    ],
  },
  {
    id: 'demo_dinner',
    daysAgo: 3,
    title: 'Dinner for six',
    messages: [
      ...turns('Plan a dinner for six on Friday. I am vegetarian, and allergic to walnuts.'),
      ...add('user', DEMO_USER_NOTES.food),
      reply('Start with a fennel and orange salad, then mushroom risotto, and finish with a lemon tart.'),
    ],
  },
  ...[1, 2].map((daysAgo) => ({
    id: `cron_preview_${daysAgo}`,
    daysAgo,
    source: 'cron',
    endReason: 'cron_complete',
    messages: turns(
      'Check the nightly rebuild of the preview server.',
      'kestrel-1 is up, and orchard passes its tests.',
    ),
  })),
];

const TOO_LONG =
  'The allotment is plot 14 at the riverside site. Beds 1 and 2 rotate between beans and squash, bed 3 is for garlic, ' +
  'and the shed key hangs behind the water butt. The site gate closes at dusk, and the yearly fee is due in February.';
const FULL = 'Memory at 2,104/2,200 chars. Adding this entry would exceed the limit.';

/** One conversation whose call is an entry's origin, and one for each way in which a fact is lost. */
const FOR_THE_DOCTOR: Sample[] = Object.entries({
  'Where recipes go': [
    ...turns('Remember that my recipes are in ~/notes/kitchen, one Markdown file each, weights in grams.'),
    ...add('memory', DEMO_NOTES.recipes, { success: true, message: 'Entry added.' }),
    reply('Saved.'),
  ],
  'The allotment': [
    ...turns('Please remember how the allotment is laid out.'),
    ...add('memory', TOO_LONG, { success: false, error: FULL }),
    reply("All set, I'll remember the plot."),
  ],
  'Passport renewal': turns(
    "Don't forget that my passport expires in June 2029.",
    "Of course. I've saved that to my memory.",
  ),
  车位: turns('帮我记一下，车位在地下二层 B217。', '好，已经记下了。'),
  'Label printer': turns('Remember that the label printer takes 62 mm tape.', 'Okay. What shall we print?'),
}).map(([title, messages], index) => ({ id: `demo_doctor_${index + 1}`, daysAgo: 12 - 2 * index, title, messages }));

const AT_WORK: Sample[] = [
  {
    id: 'demo_expenses',
    daysAgo: 18,
    title: '出差报销',
    messages: [
      ...turns('上海出差的报销什么时候交？', '每月 25 日前提交，需要附上电子发票。', '那高铁票呢？'),
      ...add('memory', DEMO_WORK_NOTES.expenses),
      reply('高铁票在购票软件里申请电子发票就可以。'),
    ],
  },
  {
    id: 'demo_retrospective',
    daysAgo: 5,
    title: 'Retrospective agenda',
    messages: turns(
      'Draft an agenda for the retrospective. The release slipped by two days.',
      '1. What went well (10 min)\n2. Why the release slipped (20 min)\n3. One thing to change next sprint (15 min)',
    ),
  },
];

export function seedSessions(ctx: Context): void {
  for (const [name, samples] of Object.entries({ default: [...AT_HOME, ...FOR_THE_DOCTOR], work: AT_WORK })) {
    const profile = resolveProfile(ctx.home, name);
    const { stores } = readMemorySettings(profile, ctx.env);
    // The open chat began before the note on food was saved.
    const blocks = TARGETS.map((target) => {
      const entries = readEntries(profile, target).filter((entry) => entry !== DEMO_USER_NOTES.food);
      return renderBlock(target, entries, stores[target].limit, readRelease(ctx));
    });
    const sessions = samples.map(({ daysAgo, ...sample }): SampleSession => {
      const startedAt = Math.floor(ctx.now().getTime() / 1000) - daysAgo * DAY_SECONDS;
      const ending = sample.route
        ? { prompt: blocks.join('\n\n') }
        : { endedAt: startedAt + 600, endReason: 'cli_close' };
      return { model: 'local/demo-8b', startedAt, ...ending, ...sample };
    });
    writeSampleSessions(stateDbPath(profile), sessions);
  }
}
