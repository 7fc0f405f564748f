import { z } from 'zod';
import { startsWithRealDay } from '@/server/rules/sessions/calendar';
import { CONVERSATION_KINDS } from '@/server/rules/sessions/lineage';
import { MEMORY_OUTCOMES } from '@/server/rules/sessions/memory-call';
import type { Message } from '@/server/rules/sessions/messages';
import { SEARCH_ROLES } from '@/server/rules/sessions/passages';
import { MAX_QUERY_CHARS } from '@/server/rules/sessions/search/query';
import { CONTEXT_KINDS } from '@/server/rules/sessions/unwrap';
import { problem, profileInput, profileName, target, timestamp } from '../schemas';

export type { Message };

const time = timestamp.nullable();
const sessionId = z.string().min(1).max(500);
const query = z.string().max(MAX_QUERY_CHARS);
export const moment = z
  .string()
  .refine((text) => startsWithRealDay(text) && !Number.isNaN(Date.parse(text)), {
    message: 'must be a real date such as 2026-03-01, or a time such as 2026-03-01T09:00:00Z',
  })
  .describe('An ISO date (midnight UTC) or time.');
const problems = z
  .array(problem.extend({ profile: z.string() }))
  .describe('The profiles whose conversations could not all be read, and why.');

export const conversation = z.object({
  profile: z.string(),
  store: z
    .string()
    .describe('Where it is kept: "hermes" for state.db, "memdesk" if recorded or imported here, or "archive".'),
  sessionId: z.string().describe('The session that began it.'),
  sessionIds: z.array(z.string()).describe('That session, and those that continued it after a compression.'),
  title: z.string().nullable(),
  source: z.string(),
  kind: z.enum(CONVERSATION_KINDS),
  model: z.string().nullable(),
  startedAt: time,
  endedAt: time,
  endReason: z.string().nullable(),
  lastActiveAt: time,
  messageCount: z.number().describe('As its store counts them, which leaves out turns that were compacted in place.'),
  archived: z.boolean(),
});

const filters = {
  profile: profileName.optional().describe('Without it, every profile.'),
  source: z.array(z.string().max(100)).max(50).optional().describe('Such as "cli", "telegram" or "cron".'),
  after: moment.optional(),
  before: moment.optional(),
  subagents: z.boolean().optional().describe('Include the conversations of subagents and tools.'),
};

export const searchInput = z.object({
  q: query,
  ...filters,
  role: z.array(z.enum(SEARCH_ROLES)).optional(),
  startedAfter: moment.optional(),
  startedBefore: moment.optional(),
  exclude: z.array(sessionId).max(100).optional().describe('Sessions whose conversations are left out.'),
  sort: z.enum(['relevance', 'newest', 'oldest']).optional(),
  limit: z.number().int().min(1).max(1000).optional().describe('20 by default.'),
  hits: z.number().int().min(1).max(100).optional().describe('The most hits in each result: 3 by default.'),
  complete: z.boolean().optional().describe('Take the last word as a prefix if nothing holds it as it is.'),
  asTyped: z.boolean().optional().describe('Do not correct a word that no conversation has.'),
});

const hit = z.object({
  messageId: z.number(),
  sessionId: z.string(),
  role: z.enum([...SEARCH_ROLES, 'title']),
  at: time,
  snippet: z.string().describe('Plain text.'),
  marks: z.array(z.object({ start: z.number(), end: z.number() })).describe('What matched, in UTF-16 units.'),
});

export const searchResults = z.object({
  results: z.array(
    conversation.extend({
      score: z.number(),
      hitCount: z.number().describe('How many passages match, by the index.'),
      hits: z.array(hit),
    }),
  ),
  indexing: z.boolean().describe('True while results may be incomplete.'),
  hasMore: z.boolean(),
  query: z.string().describe('The query as it was run.'),
  corrections: z
    .array(z.object({ from: z.string(), to: z.string() }))
    .describe('Words that no conversation has, each with the guess that was searched for in its place.'),
  missingPhrases: z.array(z.string()).describe('Quoted phrases that no conversation has, and that were left out.'),
  problems,
});

export const listInput = z.object({
  ...filters,
  archived: z.boolean().optional().describe('Include archived conversations.'),
  sort: z.enum(['newest', 'oldest']).optional(),
  limit: z.number().int().min(1).max(1000).optional().describe('20 by default.'),
  offset: z.number().int().min(0).optional(),
});

