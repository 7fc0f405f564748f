import { listActiveSessions } from '@/server/hermes/active-sessions';
import { readConfig } from '@/server/hermes/config';
import { readEntries } from '@/server/hermes/memory-file';
import { asFlag, asWholeNumber, readMemorySettings } from '@/server/hermes/memory-settings';
import { resolveProfile, type Profile } from '@/server/hermes/profiles';
import { readRelease } from '@/server/hermes/release';
import { stateDbStamp } from '@/server/hermes/state-db/file';
import { toProblem } from '@/server/rules/errors';
import { hasChange } from '@/server/rules/release';
import { compareWithFiles, type CurrentStore } from '@/server/rules/sessions/chat-memory';
import type { Lineage } from '@/server/rules/sessions/lineage';
import { MEMORY_TOOL, type MemoryCall } from '@/server/rules/sessions/memory-call';
import { toMessages } from '@/server/rules/sessions/messages';
import type { OpenSession, SessionReader, StoredMessage } from '@/server/rules/sessions/stored';
import { TARGETS } from '@/server/rules/targets';
import type { Context } from '../context';
import type { ProfileInput } from '../schemas';
import { isArchiveOn } from './archive/setting';
import { Catalog, describeLineage } from './catalog';
import { readLineagesOf } from './follow';
import { readRows, readWithResults } from './read-conversation';
import { openChatList, type OpenChatList, type ProfileProblem } from './schemas';
import { findScopes } from './scopes';

type OpenChat = OpenChatList['chats'][number] & Pick<OpenSession, 'prompt' | 'pid'>;

const DEFAULT_RETENTION_DAYS = 90;

/** The chats that can still get a turn, latest first, each with its frozen prompt and how it differs from the files. */
export async function readOpenChats(ctx: Context, profile: Profile) {
  using set = findScopes(ctx, profile.name);
  const current = readCurrentStores(ctx, profile);
  const release = readRelease(ctx);
  const chats = new Map<Lineage, OpenChat>();
  for (const scope of set.scopes) {
    await set.read(scope, async (reader) => {
      const held = await reader.openChats(async (time) => (await Catalog.read(scope, reader)).activeSince(time));
      const ids = held.map(({ sessionId }) => sessionId);
      const lineages = await readLineagesOf(reader, ids);
      for (const { sessionId, guessed = false, ...open } of held) {
        const lineage = lineages.find(({ members }) => members.some(({ id }) => id === sessionId));
        if (lineage?.kind !== 'chat' || chats.has(lineage)) continue;
        const rows = await readRows(reader, lineage, { spokenOnly: true });
        const difference =
          open.prompt === null
            ? { missing: [], outdated: [] }
            : compareWithFiles(open.prompt, await readLiveCalls(reader, rows), current.stores, release);
        const adviseNew = difference.missing.length + difference.outdated.length > 0;
        const facts = { ...open, guessed, ...measure(rows, lineage), promptKnown: open.prompt !== null };
        chats.set(lineage, { ...describeLineage(scope, lineage), ...facts, ...difference, adviseNew });
      }
    });
  }
  const latestFirst = [...chats.values()].sort((a, b) => (b.lastActiveAt ?? '').localeCompare(a.lastActiveAt ?? ''));
  return { chats: latestFirst, problems: [...set.problems, ...current.problems] };
}

export async function listOpenChats(ctx: Context, input: ProfileInput): Promise<OpenChatList> {
  const profile = resolveProfile(ctx.home, input.profile);
  const { chats, problems } = await readOpenChats(ctx, profile);
  const otherTerminals = listActiveSessions(profile).filter(
    ({ surface, pid }) => surface === 'cli' && !chats.some((chat) => chat.pid === pid),
  ).length;
  const pruning = { ...readPruning(ctx, profile), archive: isArchiveOn(ctx, profile) };
  // Parsing leaves out the prompts.
  return openChatList.parse({ chats, otherTerminals, pruning, problems });
}

function readCurrentStores(ctx: Context, profile: Profile): { stores: CurrentStore[]; problems: ProfileProblem[] } {
  const settings = readMemorySettings(profile, ctx.env).stores;
  const problems: ProfileProblem[] = [];
  const stores = TARGETS.flatMap((target) => {
    const { enabled } = settings[target];
    try {
      return [{ target, enabled, entries: readEntries(profile, target) }];
    } catch (error) {
      if (enabled) problems.push({ ...toProblem(error), profile: profile.name });
      return [];
    }
  });
  return { stores, problems };
}

/** The `memory` calls that are still in the model's context. Only their results are read, as tool output is large. */
async function readLiveCalls(reader: SessionReader, rows: readonly StoredMessage[]): Promise<MemoryCall[]> {
  const calls: MemoryCall[] = [];
  for (const row of rows) {
    if (row.compacted || !row.toolCalls?.some(({ name }) => name === MEMORY_TOOL)) continue;
    const message = await readWithResults(reader, row);
    calls.push(...(message?.toolCalls.flatMap(({ memory }) => memory ?? []) ?? []));
  }
  return calls;
}

/** Hermes keeps no count of compactions, but each leaves a summary, compacted rows or a new session. */
function measure(rows: readonly StoredMessage[], lineage: Lineage) {
  const messages = toMessages(rows);
  const summaries = messages.filter(({ context }) => context?.kind === 'summary').length;
  const traces = [summaries, lineage.members.length - 1, Number(messages.some(({ compacted }) => compacted))];
  const said = messages.filter(({ role, text, images }) => ['user', 'assistant'].includes(role) && (text || images));
  return { totalMessages: said.length, compactions: Math.max(...traces) };
}

function readPruning(ctx: Context, profile: Profile): Omit<OpenChatList['pruning'], 'archive'> {
  const config = readConfig(profile, ctx.env);
  const setting = config.get('sessions.auto_prune') ?? undefined;
  const retentionDays = asWholeNumber(config.get('sessions.retention_days')) ?? DEFAULT_RETENTION_DAYS;
  if (setting !== undefined) return { state: asFlag(setting, false) ? 'on' : 'off', retentionDays };
  // With no state.db, there is no Hermes whose default could apply.
  const byDefault = stateDbStamp(profile) !== undefined && hasChange(readRelease(ctx), 'autoPrune');
  return { state: byDefault ? 'default' : 'off', retentionDays };
}
