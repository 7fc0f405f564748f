import type { Context } from '../context';
import { asAgent, tokenAgent } from '../agents/identity';
import { callMemoryTool } from '../agents/memory-tool';
import { appendMessages, endSession, startSession } from '../sessions/recorded/live-session';
import { createToken } from '../agents/tokens';
import { verifyAgentToken } from '../agents/verify-token';

const MINUTE_MS = 60_000;
const PROFILE = 'work';
const NOTE = 'Release notes go to the support team one day before a release.';

/** A second agent with a profile of its own: a token, a conversation, a note in history, and for a while the lease. */
export async function seedAgents(ctx: Context): Promise<void> {
  const minutesAgo = (minutes: number): Context => ({
    ...ctx,
    now: () => new Date(ctx.now().getTime() - minutes * MINUTE_MS),
  });
  const token = await createToken(minutesAgo(3 * 24 * 60), { profile: PROFILE, name: 'release-bot' });
  const agent = asAgent(minutesAgo(1), tokenAgent(token));
  await verifyAgentToken(agent, token.token);
  const { id } = await startSession(agent, { profile: PROFILE, source: 'api', title: 'Who gets the release notes' });
  const payload = { target: 'memory', action: 'add', content: NOTE };
  const result = await callMemoryTool(agent, PROFILE, payload);
  const call = { id: 'call_1', function: { name: 'memory', arguments: JSON.stringify(payload) } };
  const messages = [
    {
      role: 'user',
      content: 'Support was caught off guard again. From now on, send them the release notes a day ahead.',
    },
    { role: 'assistant', content: '', tool_calls: [call] },
    { role: 'tool', tool_call_id: call.id, tool_name: 'memory', content: JSON.stringify(result) },
    { role: 'assistant', content: 'Saved: release notes go to the support team one day before a release.' },
  ];
  await appendMessages(agent, { profile: PROFILE, id, messages });
  await endSession(agent, { profile: PROFILE, id });
}
