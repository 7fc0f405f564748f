import type { Context } from '../context';
import { seedAgents } from './seed-agents';
import { seedDoctor } from './seed-doctor';
import { seedMemory } from './seed-memory';
import { seedPending } from './seed-pending';
import { seedProviders } from './seed-providers';
import { seedSessions } from './seed-sessions';
import { seedSkills } from './seed-skills';

type Seed = (ctx: Context) => void | Promise<void>;

/** Fills a new demo home, which has the profiles "default" and "work". Each step builds on those before it. */
export async function seedDemo(ctx: Context): Promise<void> {
  const seeds: Seed[] = [seedMemory, seedSkills, seedPending, seedSessions, seedDoctor, seedAgents, seedProviders];
  for (const seed of seeds) await seed(ctx);
}
