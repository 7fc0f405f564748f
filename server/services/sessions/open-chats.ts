import { readConfig } from '@/server/hermes/config';
import { readEntries } from '@/server/hermes/memory-file';
import { asFlag, asWholeNumber, readMemorySettings } from '@/server/hermes/memory-settings';
import { resolveProfile, type Profile } from '@/server/hermes/profiles';
import { stateDbStamp } from '@/server/hermes/state-db/file';
import { toProblem } from '@/server/rules/errors';
import { blockingRules } from '@/server/rules/scan';
import type { Lineage } from '@/server/rules/sessions/lineage';
import { toMessages } from '@/server/rules/sessions/messages';
import { TARGETS } from '@/server/rules/targets';
import { normalizeNewlines } from '@/server/rules/text';
import type { Context } from '../context';
import type { ProfileInput } from '../schemas';
import { describeLineage, findLineage, readLineages } from './catalog';
import { readRows } from './read-conversation';
import type { Conversation, OpenChatList, ProfileProblem } from './schemas';
import { findScopes, withReader } from './scopes';
import type { OpenSession, SessionReader } from './source';

export interface OpenChat extends Omit<OpenSession, 'sessionId'> {
  conversation: Conversation;
}

type Entry = OpenChatList['chats'][number]['missing'][number];

const DEFAULT_RETENTION_DAYS = 90;

/** The chats that can still get a turn, latest first, each with the prompt that was frozen into it. */
export function readOpenChats(ctx: Context, profile: Profile) {
  return collectOpenChats(ctx, profile, (chat) => Promise.resolve(chat));
}

/** The same chats, with what each would gain from starting anew. */
export async function listOpenChats(ctx: Context, input: ProfileInput): Promise<OpenChatList> {
  const profile = resolveProfile(ctx.home, input.profile);
  const current = readCurrentEntries(ctx, profile);
  const { chats, problems } = await collectOpenChats(ctx, profile, async (chat, reader, lineage) => {
    const { conversation, prompt, ...facts } = chat;
    const frozen = prompt === null ? undefined : normalizeNewlines(prompt);
    const missing = frozen === undefined ? [] : current.entries.filter(({ text }) => !frozen.includes(text));
    const size = await measure(reader, lineage);
    return { ...conversation, ...facts, ...size, promptKnown: prompt !== null, missing, adviseNew: missing.length > 0 };
  });
  return { chats, pruning: readPruning(ctx, profile), problems: [...problems, ...current.problems] };
}

async function collectOpenChats<T>(
  ctx: Context,
  profile: Profile,
  describe: (chat: OpenChat, reader: SessionReader, lineage: Lineage) => Promise<T>,
): Promise<{ chats: T[]; problems: ProfileProblem[] }> {
  const { scopes, problems } = findScopes(ctx, profile.name);
  const chats = new Map<Lineage, { chat: T; time: string }>();
  for (const scope of scopes) {
    const collect = async (reader: SessionReader) => {
      const held = await reader.openChats();
      const lineages = held.length > 0 ? await readLineages(ctx, scope, reader) : [];
      for (const { sessionId, ...open } of held) {
        const lineage = findLineage(lineages, sessionId);
        if (lineage?.kind !== 'chat' || chats.has(lineage)) continue;
        const conversation = describeLineage(scope, lineage);
        const chat = await describe({ conversation, ...open }, reader, lineage);
        chats.set(lineage, { chat, time: conversation.lastActiveAt ?? '' });
      }
    };
    await problems.attempt(scope, () => withReader(ctx, scope, collect));
  }
  const latestFirst = [...chats.values()].sort((a, b) => b.time.localeCompare(a.time));
  return { chats: latestFirst.map(({ chat }) => chat), problems: problems.list() };
}

/** What a chat that started now would be given. */
function readCurrentEntries(ctx: Context, profile: Profile): { entries: Entry[]; problems: ProfileProblem[] } {
  const { stores } = readMemorySettings(profile, ctx.env);
  const problems: ProfileProblem[] = [];
  const entries = TARGETS.filter((target) => stores[target].enabled).flatMap((target) => {
    try {
      return readEntries(profile, target).map((text) => ({ target, text }));
    } catch (error) {
      problems.push({ ...toProblem(error), profile: profile.name });
      return [];
    }
  });
  return { entries: entries.filter(({ text }) => blockingRules(text).length === 0), problems };
}

/** Hermes keeps no count of compactions, but each leaves a summary, compacted rows or a new session. */
async function measure(reader: SessionReader, lineage: Lineage) {
  const messages = toMessages(await readRows(reader, lineage, { spokenOnly: true }));
  const summaries = messages.filter(({ context }) => context?.kind === 'summary').length;
  const traces = [summaries, lineage.members.length - 1, Number(messages.some(({ compacted }) => compacted))];
  const said = messages.filter(({ role, text, images }) => ['user', 'assistant'].includes(role) && (text || images));
  return { totalMessages: said.length, compactions: Math.max(...traces) };
}

function readPruning(ctx: Context, profile: Profile): OpenChatList['pruning'] {
  const config = readConfig(profile, ctx.env);
  const setting = config.get('sessions.auto_prune') ?? undefined;
  const retentionDays = asWholeNumber(config.get('sessions.retention_days')) ?? DEFAULT_RETENTION_DAYS;
  // With no state.db, there is no Hermes whose default could apply.
  if (setting === undefined) return { state: stateDbStamp(profile) === undefined ? 'off' : 'default', retentionDays };
  return { state: asFlag(setting, false) ? 'on' : 'off', retentionDays };
}
