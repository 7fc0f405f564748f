import type { JsonFile } from '@/server/hermes/json-file';
import { asFlag } from '@/server/hermes/memory-settings';
import { resolveInProfile } from '@/server/hermes/spill-files';
import { firstOf, jsonKey, readOnly, type Setting, type Site } from '../site';

const LOCAL = 'http://127.0.0.1:1933';
const SECTION = 'memory.openviking';

export function readOpenVikingSettings(site: Site) {
  // Quick Local is a server that the plugin runs for this profile. Only the file that it wrote counts.
  const isQuickLocal = site.configKey(`${SECTION}.deployment`).value === 'quick_local';
  const cli = isQuickLocal ? site.jsonFile(site.inProfile('openviking', 'ovcli.conf')) : linkedFile(site);
  const setting = (name: string, cliNames: string[], fallback?: string): Setting => {
    const fromCli = cli ? cliNames.map((cliName) => jsonKey(cli, cliName)) : [];
    if (isQuickLocal) return readOnly(firstOf(fromCli, { fallback }));
    const variable = site.variable(`OPENVIKING_${name.toUpperCase()}`);
    const fromConfig = name === 'api_key' ? [] : [site.configKey(`${SECTION}.${name}`)];
    // The variable outranks the rest, and ovcli.conf belongs to another program.
    return { ...firstOf([variable, ...fromCli, ...fromConfig], { fallback }), writeTo: variable.place };
  };
  const endpoint = setting('endpoint', ['url'], LOCAL);
  return {
    key: setting('api_key', ['api_key', 'root_api_key']),
    endpoint: { ...endpoint, value: withScheme(endpoint.value) },
    account: setting('account', ['account', 'account_id'], 'default'),
    user: setting('user', ['user', 'user_id'], 'default'),
    agent: setting('agent', ['actor_peer_id', 'agent_id'], site.options.earlyHermes ? 'hermes' : undefined),
  };
}

function linkedFile(site: Site): JsonFile | undefined {
  if (!asFlag(site.config.get(`${SECTION}.use_ovcli_config`), false)) return undefined;
  const { profile, env, home } = site.options;
  const named = firstOf([site.variable('OPENVIKING_CLI_CONFIG_FILE'), site.configKey(`${SECTION}.ovcli_config_path`)]);
  // The demo reads no file from outside itself.
  const chosen = home.source === 'demo' ? undefined : named.value;
  return site.jsonFile(resolveInProfile(profile, chosen ?? '~/.openviking/ovcli.conf', env));
}

/** The plugin takes "localhost" by itself for an address. */
function withScheme(endpoint = ''): string {
  const [, host, port = '1933'] = /^(localhost|127\.0\.0\.1|\[::1\])(?::(\d+))?\/*$/i.exec(endpoint) ?? [];
  return host ? `http://${host}:${port}` : endpoint;
}
