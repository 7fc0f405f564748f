import { z } from 'zod';
import { JUDGES } from '@/server/rules/meaning/judge';
import { problem, profileName } from '../schemas';

const judge = z.enum(JUDGES);

/** Every answer that rests on a judgement has these. */
export const judged = {
  judge: judge.describe('Who compared the texts.'),
  judgeProblem: problem.optional().describe('Why the judge that is turned on could not be used.'),
};

export const endpointUrl = z
  .url({ protocol: /^https?$/, error: 'must be an http or https address, such as http://localhost:11434/v1.' })
  .refine((url) => !/^[^/]*\/\/[^/]*@|[?#]/.test(url), 'must have no password and no query. Give the key apart.');

const endpoint = z.object({
  url: endpointUrl,
  model: z.string().trim().min(1).max(200),
  timeoutSeconds: z.number().int().min(1).max(600).default(60),
});

const endpointSetting = endpoint.extend({
  key: z
    .string()
    .trim()
    .regex(/^[!-~]*$/, 'has a character that a key cannot have.')
    .max(1000)
    .optional(),
  keyFrom: profileName.optional().describe("Use this profile's own key, if it chats with the same address."),
});

export const choice = z.object({
  judge: judge.default('words'),
  folder: z.string().optional(),
  /** `keyFromId` is that profile's identity, which survives a rename. */
  endpoint: endpointSetting.extend({ keyFromId: z.string().optional() }).optional(),
});

export const statusInput = z.object({ profile: profileName.optional() });

export const modelsStatus = z.object({
  judge: judge.describe('The judge that is turned on.'),
  problem: problem.optional().describe('Why it last failed, or why the last install did.'),
  folder: z.string(),
  installed: z.boolean(),
  bytes: z.number().describe('What the local models and their runtime take.'),
  installedBytes: z.number().optional().describe('Set while an install runs.'),
  endpoint: endpoint.extend({ hasKey: z.boolean() }).optional(),
  offer: z
    .object({ url: z.string(), model: z.string(), hasKey: z.boolean() })
    .optional()
    .describe("The profile's own chat model."),
});

export const installInput = z.object({
  folder: z
    .string()
    .trim()
    .min(1)
    .optional()
    .describe('Where the models are, or are to go. A full one needs no network.'),
});

export const chooseInput = z.object({ judge, endpoint: endpointSetting.optional() });

export type Choice = z.infer<typeof choice>;
export type ModelsStatus = z.infer<typeof modelsStatus>;
export type StatusInput = z.infer<typeof statusInput>;
export type InstallInput = z.infer<typeof installInput>;
export type ChooseInput = z.infer<typeof chooseInput>;
