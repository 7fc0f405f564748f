import { isDeepStrictEqual } from 'node:util';
import { configPath, readConfig, readConfigText } from '@/server/hermes/config';
import { resolveProfile } from '@/server/hermes/profiles';
import { findSection } from '@/server/hermes/yaml';
import { hermesLaunch, hermesSetup } from '@/server/rules/agents/client-setup';
import type { Context } from '../context';
import type { ProfileInput } from '../schemas';
import { writeConfigValues } from '../settings/write-config';
import { describeLaunch } from './describe-launch';
import type { HermesConnection } from './schemas';

const SECTION = 'mcp_servers';
const ENTRY = `${SECTION}.memdesk`;

/** Whether the profile's Hermes starts our MCP server, and a snippet that fits its config as it is now. */
export function readHermesConnection(ctx: Context, input: ProfileInput): HermesConnection {
  const profile = resolveProfile(ctx.home, input.profile);
  const config = readConfig(profile, ctx.env);
  const path = configPath(profile);
  const section = config.problem ? undefined : findSection(readConfigText(path), SECTION);
  const isCurrent = Object.entries(entryValues(ctx, input)).every(([key, value]) =>
    isDeepStrictEqual(config.get(key), value),
  );
  return {
    path,
    state: config.get(ENTRY) === undefined ? 'absent' : isCurrent ? 'connected' : 'different',
    text: hermesSetup(describeLaunch(ctx, input), section?.indent),
    paste: !section ? 'append' : section.indent === undefined ? 'merge' : 'under',
    line: section?.line,
    problem: config.problem,
  };
}

/** Sets the entry value by value, so that other servers stay, and so does whatever the owner has added to this one. */
export async function connectHermes(ctx: Context, input: ProfileInput) {
  const { backup } = await writeConfigValues(ctx, resolveProfile(ctx.home, input.profile), entryValues(ctx, input));
  return { ...readHermesConnection(ctx, input), backup };
}

function entryValues(ctx: Context, input: ProfileInput) {
  const { command, args, env } = hermesLaunch(describeLaunch(ctx, input));
  const variables = Object.entries(env).map(([name, value]) => [`${ENTRY}.env.${name}`, value] as const);
  return { [`${ENTRY}.command`]: command, [`${ENTRY}.args`]: args, ...Object.fromEntries(variables) };
}
