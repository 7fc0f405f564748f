import type { agentsErrors as codes } from '@/server/rules/error-codes/agents';
import type { agents as english } from '../en/agents';

export const agents: typeof english = {};

export const agentsErrors: Record<keyof typeof codes, string> = {
  owner_only: '{message}',
  profile_not_granted: '{message}',
  token_exists: '{message}',
  token_not_found: '{message}',
};
