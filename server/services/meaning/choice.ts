import path from 'node:path';
import { readChatModel } from '@/server/hermes/chat-model';
import { listProfiles } from '@/server/hermes/profiles';
import type { EndpointAddress } from '@/server/models/endpoint';
import { AppError } from '@/server/rules/errors';
import { MAX_CONFIG_BYTES } from '@/server/rules/limits';
import { parseJson } from '@/server/rules/text';
import { resolveUserPath } from '@/server/system/environment';
import { readBytes } from '@/server/system/read-file';
import { ensureDirectory, writeFileAtomic } from '@/server/system/write-file';
import type { Context } from '../context';
import { announceChange } from '../watcher';
import type { Choice } from './schemas';

export function choicePath(ctx: Context): string {
  return path.join(ctx.dataDirectory, 'judge.json');
}

/** Which judge the owner has turned on. A file that cannot be understood turns on nothing. */
export async function readChoice(ctx: Context): Promise<Choice> {
  const bytes = readBytes(choicePath(ctx), MAX_CONFIG_BYTES);
  const stored = bytes && (await import('./schemas')).choice.safeParse(parseJson(bytes.toString())).data;
  return stored ?? { judge: 'words' };
}

export async function changeChoice(ctx: Context, change: Partial<Choice>): Promise<void> {
  const choice = { ...(await readChoice(ctx)), ...change };
  ensureDirectory(ctx.dataDirectory);
  writeFileAtomic(choicePath(ctx), JSON.stringify(choice));
  announceChange(ctx, 'models');
}

export function modelsFolder(ctx: Context, { folder }: Pick<Choice, 'folder'>): string {
  return resolveUserPath(folder ?? (ctx.env.MEMDESK_MODELS?.trim() || path.join(ctx.dataDirectory, 'models')), ctx.env);
}

/** A key from Hermes is read when it is needed, and never copied. */
export function endpointAddress(ctx: Context, { endpoint }: Pick<Choice, 'endpoint'>): EndpointAddress {
  if (!endpoint) throw new AppError('endpoint_not_set', 'No endpoint is set. Give its address and its model.');
  const { keyFrom, keyFromId, ...address } = endpoint;
  const profiles = keyFrom === undefined ? [] : listProfiles(ctx.home);
  const profile = profiles.find(({ key }) => key === keyFromId) ?? profiles.find(({ name }) => name === keyFrom);
  const own = profile && readChatModel(profile, ctx.env);
  return { ...address, key: address.key || (own?.url === address.url ? own.key : undefined) };
}
