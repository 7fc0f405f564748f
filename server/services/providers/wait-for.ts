import { setTimeout as sleep } from 'node:timers/promises';
import type { OpenedProvider } from './open-provider';

const PAUSE_MS = { first: 250, longest: 4000 };

/** Asks again until there is an answer, or gives undefined once the time is up. */
export async function waitFor<Answer>(
  { site }: OpenedProvider,
  seconds: number,
  ask: () => Promise<Answer | undefined>,
): Promise<Answer | undefined> {
  const deadline = performance.now() + Math.min(seconds * 1000, site.timeoutMs(seconds));
  for (let pause = PAUSE_MS.first; ; pause = Math.min(pause * 2, PAUSE_MS.longest)) {
    const answer = await ask();
    if (answer !== undefined || performance.now() + pause > deadline) return answer;
    await sleep(pause);
  }
}
