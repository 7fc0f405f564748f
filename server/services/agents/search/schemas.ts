import { z } from 'zod';
import { documentedOnly, profileInput } from '../../schemas';

/** Hermes's parameters. Numbers out of range are clamped, as there. */
export const searchArguments = z.object({
  query: z.string().optional().describe('Words or a whole question.'),
  limit: z.number().optional().describe('Conversations to return, 1 to 10. Default 3.'),
  sort: z.enum(['newest', 'oldest']).optional().describe('Leave out to rank by relevance.'),
  detail: z.enum(['adaptive', 'full']).optional().describe('adaptive gives context for the best result only.'),
  role_filter: z.string().optional().describe('Roles to search, with commas. Default "user,assistant".'),
  after: z.string().optional().describe('Conversations begun at or after an ISO date (UTC), or 24h, 7d, 2w ago.'),
  before: z.string().optional().describe('Conversations begun before this, in the same form.'),
  exclude_session_ids: z.array(z.string()).max(20).optional(),
  session_id: z.string().optional().describe('The conversation to read or scroll, as "id" or "profile/id".'),
  around_message_id: z.number().optional().describe('With session_id: the message to centre on.'),
  window: z.number().optional().describe('Messages on each side of it, 1 to 20. Default 5.'),
  profile: z.string().optional().describe('Another profile, if the owner has granted it.'),
});

const { profile: otherProfile, ...bodyFields } = searchArguments.shape;

/** The path has taken the name `profile`. */
export const searchToolInput = z.looseObject({
  ...profileInput.shape,
  ...documentedOnly({ ...bodyFields, search_profile: otherProfile }),
});

const message = z
  .object({
    id: z.number(),
    role: z.string(),
    content: z.string(),
    timestamp: z.number().nullable().describe('Unix seconds.'),
    tool_name: z.string().optional(),
    tool_call_id: z.string().optional(),
    tool_calls: z
      .array(
        z.object({
          id: z.string().optional(),
          type: z.literal('function'),
          function: z.object({ name: z.string(), arguments: z.string() }),
        }),
      )
      .optional(),
    anchor: z.boolean().optional(),
    content_truncated: z.boolean().optional(),
    original_content_chars: z.number().optional(),
  })
  .meta({ id: 'SearchMessage' });

const sessionMeta = z.object({
  when: z.string(),
  source: z.string(),
  model: z.string().nullable(),
  title: z.string().nullable(),
});

const discovered = sessionMeta.extend({
  session_id: z.string(),
  parent_session_id: z.string().optional(),
  link: z.string(),
  matched_role: z.string().nullable(),
  match_message_id: z.number().nullable(),
  snippet: z.string().describe('Matches are marked >>> <<<.'),
  bookend_start: z.array(message),
  messages: z.array(message),
  bookend_end: z.array(message),
  messages_before: z.number(),
  messages_after: z.number(),
  detail: z.enum(['full', 'compact']),
});

const browsed = z.object({
  session_id: z.string(),
  link: z.string(),
  title: z.string().nullable(),
  source: z.string(),
  started_at: z.number().nullable(),
  last_active: z.number().nullable(),
  message_count: z.number(),
  preview: z.string(),
});

export const searchResult = z
  .object({
    success: z.boolean(),
    mode: z.enum(['discover', 'scroll', 'read', 'browse']),
    code: z.string(),
    error: z.string(),
    query: z.string(),
    detail: z.enum(['adaptive', 'full']),
    results: z.array(z.union([discovered, browsed])).describe('In discover and browse.'),
    count: z.number(),
    sessions_searched: z.number(),
    link_hint: z.string(),
    index_rebuild: z.object({ note: z.string() }).describe('Present while the results may be incomplete.'),
    session_id: z.string(),
    link: z.string(),
    session_meta: sessionMeta,
    around_message_id: z.number(),
    window: z.number(),
    messages: z.array(message).describe('In scroll and read.'),
    messages_before: z.number(),
    messages_after: z.number(),
    message_count: z.number(),
    truncated: z.boolean(),
    hint: z.string(),
    message: z.string(),
  })
  .partial()
  .extend({ success: z.boolean() })
  .meta({ id: 'SessionSearchResult' });

export type SearchArguments = z.infer<typeof searchArguments>;
export type SearchResult = z.infer<typeof searchResult>;
export type SearchMessage = z.infer<typeof message>;
export type Discovered = z.infer<typeof discovered>;
