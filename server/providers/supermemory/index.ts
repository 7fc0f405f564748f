import { bearer, HttpClient } from '../http';
import { firstOf, jsonKey, jsonValue, numberIn, type Setting, type Site } from '../site';
import type { Provider } from '../types';
import { v4Adapter } from './v4';
import { v5Adapter } from './v5';

const CLOUD = 'https://api.supermemory.ai';
const DEFAULT_SCOPE = 'hermes';
const SEARCH_MODES = ['hybrid', 'memories', 'documents'];

/** Version 2 of Hermes's plugin moved to the v5 API, and the two keep their memories apart. */
export function openSupermemory(site: Site): Provider {
  const isV5 = parseInt(site.options.pluginVersion ?? '', 10) >= 2;
  const legacy = site.jsonFile(site.inProfile('supermemory.json'));
  const files = isV5 ? [site.jsonFile(site.inProfile('supermemory', 'config.json')), legacy] : [legacy];
  const inFiles = (name: string) => files.map((file) => jsonKey(file, name));
  const option = (name: string) => files.map((file) => jsonValue(file, name)).find((value) => value !== undefined);

  const key = firstOf([site.variable('SUPERMEMORY_API_KEY')]);
  const urlVariable = site.variable('SUPERMEMORY_BASE_URL');
  const endpoint = firstOf([...inFiles('base_url'), urlVariable], { fallback: CLOUD, preferred: urlVariable });
  const tagVariable = site.variable('SUPERMEMORY_CONTAINER_TAG');
  const [newVariable, newKeys] = isV5 ? [[site.variable('SUPERMEMORY_NAMESPACE')], inFiles('namespace')] : [[], []];
  const named = firstOf([...newVariable, tagVariable, ...newKeys, ...inFiles('container_tag')]);
  const isNewStyle = [...newVariable, ...newKeys].some((candidate) => candidate === named.from);
  const namespace = { ...named, value: scopeName(named, site.options.profile.name, isNewStyle) };

  const headers = { Authorization: bearer(key.value), 'x-sm-source': 'hermes' };
  const http = new HttpClient({ name: 'supermemory', site, endpoint: endpoint.value, key: key.value, headers });
  const scope = {
    name: namespace.value,
    searchMode: SEARCH_MODES.find((mode) => mode === option('search_mode')) ?? 'hybrid',
    recalled: Math.trunc(numberIn(option('max_recall_results'), 1, 20, 10)),
  };
  return {
    settings: { key, endpoint, api: { value: isV5 ? 'v5' : 'v4' }, namespace },
    missing: key.value ? [] : ['key'],
    notes: ['stores_later', 'rewrites', ...(isV5 ? [] : ['lists_documents' as const])],
    adapter: isV5 ? v5Adapter(http, scope) : v4Adapter(http, scope),
  };
}

function scopeName({ value = '' }: Setting, profile: string, isNewStyle: boolean): string {
  const name = value
    .replaceAll('{identity}', profile)
    .replace(isNewStyle ? /[^\w:-]/g : /\W/g, '_')
    .replace(/_+/g, '_')
    .replace(/^_|_$/g, '');
  return (isNewStyle ? name.slice(0, 100) : name) || DEFAULT_SCOPE;
}
