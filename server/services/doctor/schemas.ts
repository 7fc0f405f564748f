import { z } from 'zod';
import { CHECK_STATUSES, FACT_CHECKS, HEALTH_CHECKS, VERDICTS } from '@/server/rules/doctor/verdicts';
import { FINDINGS, type FindingCode } from '@/server/rules/doctor/wording';
import { hasMeaning, MAX_FACT_CHARS, parse } from '@/server/rules/meaning/fact';
import { countChars } from '@/server/rules/text';
import { judged } from '../meaning/schemas';
import { problem, profileInput, target, timestamp } from '../schemas';

const fact = z
  .string()
  .trim()
  .refine((text) => text !== '', { error: 'is empty. Type what the agent should know.', abort: true })
  .refine((text) => countChars(text) <= MAX_FACT_CHARS, {
    error: `is longer than ${MAX_FACT_CHARS} characters. Ask about one fact at a time.`,
    abort: true,
  })
  .refine((text) => hasMeaning(parse(text)), 'has no word to look for. Name its subject, such as "backup folder".')
  .describe('A fact in your own words, in English or Chinese.');

const verdict = z.enum(VERDICTS);

const messageLink = z
  .object({
    sessionId: z.string(),
    messageId: z.number().optional(),
    title: z.string().optional(),
    source: z.string().optional(),
    model: z.string().optional(),
  })
  .meta({ id: 'MessageLink' });

export const evidence = z
  .object({
    kind: z.enum([
      'entry',
      'chat',
      'likely_chat',
      'pending',
      'skill',
      'provider',
      'decision',
      'revision',
      'call',
      'user',
      'assistant',
      'env',
    ]),
    profile: z.string(),
    text: z.string(),
    label: z.string().optional().describe('The name of the skill, the provider or the chat.'),
    target: target.optional(),
    at: timestamp.optional(),
    id: z.string().optional().describe('Of the pending write, the decision or the revision.'),
    path: z.string().optional(),
    message: messageLink.optional(),
    clause: z.string().optional().describe('For an entry, the part that the judge went by.'),
    missing: z.array(z.string()).optional().describe('For an entry, the words of the fact that it lacks.'),
  })
  .meta({ id: 'Evidence' });

const settingsToEnable = z.object({
  memoryEnabled: z.boolean().optional(),
  userEnabled: z.boolean().optional(),
  toolsetDisabled: z.boolean().optional(),
  toolsetOnFor: z.array(z.string()).optional(),
});

export const fix = z
  .discriminatedUnion('action', [
    z.object({ action: z.literal('enable'), values: settingsToEnable }),
    z.object({ action: z.literal('reword'), target, text: z.string() }),
    z.object({
      action: z.literal('new_chat'),
      agentSession: z
        .string()
        .optional()
        .describe('Set when the chat is one that an agent keeps through memdesk, where /new means nothing.'),
    }),
    z.object({ action: z.literal('review'), id: z.string().optional() }),
    z.object({ action: z.literal('open_skill'), name: z.string(), path: z.string(), content: z.string() }),
    z.object({ action: z.literal('open_provider') }),
    z.object({ action: z.literal('put_back'), decision: z.number() }),
    z.object({ action: z.enum(['add', 'copy', 'restore']), target, text: z.string() }),
    z.object({ action: z.literal('make_room'), target }),
    z.object({ action: z.literal('repair'), target }),
    z.object({ action: z.literal('edit_config'), path: z.string() }),
    z.object({ action: z.literal('repair_config'), key: z.string() }),
    z.object({ action: z.literal('separate') }),
  ])
  .meta({ id: 'Fix' });

export const check = z
  .object({
    id: z.enum([...new Set([...FACT_CHECKS, ...HEALTH_CHECKS])]),
    status: z.enum(CHECK_STATUSES),
    message: z.string(),
    code: z.enum(Object.keys(FINDINGS) as FindingCode[]),
    values: z.record(z.string(), z.union([z.string(), z.number()])),
    problem: problem.optional().describe('Why the check could not run.'),
    evidence: z.array(evidence),
    fix: fix.optional(),
  })
  .meta({ id: 'Check' });

