import { stageMemoryWrite, stageRecord } from '@/server/hermes/pending-stage';
import { resolveProfile } from '@/server/hermes/profiles';
import { renderSkill } from '@/server/hermes/skills';
import type { Operation } from '@/server/rules/memory/payload';
import type { Target } from '@/server/rules/targets';
import type { Context } from '../context';
import { DEMO_NOTES, DEMO_WORK_NOTES } from './sample-entries';
import { rejectPending } from '../pending/reject-pending';

const HOUR_MS = 3_600_000;

interface Sample {
  hoursAgo: number;
  operations: Operation[];
  background?: boolean;
  target?: Target;
  profile?: string;
}

const pinned = (entry: string, operation: Operation): Operation => ({ ...operation, matched_entry: entry });

const SAMPLES: Sample[] = [
  {
    hoursAgo: 200,
    background: true,
    operations: [{ action: 'replace', old_text: 'kestrel-1', content: 'The preview server is kestrel-2.' }],
  },
  {
    hoursAgo: 150,
    background: true,
    operations: [
      pinned(DEMO_NOTES.orchardTests, { action: 'remove', old_text: 'make check.' }),
      pinned(DEMO_NOTES.orchardStack, {
        action: 'replace',
        old_text: 'Go service',
        content: 'Project orchard is a Go service with a SvelteKit front end; make check runs its tests.',
      }),
    ],
  },
  {
    hoursAgo: 120,
    background: true,
    operations: [pinned(DEMO_NOTES.preview, { action: 'patch', old_text: 'kestrel-1', content: 'kestrel-2' })],
  },
  {
    hoursAgo: 96,
    background: true,
    operations: [
      {
        action: 'replace',
        old_text: 'Recipes live in ~/recipes',
        content: 'Recipes live in ~/notes/kitchen, one Markdown file each, with weights in grams and oven heat in °C.',
      },
    ],
  },
  {
    hoursAgo: 50,
    operations: [pinned(DEMO_NOTES.nas, { action: 'patch', old_text: '每周日凌晨', content: '每天凌晨三点' })],
  },
  {
    hoursAgo: 28,
    operations: [
      {
        action: 'add',
        content:
          'Before a trip of more than three days: ask the neighbour on the second floor to water the balcony, set the ' +
          'heating to 16 °C, pause the vegetable box by Tuesday noon, run a full backup of the laptop, download the ' +
          'offline maps and the train tickets, charge the spare battery, empty the fridge of anything that will not ' +
          'keep, leave the second key at the bakery, and send the itinerary with every address to the family chat. ' +
          'For a trip abroad, also tell the bank, check that the passport has six months left, buy a data plan and ' +
          'pack the adapter and the walnut allergy card. On the way back, order groceries for the evening of the ' +
          'return, turn the heating up from the train, and collect the key with a small present.',
      },
    ],
  },
  {
    hoursAgo: 2,
    target: 'user',
    operations: [{ action: 'add', content: 'Is learning the cello; lessons are on Wednesdays.' }],
  },
  {
    hoursAgo: 30,
    profile: 'work',
    background: true,
    operations: [pinned(DEMO_WORK_NOTES.sprint, { action: 'patch', old_text: '15:00', content: '16:30' })],
  },
];

const REJECTED: Sample = {
  hoursAgo: 75,
  background: true,
  target: 'user',
  operations: [{ action: 'add', content: 'Seems to dislike Mondays.' }],
};

const SKILL = {
  name: 'sourdough-starter',
  description: 'Use when feeding or reviving the starter.',
  body: '1. Keep 20 g of starter.\n2. Add 50 g of rye flour and 50 g of water.\n3. Leave it warm until it has doubled.',
};

/** One of each thing that a reviewer meets: a loss, a merge, rivals, a stale aim, Chinese, an overflow and a skill. */
export async function seedPending(ctx: Context): Promise<void> {
  const ago = (hours: number) => new Date(ctx.now().getTime() - hours * HOUR_MS);
  const stage = ({ hoursAgo, operations, background, target = 'memory', profile = 'default' }: Sample) =>
    stageMemoryWrite(
      resolveProfile(ctx.home, profile),
      { target, operations, batch: operations.length > 1 },
      { origin: background ? 'background_review' : 'foreground', now: ago(hoursAgo) },
    );
  for (const sample of SAMPLES) await stage(sample);
  await rejectPending({ ...ctx, now: () => ago(70) }, { profile: 'default', id: await stage(REJECTED) });

  const payload = { action: 'create', name: SKILL.name, content: renderSkill(SKILL) };
  const staging = { origin: 'background_review', now: ago(9) };
  await stageRecord(resolveProfile(ctx.home, 'default'), 'skills', payload, `create ${SKILL.name}`, staging);
}
