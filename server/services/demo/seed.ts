import type { Context } from '../context';
import { seedAgents } from './seed-agents';
import { seedMemory, seedSkills } from './seed-memory';
import { seedPending } from './seed-pending';
import { seedProviders } from './seed-providers';
import { seedSessions } from './seed-sessions';

/** Fills a new demo home, which has the profiles "default" and "work". Each step builds on those before it. */
export async function seedDemo(ctx: Context): Promise<void> {
  await seedMemory(ctx);
  await seedSkills(ctx);
  await seedPending(ctx);
  seedSessions(ctx);
  await seedAgents(ctx);
  await seedProviders(ctx);
}
