import type { Environment } from '@/server/system/environment';
import { readConfig } from './config';
import { readEnvFile } from './env-file';
import type { Profile } from './profiles';

/** The model that a profile chats with, if its config gives an address. The key is a secret. */
export function readChatModel(
  profile: Profile,
  env: Environment,
): { url: string; model: string; key?: string } | undefined {
  const config = readConfig(profile, env);
  const [url, model, ownKey] = ['base_url', 'default', 'api_key'].map((name) => {
    const value = config.get(`model.${name}`);
    return typeof value === 'string' && value.trim() !== '' ? value.trim() : undefined;
  });
  if (!url || !model || !URL.canParse(url)) return undefined;
  // A vendor's variable is named for its domain, so a key never goes to another vendor.
  const variable = `${new URL(url).hostname.split('.').at(-2)?.toUpperCase()}_API_KEY`;
  return { url, model, key: ownKey ?? readEnvFile(profile)[variable] };
}
