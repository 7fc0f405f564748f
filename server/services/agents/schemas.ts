import { z } from 'zod';
import { MAX_AGENT_NAME_CHARS } from '@/server/rules/sessions/agent-limits';
import { problem, profileInput, profileName, timestamp } from '../schemas';

export const agentName = z
  .string()
  .trim()
  .min(1, 'An agent needs a name')
  .max(MAX_AGENT_NAME_CHARS)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'A name is one line of text')
  .describe('Shown in history beside what the agent writes.');

export const tokenView = z
  .object({
    id: z.string(),
    name: z.string(),
    hint: z.string().describe("The token's last four characters."),
    createdAt: timestamp,
    lastUsedAt: timestamp.optional().describe('To the minute.'),
  })
  .meta({ id: 'AgentToken' });

export const tokenList = z.object({ tokens: z.array(tokenView) });
export const createTokenInput = profileInput.extend({ name: agentName });
export const createdToken = tokenView.extend({ token: z.string().describe('Shown only here. We keep its hash.') });
export const revokeTokenInput = profileInput.extend({ id: z.string().max(200).describe("A token's id or name.") });

export const leaseView = z
  .object({
    holders: z
      .array(z.object({ agent: z.string(), since: timestamp, lastWriteAt: timestamp, expiresAt: timestamp }))
      .describe('The agents that wrote in the last ten minutes. Unless memory is shared, only the first may write.'),
    shared: z.boolean(),
    gateway: z.object({ pid: z.number().optional() }).optional().describe('A live Hermes gateway uses this profile.'),
  })
  .meta({ id: 'Lease' });

export const policyView = z
  .object({
    shared: z.boolean().describe('Several agents may write, beside a Hermes gateway too.'),
    searchProfiles: z.array(profileName).max(1000).describe('Other profiles whose conversations its agents may read.'),
  })
  .meta({ id: 'AgentPolicy' });

export const policyInput = profileInput.extend(policyView.partial().shape);

export const launchView = z.object({
  command: z.string(),
  args: z.array(z.string()),
  env: z.record(z.string(), z.string()),
});

export const hermesConnection = z.object({
  path: z.string(),
  state: z.enum(['absent', 'connected', 'different']).describe('Of the entry mcp_servers.memdesk in config.yaml.'),
  text: z.string().describe('The snippet, for pasting by hand.'),
  paste: z
    .enum(['append', 'under', 'merge'])
    .describe('At the end of the file; under `line`; or merged by hand into a section that is written inline.'),
  line: z.number().optional().describe('Where config.yaml has mcp_servers.'),
  problem: problem.optional().describe('Set when the config cannot be read.'),
});

export const hermesConnected = hermesConnection.extend({
  backup: z.number().optional().describe('Restores the previous file. Absent when nothing had to change.'),
});

export const toolList = z.object({
  tools: z.array(
    z.object({
      name: z.string(),
      description: z.string(),
      inputSchema: z.looseObject({ type: z.literal('object') }).describe('JSON Schema.'),
    }),
  ),
});

export type HermesConnection = z.infer<typeof hermesConnection>;
export type TokenView = z.infer<typeof tokenView>;
export type CreateTokenInput = z.infer<typeof createTokenInput>;
export type CreatedToken = z.infer<typeof createdToken>;
export type RevokeTokenInput = z.infer<typeof revokeTokenInput>;
export type LeaseView = z.infer<typeof leaseView>;
export type PolicyView = z.infer<typeof policyView>;
export type PolicyInput = z.infer<typeof policyInput>;
export type ToolDefinition = z.infer<typeof toolList>['tools'][number];
