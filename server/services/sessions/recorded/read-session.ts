import { resolveProfile } from '@/server/hermes/profiles';
import type { Context } from '../../context';
import { requireOwnSession } from './find-session';
import { toSessionView } from './rows';
import type { SessionInput, SessionView } from './schemas';

export async function readSession(ctx: Context, input: SessionInput): Promise<SessionView> {
  return toSessionView(await requireOwnSession(ctx, resolveProfile(ctx.home, input.profile), input.id));
}