export const sessionList = z.object({
  sessions: z.array(conversation.extend({ preview: z.string().describe('How the user began.') })),
  total: z.number(),
  sources: z.array(z.string()).describe('Every source in these profiles, whatever the filters.'),
  problems,
});

export const sessionInput = profileInput.extend({ id: sessionId });

export const transcriptInput = sessionInput.extend({
  q: query.optional().describe('A search, whose hits are listed.'),
  full: z.boolean().optional().describe('Do not clip long texts.'),
});

const toolCall = z.object({
  id: z.string().nullable(),
  name: z.string(),
  arguments: z.string(),
  resultId: z.number().optional(),
  memory: z
    .object({
      outcome: z.enum(MEMORY_OUTCOMES),
      target: z.string(),
      operations: z.array(
        z.object({ action: z.string(), content: z.string().optional(), oldText: z.string().optional() }),
      ),
      error: z.string().optional(),
      pendingId: z.string().optional(),
    })
    .optional(),
});

export const message = z.object({
  id: z.number(),
  sessionId: z.string(),
  role: z.string(),
  text: z.string(),
  context: z.object({ kind: z.enum(CONTEXT_KINDS), text: z.string() }).optional(),
  at: time,
  compacted: z.boolean(),
  images: z.number(),
  toolCalls: z.array(toolCall),
  toolCallId: z.string().optional(),
  toolName: z.string().optional(),
  copies: z.array(z.number()).optional(),
  clipped: z.boolean().optional(),
}) satisfies z.ZodType<Message>;

export const transcript = z.object({
  conversation,
  messages: z.array(message),
  hits: z.array(z.number()).describe('The messages that match `q`, in order.'),
});

export const messageInput = sessionInput.extend({ messageId: z.number().int() });

export const exportInput = sessionInput.extend({ format: z.enum(['markdown', 'jsonl']).default('markdown') });
export const sessionExport = z.object({ fileName: z.string(), content: z.string() });

const entries = z.array(z.object({ target, text: z.string() }));

export const openChatList = z.object({
  chats: z.array(
    conversation.extend({
      heldBy: z.enum(['gateway', 'process', 'agent']),
      guessed: z.boolean().describe('Hermes does not record that it is open, so this is only likely.'),
      name: z.string().optional(),
      totalMessages: z.number().describe('What the user and the assistant have said, compacted turns included.'),
      compactions: z.number(),
      promptTokens: z.number().optional(),
      promptKnown: z.boolean(),
      missing: entries.describe('Current entries that its prompt lacks, and that it did not write itself.'),
      outdated: entries.describe('Entries that it still has, though somebody else has deleted or changed them.'),
      adviseNew: z.boolean(),
    }),
  ),
  otherTerminals: z.number().describe('How many more chats are open at a terminal, with no session to be found.'),
  pruning: z.object({
    state: z.enum(['on', 'off', 'default']).describe('"default": not set, which newer releases take as on.'),
    retentionDays: z.number(),
    archive: z.boolean().describe('Whether the archive is on, and keeps what is pruned.'),
  }),
  problems,
});

export const indexInput = z.object({
  profile: filters.profile,
  rebuild: z.boolean().optional().describe('Throw the index away first.'),
  toolOutput: z.boolean().optional().describe('Whether to index tool output, in every profile. It is remembered.'),
});

export const indexStatus = z.object({
  indexing: z.boolean(),
  sessions: z.number(),
  indexed: z.number(),
  bytes: z.number(),
  toolOutput: z.boolean(),
  problems,
});

export type Conversation = z.infer<typeof conversation>;
export type ProfileProblem = z.infer<typeof problems>[number];
export type SearchInput = z.infer<typeof searchInput>;
export type SearchResults = z.infer<typeof searchResults>;
export type SearchResult = SearchResults['results'][number];
export type Hit = z.infer<typeof hit>;
export type ListInput = z.infer<typeof listInput>;
export type SessionList = z.infer<typeof sessionList>;
export type SessionInput = z.infer<typeof sessionInput>;
export type TranscriptInput = z.infer<typeof transcriptInput>;
export type Transcript = z.infer<typeof transcript>;
export type MessageInput = z.infer<typeof messageInput>;
export type ExportInput = z.infer<typeof exportInput>;
export type SessionExport = z.infer<typeof sessionExport>;
export type OpenChatList = z.infer<typeof openChatList>;
export type IndexInput = z.infer<typeof indexInput>;
export type IndexStatus = z.infer<typeof indexStatus>;
