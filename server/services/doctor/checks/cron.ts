import { countCronJobs } from '@/server/hermes/cron-jobs';
import type { Profile } from '@/server/hermes/profiles';
import { readRelease } from '@/server/hermes/release';
import { hasChange } from '@/server/rules/release';
import type { Context } from '../../context';
import type { Finding } from '../findings';
import type { Inquiry } from '../inquiry';
import { quote } from '../turns';

// Older releases give a scheduled run no memory, whatever the config says.

/** Nothing is broken, so this alone does not make a profile unhealthy. */
export function checkCronJobs(ctx: Context, profile: Profile): Finding[] {
  const count = countCronJobs(profile);
  return count > 0 && skipsMemory(ctx) ? [{ status: 'found', code: 'cron_jobs', values: { count } }] : [];
}

/** Whether scheduled runs explain why a fact was not saved, or why one that is saved seems forgotten. */
export function checkCronRuns({ ctx, profile, holders, turns }: Inquiry): Finding | undefined {
  if (holders.length > 0)
    return checkCronJobs(ctx, profile).map((found): Finding => ({ ...found, status: 'warning' }))[0];
  const runs = turns.filter(({ conversation }) => conversation.store === 'hermes' && conversation.source === 'cron');
  if (runs.length === 0 || !skipsMemory(ctx)) return undefined;
  const evidence = runs.map(({ conversation, opening }) => quote(conversation, 'user', opening, opening.text));
  return { status: 'warning', code: 'cron_run', evidence };
}

function skipsMemory(ctx: Context): boolean {
  return !hasChange(readRelease(ctx), 'cronMemory');
}
