import { readEntries } from '@/server/hermes/memory-file';
import { resolveProfile } from '@/server/hermes/profiles';
import { writesOf, type Write } from '@/server/rules/doctor/turn';
import { cleanEntry } from '@/server/rules/memory/entries';
import type { Context } from '../context';
import { readEntryLives, type Change } from '../memory/history/entry-lives';
import type { StoreInput } from '../schemas';
import type { Conversation } from '../sessions/schemas';
import { linkTo } from './findings';
import type { Origins } from './schemas';
import { TurnFinder } from './turns';

type Origin = Omit<Origins['origins'][number], 'text'>;
interface Call {
  conversation: Conversation;
  write: Write;
  /** The entry that it would make, if it sent a whole one. */
  entry: string;
}

const RECENT_CALLS = 500;
const MAX_LOOKUPS = 40;
const LOOKUP_RESULTS = 5;

/** When each entry of a store appeared and who wrote it, from our history and from the model's calls. */
export async function readOrigins(ctx: Context, { target, ...input }: StoreInput): Promise<Origins> {
  const profile = resolveProfile(ctx.home, input.profile);
  const entries = readEntries(profile, target);
  const lives = (await readEntryLives(ctx, profile)).filter((life) => life.target === target);
  const appearances = new Map(lives.map(({ text, appeared }) => [text, appeared]));
  const finder = new TurnFinder(ctx, profile.name);
  const findCalls = async (query: { about?: string; limit: number }): Promise<Call[]> =>
    (await finder.messages({ roles: ['memory'], ...query }))
      .flatMap(({ conversation, message }) =>
        writesOf(message).map((write) => ({ conversation, write, entry: cleanEntry(write.text) })),
      )
      .filter(({ write }) => write.target === target && write.outcome !== 'refused' && write.outcome !== 'declined');

  const recent = await findCalls({ limit: RECENT_CALLS });
  let lookups = finder.truncated ? MAX_LOOKUPS : 0;
  const origins: Origins['origins'] = [];
  for (const text of entries) {
    const appeared = appearances.get(text);
    const isOwnersWork = appeared?.actorKind === 'owner' && !['approval', 'baseline'].includes(appeared.cause);
    let call = isOwnersWork ? undefined : findAuthor(recent, text);
    if (!call && !isOwnersWork && lookups-- > 0)
      call = findAuthor(await findCalls({ about: text, limit: LOOKUP_RESULTS }), text);
    origins.push({ text, ...describeOrigin(appeared, call) });
  }
  return { origins };
}

/** The call that sent this very text, or else the patch whose piece is in it. */
function findAuthor(calls: readonly Call[], entry: string): Call | undefined {
  const isPatchOf = ({ isWholeEntry, outcome, text }: Write) =>
    !isWholeEntry && outcome === 'saved' && text.length >= entry.length / 4 && entry.includes(text);
  return calls.findLast((call) => call.entry === entry) ?? calls.find(({ write }) => isPatchOf(write));
}

function describeOrigin(appeared: Change | undefined, call: Call | undefined): Origin {
  const isUpperBound = appeared?.cause === 'baseline';
  const recorded = { at: appeared?.at, isUpperBound, cause: appeared?.cause, revision: appeared?.id };
  const message = call && linkTo(call.conversation, call.write.message);
  if (appeared?.actorKind === 'agent' && !isUpperBound)
    return { ...recorded, author: 'agent', name: appeared.actorName, message };
  if (call) {
    const { conversation, write } = call;
    // A staged write appeared when it was approved, which only history knows.
    const when = write.outcome === 'saved' && write.message.at ? { at: write.message.at, isUpperBound: false } : {};
    const author = conversation.store === 'memdesk' ? 'agent' : 'hermes';
    return { ...recorded, ...when, author, name: conversation.model ?? undefined, message };
  }
  if (!appeared || isUpperBound) return { ...recorded, author: 'unknown' };
  return { ...recorded, author: appeared.actorKind === 'owner' ? 'owner' : 'outside' };
}
