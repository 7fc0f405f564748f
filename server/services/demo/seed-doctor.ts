import path from 'node:path';
import { resolveProfile } from '@/server/hermes/profiles';
import type { Context } from '../context';
import { DEMO_NOTES } from './sample-entries';
import { memoryCall, writeSampleSessions } from './sample-state-db';

const DAY_SECONDS = 86_400;
const TOO_LONG =
  'The allotment is plot 14 at the riverside site. Beds 1 and 2 rotate between beans and squash, bed 3 is for garlic, ' +
  'and the shed key hangs behind the water butt. The site gate closes at dusk, and the yearly fee is due in February.';

/** One conversation for each way in which a fact is lost, and one whose call is an entry's origin. */
export function seedDoctor(ctx: Context): void {
  const user = (content: string) => ({ role: 'user', content });
  const assistant = (content: string) => ({ role: 'assistant', content });
  const add = (content: string) => ({ action: 'add', target: 'memory', content });
  const full = 'Memory at 2,104/2,200 chars. Adding this entry would exceed the limit.';
  const conversations = {
    'Where recipes go': [
      user('Remember that my recipes are in ~/notes/kitchen, one Markdown file each, weights in grams.'),
      ...memoryCall(add(DEMO_NOTES.recipes), { success: true, message: 'Entry added.' }),
      assistant('Saved.'),
    ],
    'The allotment': [
      user('Please remember how the allotment is laid out.'),
      ...memoryCall(add(TOO_LONG), { success: false, error: full }),
      assistant("All set, I'll remember the plot."),
    ],
    'Passport renewal': [
      user("Don't forget that my passport expires in June 2029."),
      assistant("Of course. I've saved that to my memory."),
    ],
    车位: [user('帮我记一下，车位在地下二层 B217。'), assistant('好，已经记下了。')],
    'Label printer': [
      user('Remember that the label printer takes 62 mm tape.'),
      assistant('Okay. What shall we print?'),
    ],
  };
  const now = ctx.now().getTime() / 1000;
  const sessions = Object.entries(conversations).map(([title, messages], index) => {
    const startedAt = now - (12 - 2 * index) * DAY_SECONDS;
    const ending = { endedAt: startedAt + 600, endReason: 'cli_close' };
    return { id: `demo_doctor_${index + 1}`, title, model: 'local/demo-8b', startedAt, ...ending, messages };
  });
  writeSampleSessions(path.join(resolveProfile(ctx.home, 'default').path, 'state.db'), sessions);
}
