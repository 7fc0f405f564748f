import { z } from 'zod';
import { MAX_MESSAGES_PER_CALL } from '@/server/rules/sessions/agent-limits';
import { MESSAGE_ROLES } from '@/server/rules/sessions/incoming-message';
import { LINE_FAULTS, type LineFault } from '@/server/rules/sessions/session-export';
import { documentedOnly, profileInput, timestamp } from '../../schemas';

const label = (max: number) => z.string().trim().min(1).max(max);

export const sessionDetails = z.object({
  source: label(64).nullish().describe('Where the conversation takes place, such as "cli" or "slack".'),
  title: label(200).nullish(),
  model: label(200).nullish().describe("The model's name, which the doctor reports."),
});

export const startInput = profileInput.extend(sessionDetails.shape);
export const sessionInput = profileInput.extend({ id: z.string().min(1).max(200).describe("A session's id.") });
export const renewInput = sessionInput.extend(sessionDetails.shape);

export const sessionView = z
  .object({
    id: z.string(),
    snapshot: z.string().describe('The memory text for the system prompt, frozen when the session began.'),
    source: z.string(),
    title: z.string().optional(),
    agent: z.string().optional(),
    previousId: z.string().optional(),
    startedAt: timestamp.optional(),
    endedAt: timestamp.optional(),
    messageCount: z.number(),
  })
  .meta({ id: 'AgentSession' });

/** What a message looks like. `parseMessages` does the checking, and takes more than this. */
export const messageFields = z.object({
  role: z.enum(MESSAGE_ROLES),
  content: z.string(),
  tool_calls: z
    .array(z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) }))
    .optional(),
  tool_call_id: z.string().optional().describe("On a tool's result: the call that it answers."),
  timestamp: z.number().optional().describe('Unix seconds. Default: now.'),
});

export const appendInput = z.looseObject({
  ...sessionInput.shape,
  ...documentedOnly({
    messages: z.array(messageFields).max(MAX_MESSAGES_PER_CALL).describe("Or give one message's fields instead."),
    ...messageFields.shape,
  }),
});

export const appended = z.object({ id: z.string(), messageIds: z.array(z.number()), messageCount: z.number() });
export const deleted = z.object({ id: z.string(), messages: z.number() });

export const importInput = profileInput.extend({
  content: z
    .string()
    .describe("JSONL from Hermes's export or ours: one conversation on each line. Or one sessions/*.json file."),
});

export const importReport = z.object({
  added: z.number().describe('New conversations.'),
  extended: z.number().describe('Conversations from an earlier import that gained messages.'),
  unchanged: z.number().describe("Conversations that were here already, Hermes's own included."),
  inHermes: z.number().describe('Those of the unchanged that only state.db holds. They go when Hermes prunes them.'),
  messages: z.number().describe('Messages added.'),
  failed: z.number(),
  errors: z
    .array(
      z.object({
        line: z.number(),
        file: z.string().optional(),
        code: z.enum(Object.keys(LINE_FAULTS) as LineFault[]),
        message: z.string(),
      }),
    )
    .describe('The first 100 bad lines.'),
});

export type StartInput = z.infer<typeof startInput>;
export type SessionInput = z.infer<typeof sessionInput>;
export type RenewInput = z.infer<typeof renewInput>;
export type SessionView = z.infer<typeof sessionView>;
export type Appended = z.infer<typeof appended>;
export type ImportReport = z.infer<typeof importReport>;
