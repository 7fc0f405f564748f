import { resolveProfile } from '@/server/hermes/profiles';
import type { Launch } from '@/server/rules/client-setup';
import { packagePath } from '@/server/system/package-root';
import type { Context } from '../context';
import type { ProfileInput } from '../schemas';

export function describeLaunch(ctx: Context, input: ProfileInput): Launch {
  const { name } = resolveProfile(ctx.home, input.profile);
  return {
    command: process.execPath,
    args: [packagePath('dist', 'cli.js'), 'mcp', '--home', ctx.home.root, '--profile', name],
    env: { MEMDESK_HOME: ctx.dataDirectory },
  };
}
