import { setTimeout as sleep } from 'node:timers/promises';
import { findPlugin } from '@/server/hermes/plugins';
import { isLoopback } from '@/server/providers/endpoint';
import { PROVIDERS } from '@/server/providers/registry';
import { Site } from '@/server/providers/site';
import type { Adapter } from '@/server/providers/types';
import { AppError, fromProblem } from '@/server/rules/errors';
import { isProviderName, PROVIDER_NAMES, PROVIDER_TITLES, type ProviderName } from '@/server/rules/providers/names';
import { truncate } from '@/server/rules/text';
import type { Context } from '../context';
import { surveyProfile, type Survey } from './active-provider';
import type { ScopeInput } from './schemas';

export type OpenedProvider = ReturnType<typeof openNamed>;

const PAUSE_MS = { first: 250, longest: 4000 };

/** The named provider, or the active one, as this profile sets it up. Nothing is contacted yet. */
export function openProvider(ctx: Context, input: ScopeInput): OpenedProvider {
  const survey = surveyProfile(ctx, input.profile);
  // With a config that cannot be read, a default could stand in for the wrong store.
  if (survey.config.problem) throw fromProblem(survey.config.problem);
  const opened = openNamed(ctx, survey, chooseProvider(survey, input.provider), input.user);
  if (input.user !== undefined && !choosesUser(opened.name)) throw unsupported(opened, 'users');
  return opened;
}

export function openNamed(ctx: Context, survey: Survey, name: ProviderName, user?: string) {
  const { profile, earlyHermes, usedByHermes, plugins } = survey;
  const pluginVersion = findPlugin(plugins, name)?.version;
  const site = new Site({ home: ctx.home, env: ctx.env, profile, earlyHermes, usedByHermes, pluginVersion, user });
  const provider = PROVIDERS[name](site);
  // A server on this machine still sends text to whichever language model it was given.
  const leavesMachine = provider.leavesMachine ?? (isLoopback(provider.settings.endpoint?.value) ? 'depends' : 'yes');
  return { ...provider, leavesMachine, name, title: PROVIDER_TITLES[name], survey, site };
}

export function choosesUser(name: ProviderName): boolean {
  return ['honcho', 'mem0', 'retaindb'].includes(name);
}

/** One of the adapter's operations, or the reason why it cannot be used. */
export function operationOf<Name extends keyof Adapter>(opened: OpenedProvider, name: Name) {
  const operation = opened.adapter[name];
  if (!operation) throw unsupported(opened, name);
  const [missing] = opened.missing;
  if (missing === undefined) return operation;
  const advice =
    missing === 'program'
      ? 'Its brv command was not found. Install it with "npm install -g byterover-cli".'
      : `Set its ${missing} on the Providers page, or with "memdesk providers set ${opened.name} ${missing}".`;
  const message = `${opened.title} is not set up in profile '${opened.survey.profile.name}'. ${advice}`;
  throw new AppError('provider_not_configured', message, { provider: opened.title, missing });
}

/** Asks again until there is an answer, or gives undefined once the time is up. */
export async function waitFor<Answer>({ site }: OpenedProvider, seconds: number, ask: () => Promise<Answer>) {
  const deadline = performance.now() + Math.min(seconds * 1000, site.timeoutMs(seconds));
  for (let pause = PAUSE_MS.first; ; pause = Math.min(pause * 2, PAUSE_MS.longest)) {
    const answer = await ask();
    if (answer !== undefined || performance.now() + pause > deadline) return answer;
    await sleep(pause);
  }
}

export function unknownProvider(given: string): AppError {
  const provider = truncate(given, 80);
  const message = `memdesk has no adapter for a provider named '${provider}'. It has: ${PROVIDER_NAMES.join(', ')}.`;
  return new AppError('unknown_provider', message, { provider, known: [...PROVIDER_NAMES] });
}

function chooseProvider({ profile, active, inUse }: Survey, given = 'active'): ProviderName {
  const name = given.trim().toLowerCase();
  if (isProviderName(name)) return name;
  if (name !== 'active') throw unknownProvider(given);
  if (inUse) return inUse;
  if (active) throw unknownProvider(active);
  const message = `No provider is active in profile '${profile.name}'. Activate one on the Providers page, or with "memdesk providers activate NAME".`;
  throw new AppError('no_provider', message, { profile: profile.name });
}

function unsupported({ title }: OpenedProvider, operation: keyof Adapter): AppError {
  const phrases: Partial<Record<keyof Adapter, string>> = { health: 'check its health', users: 'choose a user' };
  const message = `${title} offers no way to ${phrases[operation] ?? operation} from outside Hermes.`;
  return new AppError('provider_unsupported', message, { provider: title, operation });
}
