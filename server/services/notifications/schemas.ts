import { z } from 'zod';
import { CHANNEL_KINDS, EVENT_KINDS, LANGUAGES } from '@/server/rules/notifications/events';
import { TARGETS } from '@/server/rules/targets';
import { problem, timestamp } from '../schemas';

const kinds = z.array(z.enum(EVENT_KINDS)).max(20);
const withText = z.boolean().describe('Quote the start of the entry or the write.');
const language = z.enum(LANGUAGES);

export const eventsInput = z.object({ withText: withText.default(false) });
export const eventList = z.object({
  events: z.array(
    z.object({
      id: z.string().describe('The same for as long as it holds.'),
      kind: z.enum(EVENT_KINDS),
      profile: z.string().optional(),
      subject: z.enum([...TARGETS, 'skills']).optional(),
      at: timestamp,
      path: z.string().describe('The page that deals with it.'),
      percent: z.number().optional(),
      text: z.string().optional(),
    }),
  ),
});

export const channelView = z
  .object({
    id: z.number(),
    kind: z.enum(CHANNEL_KINDS),
    address: z.string().describe('With most of its path hidden, since that is often the secret.'),
    events: kinds,
    withText,
    language,
    lastSentAt: timestamp.optional(),
    problem: problem.optional().describe('Why the last try failed.'),
    retryAt: timestamp.optional().describe('Absent once the message that failed is given up on.'),
  })
  .meta({ id: 'NotificationChannel' });
export const channelList = z.object({ channels: z.array(channelView) });

export const channelInput = z.object({
  id: z
    .number()
    .int()
    .min(1)
    .max(2 ** 31),
});

export const newChannel = z.object({
  kind: z.enum(CHANNEL_KINDS),
  url: z.string().trim().min(1).max(2000).describe("For ntfy, the topic's address. It may hold a user and password."),
  token: z
    .string()
    .trim()
    .max(2000)
    .regex(/^[!-~]*$/, 'must be ASCII, with no spaces')
    .optional()
    .describe('Sent as a bearer token.'),
  events: kinds.default([...EVENT_KINDS]),
  withText: withText.default(false),
  language: language.default('en'),
});

export const channelChange = channelInput.extend({
  events: kinds.optional(),
  withText: withText.optional(),
  language: language.optional(),
});

export type ChannelView = z.infer<typeof channelView>;
export type ChannelInput = z.infer<typeof channelInput>;
export type NewChannel = z.infer<typeof newChannel>;
export type ChannelChange = z.infer<typeof channelChange>;
