import { asAgent, tokenAgent } from '../agents/identity';
import { callMemoryTool } from '../agents/memory-tool';
import { createToken } from '../agents/tokens';
import { verifyAgentToken } from '../agents/verify-token';
import type { Context } from '../context';
import { appendMessages, endSession, startSession } from '../sessions/recorded/live-session';
import { hoursAgo } from './seeding';

const PROFILE = 'work';
const REQUEST = 'Support was caught off guard again. From now on, send them the release notes a day ahead.';
const NOTE = 'Release notes go to the support team one day before a release.';

/** A second agent with a profile of its own: a token, a conversation, a note in history, and for a while the lease. */
export async function seedAgents(ctx: Context): Promise<void> {
  const token = await createToken(hoursAgo(ctx, 72), { profile: PROFILE, name: 'release-bot' });
  const agent = asAgent(hoursAgo(ctx, 1 / 60), tokenAgent(token));
  await verifyAgentToken(agent, token.token);
  const { id } = await startSession(agent, { profile: PROFILE, source: 'api', title: 'Who gets the release notes' });
  const payload = { target: 'memory', action: 'add', content: NOTE };
  const result = await callMemoryTool(agent, PROFILE, payload);
  const call = { id: 'call_1', function: { name: 'memory', arguments: JSON.stringify(payload) } };
  const messages = [
    { role: 'user', content: REQUEST },
    { role: 'assistant', content: '', tool_calls: [call] },
    { role: 'tool', tool_call_id: call.id, tool_name: 'memory', content: JSON.stringify(result) },
    { role: 'assistant', content: 'Saved: release notes go to the support team one day before a release.' },
  ];
  await appendMessages(agent, { profile: PROFILE, id, messages });
  await endSession(agent, { profile: PROFILE, id });
}
