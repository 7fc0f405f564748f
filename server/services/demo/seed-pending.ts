import { stageMemoryWrite, stageRecord } from '@/server/hermes/pending-stage';
import { resolveProfile } from '@/server/hermes/profiles';
import { renderSkill } from '@/server/hermes/skills';
import type { Operation } from '@/server/rules/memory/payload';
import type { Target } from '@/server/rules/targets';
import type { Context } from '../context';
import { rejectPending } from '../pending/reject-pending';
import { DEMO_NOTES, DEMO_WORK_NOTES } from './sample-entries';
import { hoursAgo } from './seeding';

interface Sample {
  hours: number;
  operations: Operation[];
  origin?: 'foreground' | 'background_review';
  target?: Target;
  profile?: string;
}

const { orchardTests, orchardStack, preview, nas } = DEMO_NOTES;
const ORCHARD = 'Project orchard is a Go service with a SvelteKit front end; make check runs its tests.';
const RECIPES = 'Recipes live in ~/notes/kitchen, one Markdown file each, with weights in grams and oven heat in °C.';
const TRIP =
  'Before a trip of more than three days: ask the neighbour on the second floor to water the balcony, set the ' +
  'heating to 16 °C, pause the vegetable box by Tuesday noon, run a full backup of the laptop, download the ' +
  'offline maps and the train tickets, charge the spare battery, empty the fridge of anything that will not ' +
  'keep, leave the second key at the bakery, and send the itinerary with every address to the family chat. ' +
  'For a trip abroad, also tell the bank, check that the passport has six months left, buy a data plan and ' +
  'pack the adapter and the walnut allergy card. On the way back, order groceries for the evening of the ' +
  'return, turn the heating up from the train, and collect the key with a small present.';

const add = (content: string): Operation => ({ action: 'add', content });
const edit = (action: 'replace' | 'patch', old_text: string, content: string, entry?: string): Operation => ({
  action,
  old_text,
  content,
  matched_entry: entry,
});

const SAMPLES: Sample[] = [
  { hours: 200, operations: [edit('replace', 'kestrel-1', 'The preview server is kestrel-2.')] },
  {
    hours: 150,
    operations: [
      { action: 'remove', old_text: 'make check.', matched_entry: orchardTests },
      edit('replace', 'Go service', ORCHARD, orchardStack),
    ],
  },
  { hours: 120, operations: [edit('patch', 'kestrel-1', 'kestrel-2', preview)] },
  { hours: 96, operations: [edit('replace', 'Recipes live in ~/recipes', RECIPES)] },
  { hours: 50, origin: 'foreground', operations: [edit('patch', '每周日凌晨', '每天凌晨三点', nas)] },
  { hours: 28, origin: 'foreground', operations: [add(TRIP)] },
  {
    hours: 2,
    origin: 'foreground',
    target: 'user',
    operations: [add('Is learning the cello; lessons are on Wednesdays.')],
  },
  { hours: 30, profile: 'work', operations: [edit('patch', '15:00', '16:30', DEMO_WORK_NOTES.sprint)] },
];

const REJECTED: Sample = { hours: 75, target: 'user', operations: [add('Seems to dislike Mondays.')] };

const SKILL = {
  name: 'sourdough-starter',
  description: 'Use when feeding or reviving the starter.',
  body: '1. Keep 20 g of starter.\n2. Add 50 g of rye flour and 50 g of water.\n3. Leave it warm until it has doubled.',
};

/** One of each thing that a reviewer meets: a loss, a merge, rivals, a stale aim, Chinese, an overflow and a skill. */
export async function seedPending(ctx: Context): Promise<void> {
  const stage = ({ hours, operations, origin = 'background_review', target = 'memory', profile = 'default' }: Sample) =>
    stageMemoryWrite(
      resolveProfile(ctx.home, profile),
      { target, operations, batch: operations.length > 1 },
      { origin, now: hoursAgo(ctx, hours).now() },
    );
  for (const sample of SAMPLES) await stage(sample);
  await rejectPending(hoursAgo(ctx, 70), { profile: 'default', id: await stage(REJECTED) });

  const payload = { action: 'create', name: SKILL.name, content: renderSkill(SKILL) };
  const staging = { origin: 'background_review', now: hoursAgo(ctx, 9).now() };
  await stageRecord(resolveProfile(ctx.home, 'default'), 'skills', payload, `create ${SKILL.name}`, staging);
}
