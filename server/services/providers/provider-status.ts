import { displayEndpoint } from '@/server/providers/endpoint';
import { hideKeys } from '@/server/providers/memories';
import type { Place, Setting } from '@/server/providers/site';
import type { Provider } from '@/server/providers/types';
import { toProblem, type Problem } from '@/server/rules/errors';
import {
  isTestedLive,
  PROVIDER_NAMES,
  PROVIDER_OPERATIONS,
  PROVIDER_TITLES,
  SETTING_NAMES,
  type ProviderName,
} from '@/server/rules/providers/names';
import type { Context } from '../context';
import { describePlugin, surveyProfile, type Survey } from './active-provider';
import { choosesUser, openNamed, openProvider, operationOf } from './open-provider';
import type { HealthView, ProviderStatus, ScopeInput, StatusView } from './schemas';

type Described = Provider & Pick<ProviderStatus, 'leavesMachine'>;

const UNREADABLE: Described = { settings: {}, missing: [], leavesMachine: 'depends', notes: [], adapter: {} };

/** All eight, from files alone unless `check` is set. */
export async function readProviderStatus(
  ctx: Context,
  input: { profile: string; check?: boolean; only?: string },
): Promise<StatusView> {
  const survey = surveyProfile(ctx, input.profile);
  const names = PROVIDER_NAMES.filter((name) => name === (input.only ?? name));
  const providers = names.map(async (name) => {
    const status = describeProvider(ctx, survey, name);
    if (!input.check || survey.config.problem || !status.configured || !status.capabilities.health) return status;
    const { reachable, problem } = await checkProvider(ctx, { profile: input.profile, provider: name });
    return { ...status, reachable, problem };
  });
  return {
    profile: survey.profile.name,
    active: survey.active ?? null,
    inUse: survey.inUse ?? null,
    usedByHermes: survey.usedByHermes,
    providers: await Promise.all(providers),
    problem: survey.config.problem,
  };
}

/** A provider that fails is an answer here, not an error. */
export async function checkProvider(ctx: Context, input: ScopeInput): Promise<HealthView> {
  const opened = openProvider(ctx, input);
  const health = operationOf(opened, 'health');
  const started = performance.now();
  const outcome = await health().then(
    (details) => ({ reachable: true, ...details }),
    (error: unknown) => ({ reachable: false, problem: toProblem(error) }),
  );
  return { provider: opened.name, milliseconds: Math.round(performance.now() - started), ...outcome };
}

export function describeProvider(ctx: Context, survey: Survey, name: ProviderName): ProviderStatus {
  let provider = UNREADABLE;
  let problem: Problem | undefined;
  try {
    provider = openNamed(ctx, survey, name);
  } catch (error) {
    // One provider's broken file must not hide the other seven.
    problem = toProblem(error);
  }
  const capabilities = PROVIDER_OPERATIONS.map((operation) => [operation, operation in provider.adapter]);
  return {
    name,
    title: PROVIDER_TITLES[name],
    ...describePlugin(survey, name),
    configured: !problem && provider.missing.length === 0,
    missing: provider.missing,
    active: survey.active !== undefined && survey.inUse === name,
    reachable: null,
    leavesMachine: provider.leavesMachine,
    testedLive: isTestedLive(name),
    capabilities: Object.fromEntries(capabilities) as ProviderStatus['capabilities'],
    choosesUser: choosesUser(name),
    listsUsers: 'users' in provider.adapter,
    settings: describeSettings(provider),
    notes: provider.notes,
    problem,
  };
}

function describeSettings({ settings }: Provider): ProviderStatus['settings'] {
  const keys = settings.key?.value ? [settings.key.value] : [];
  return SETTING_NAMES.flatMap((name) => {
    if (!settings[name]) return [];
    const { value, from, writeTo } = settings[name];
    const shown = value !== undefined && name === 'endpoint' ? displayEndpoint(value) : value;
    const inherited = from?.inherited ?? false;
    const blankable = name === 'key' ? placeToBlank(settings[name]) : undefined;
    return {
      name,
      value: name === 'key' || shown === undefined ? undefined : hideKeys(shown, keys),
      isSet: from !== undefined,
      source: from && (inherited ? `$${nameIn(from.place)}` : describePlace(from.place)),
      inherited,
      savesTo: writeTo && describePlace(writeTo),
      removesFrom: blankable && describePlace(blankable),
    };
  });
}

/** Where the value is, unless that is a file which we never write. */
export function placeToBlank({ from, writeTo }: Setting): Place | undefined {
  return from && (from.place.kind === 'env' || from.place.file === writeTo?.file) ? from.place : undefined;
}

function describePlace(place: Place): string {
  return `${place.file} (${nameIn(place)})`;
}

function nameIn(place: Place): string {
  return place.kind === 'json' ? place.keys.join('.') : place.name;
}
