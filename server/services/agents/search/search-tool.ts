import { resolveProfile } from '@/server/hermes/profiles';
import { AppError, toProblem } from '@/server/rules/errors';
import { truncate } from '@/server/rules/text';
import type { Context } from '../../context';
import { readPolicy } from '../policy';
import { parseSearchArguments } from './arguments';
import { discover } from './discover';
import { browse, read, scroll } from './read-modes';
import type { SearchResult } from './schemas';

/** Takes unchecked arguments from a model, and answers a failure as a result. They choose the mode as in Hermes. */
export async function callSearchTool(ctx: Context, profileName: string, input: unknown): Promise<SearchResult> {
  const own = resolveProfile(ctx.home, profileName).name;
  try {
    const args = parseSearchArguments(input);
    const [, linkedProfile, id] = /^(?:@session:)?(?:([^/]*)\/)?(.+)$/s.exec(args.session_id ?? '') ?? [];
    const profile = await grantedProfile(ctx, own, linkedProfile || args.profile);
    if (id !== undefined && args.around_message_id !== undefined) {
      return await scroll(ctx, profile, id, args.around_message_id, args);
    }
    if (id !== undefined) return await read(ctx, profile, id);
    return await (args.query === undefined ? browse(ctx, profile, args) : discover(ctx, profile, args));
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    const { code, message } = toProblem(error);
    return { success: false, code: code === 'invalid_input' ? 'invalid_args' : code, error: message };
  }
}

async function grantedProfile(ctx: Context, own: string, asked = own): Promise<string> {
  const wanted = asked.trim().toLowerCase();
  if (wanted === own) return own;
  const { searchProfiles } = await readPolicy(ctx, { profile: own });
  if (searchProfiles.includes(wanted)) return wanted;
  const profile = truncate(wanted, 80);
  const message =
    `You may not read the conversations of profile '${profile}', only those of: ${[own, ...searchProfiles].join(', ')}. ` +
    "The owner can grant more on memdesk's Connect page.";
  throw new AppError('profile_not_granted', message, { profile });
}
