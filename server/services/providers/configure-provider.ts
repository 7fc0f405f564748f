import path from 'node:path';
import { writeJsonValue } from '@/server/hermes/json-file';
import { writeEnvValue } from '@/server/hermes/write-env-file';
import { parseEndpoint } from '@/server/providers/endpoint';
import { resolveFactPath } from '@/server/providers/holographic';
import type { Place } from '@/server/providers/site';
import { AppError } from '@/server/rules/errors';
import { SETTING_NAMES, type SettingName } from '@/server/rules/providers/names';
import { withLock } from '@/server/system/lock';
import { ensureDirectory } from '@/server/system/write-file';
import type { Context } from '../context';
import { writeConfigValues } from '../settings/write-config';
import { announceChange } from '../watcher';
import { surveyProfile } from './active-provider';
import { assertInsideDemo } from './demo';
import { openProvider, type OpenedProvider } from './open-provider';
import { describeProvider, placeToBlank } from './provider-status';
import type { Configured, ConfigureInput } from './schemas';

/** Writes each setting where Hermes will find it first. The answer says that a key is set, never what it is. */
export async function configureProvider(ctx: Context, input: ConfigureInput): Promise<Configured> {
  const opened = openProvider(ctx, input);
  const { profile, usedByHermes, inUse } = opened.survey;
  // The key comes first, so that a failure half-way never leaves the old key pointing at a new address.
  const changes = SETTING_NAMES.flatMap((name) => {
    const value = input.values[name]?.trim();
    return value === undefined ? [] : { value: checked(name, value), place: placeOf(opened, name) };
  });
  if (input.removeKey && input.values.key !== undefined) {
    throw new AppError('invalid_input', 'Give a key or remove it, but not both.');
  }
  // Unlike a line that is deleted, a blank also hides a key in the environment.
  if (input.removeKey) changes.push({ value: '', place: removableKey(opened) });
  if (changes.length === 0) throw new AppError('invalid_input', 'Give at least one setting.');
  const { endpoint, key, file } = input.values;
  if (endpoint !== undefined && key === undefined) assertKeyStays(opened, endpoint.trim());
  if (file !== undefined) assertInsideDemo(ctx, resolveFactPath(opened.site, file.trim()));

  ensureDirectory(ctx.dataDirectory);
  await withLock(path.join(ctx.dataDirectory, 'provider-settings.lock'), async () => {
    for (const { place, value } of changes) {
      if (place.kind === 'env') writeEnvValue(place.file, place.name, value);
      else if (place.kind === 'json') writeJsonValue(place.file, place.keys, value);
      else await writeConfigValues(ctx, profile, { [place.name]: value });
    }
  });
  announceChange(ctx, 'providers');
  const status = describeProvider(ctx, surveyProfile(ctx, profile), opened.name);
  return { status, restartNeeded: usedByHermes && inUse === opened.name };
}

export function placeOf({ settings, title }: OpenedProvider, name: SettingName): Place {
  const place = settings[name]?.writeTo;
  if (place) return place;
  const settable = SETTING_NAMES.filter((other) => settings[other]?.writeTo);
  const message = `${title} has no '${name}' that can be set here. It has: ${settable.join(', ')}.`;
  throw new AppError('invalid_input', message);
}

function removableKey({ settings: { key }, title }: OpenedProvider): Place {
  const place = key && placeToBlank(key);
  if (place) return place;
  const message = key?.from
    ? `${title}'s key is in ${key.from.place.file}, which belongs to another program. Remove it there.`
    : `${title} has no key to remove.`;
  throw new AppError('invalid_input', message);
}

/** No message quotes the value, which may be a key. */
function checked(name: SettingName, value: string): string {
  const refuse = (fault: string, reason: string) =>
    new AppError('invalid_input', `The ${name} ${reason}.`, { setting: name, fault });
  if (value === '') throw refuse('empty', 'is empty');
  // Hermes would expand ${NAME}, which could put a secret where it is shown.
  if (/['"\p{Cc}\p{Surrogate}]|\$\{(?!HERMES_HOME\})/u.test(value))
    throw refuse('bad_characters', 'must hold no quote, line break or ${…}');
  if (name === 'key' && /[^!-~]|\\/.test(value))
    throw refuse('bad_key', 'must be plain ASCII with no spaces. Copy it again');
  if (name === 'endpoint' && !parseEndpoint(value))
    throw refuse('bad_address', 'must be an address that starts with http:// or https://');
  return value;
}

/** Pointing a stored key at another server would be a way to read it back. */
function assertKeyStays({ settings, title }: OpenedProvider, endpoint: string): void {
  if (!settings.key?.value || parseEndpoint(endpoint)?.origin === parseEndpoint(settings.endpoint?.value)?.origin)
    return;
  const message = `${title}'s stored key is not sent to a new address. Give the key again together with the endpoint (--with-key).`;
  throw new AppError('provider_key_needed', message, { provider: title });
}
