import type { Context } from '../context';

/** `id` tells agents apart for the lease, and `name` is what history shows. */
export interface Agent {
  id: string;
  name: string;
}

export interface AgentContext extends Context {
  agent: Agent;
}

/** Whoever sends the owner's token to an agent route. */
export const OWNER_AS_AGENT: Agent = { id: 'owner', name: 'owner token' };

export function tokenAgent(token: { id: string; name: string }): Agent {
  return { id: `token:${token.id}`, name: token.name };
}

export function stdioAgent(name: string): Agent {
  return { id: `stdio:${name}`, name };
}

export function asAgent(ctx: Context, agent: Agent): AgentContext {
  return { ...ctx, agent, actor: { kind: 'agent', name: agent.name } };
}