export const diagnoseInput = profileInput.extend({
  fact,
  askProvider: z.boolean().default(false).describe('Also send the fact to the active memory provider.'),
});

export const diagnosis = z.object({
  verdict,
  message: z.string(),
  fact: z.string(),
  profile: z.string(),
  checks: z.array(check),
  evidence: z.array(evidence),
  nearMisses: z.array(evidence).describe('The entries that say otherwise.'),
  closest: z.array(evidence).describe('When no entry holds it, the others that come closest.'),
  fix: fix.optional(),
  model: z
    .object({ name: z.string(), emptyClaims: z.number(), recurs: z.boolean() })
    .optional()
    .describe('With claimed_not_saved: the model that said so, and how often it has lately.'),
  indexing: z.boolean(),
  ...judged,
});

export const fixInput = diagnoseInput.extend({
  verdict: verdict.optional().describe('The verdict that was shown. If it is another by now, nothing is done.'),
  content: z.string().optional().describe('The entry to save, in place of the draft.'),
  target: target.optional(),
  replaces: z
    .string()
    .optional()
    .describe('The whole text of an entry, such as a near miss, that the new one replaces.'),
});

export const fixResult = z.object({
  action: z.string(),
  revision: z.number().optional(),
  diagnosis: diagnosis.describe('The same question, asked again after the fix.'),
});

export const health = z.object({
  verdict: z.enum(['healthy', 'needs_attention']),
  profile: z.string(),
  checks: z.array(check),
});

export const lostInput = profileInput.extend({
  dismissed: z.boolean().default(false).describe('List the dismissed ones instead.'),
});

export const lostList = z.object({
  items: z.array(
    z.object({
      id: z.string(),
      kind: z.enum(['claimed_not_saved', 'refused', 'declined', 'no_result']),
      draft: z.string(),
      target,
      at: timestamp.optional(),
      times: z.number().describe('How many turns lost this same fact.'),
      error: z.string().optional(),
      excerpt: z.array(evidence),
      nearMisses: z.array(evidence),
    }),
  ),
  dismissed: z.number(),
  indexing: z.boolean(),
  truncated: z.boolean().describe('Only the newest candidates were read.'),
  problems: z.array(problem),
  ...judged,
});

export const lostItemInput = profileInput.extend({ id: z.string().min(1).max(64) });
export const dismissInput = lostItemInput.extend({
  saved: z.boolean().default(false).describe('It was saved in other words, so it is not listed as dismissed.'),
});
export const saveLostInput = lostItemInput.extend({ content: z.string().optional(), target: target.optional() });
export const lostChange = z.object({ id: z.string(), revision: z.number().optional() });

export const origins = z.object({
  origins: z.array(
    z.object({
      text: z.string(),
      author: z.enum(['hermes', 'owner', 'agent', 'outside', 'unknown']),
      name: z.string().optional().describe('The agent, or the model.'),
      at: timestamp.optional(),
      isUpperBound: z.boolean().describe('The entry was already there when memdesk first looked, at that time.'),
      cause: z.string().optional(),
      revision: z.number().optional(),
      message: messageLink.optional(),
    }),
  ),
});

export type Evidence = z.infer<typeof evidence>;
export type Fix = z.infer<typeof fix>;
export type Check = z.infer<typeof check>;
export type DiagnoseInput = z.infer<typeof diagnoseInput>;
export type Diagnosis = z.infer<typeof diagnosis>;
export type FixInput = z.infer<typeof fixInput>;
export type FixResult = z.infer<typeof fixResult>;
export type Health = z.infer<typeof health>;
export type LostInput = z.infer<typeof lostInput>;
export type LostList = z.infer<typeof lostList>;
export type LostItemInput = z.infer<typeof lostItemInput>;
export type DismissInput = z.infer<typeof dismissInput>;
export type SaveLostInput = z.infer<typeof saveLostInput>;
export type LostChange = z.infer<typeof lostChange>;
export type Origins = z.infer<typeof origins>;
