import path from 'node:path';
import { resolveProfile } from '@/server/hermes/profiles';
import type { Launch } from '@/server/rules/agents/client-setup';
import { packagePath } from '@/server/system/package-root';
import type { Context } from '../context';
import type { ProfileInput } from '../schemas';

export function describeLaunch(ctx: Context, input: ProfileInput): Launch {
  const { name } = resolveProfile(ctx.home, input.profile);
  // Opened with --home, the demo would no longer be sealed. Its data is in demo/data under MEMDESK_HOME.
  const isDemo = ctx.home.source === 'demo';
  const home = isDemo ? ['--demo'] : ['--home', ctx.home.root];
  return {
    command: process.execPath,
    args: [packagePath('dist', 'cli.cjs'), 'mcp', ...home, '--profile', name],
    env: { MEMDESK_HOME: isDemo ? path.resolve(ctx.dataDirectory, '../..') : ctx.dataDirectory },
  };
}
