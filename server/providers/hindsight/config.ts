import type { JsonFile } from '@/server/hermes/json-file';
import { parseJson } from '@/server/rules/text';
import { firstOf, jsonKey, jsonValue, numberIn, readOnly, type Setting, type Site } from '../site';
import { TERMINAL_CHAT, type Chat } from '../types';
import { embeddedEndpoint } from './embedded';

export const CLOUD = 'https://api.hindsight.vectorize.io';
const LOCAL = 'http://localhost:8888';
const BUDGETS = ['low', 'mid', 'high'];
const SCOPE_KEYWORDS = ['per_tag', 'combined', 'all_combinations', 'shared'];
const PREAMBLE =
  '# Hindsight Memory (persistent cross-session context)\nUse this to answer questions about the user and prior ' +
  'sessions. Do not call tools to look up information that is already present here.';

/** Where Hermes's plugin connects, and what it adds to each store and each recall. */
export function readHindsightConfig(site: Site) {
  const file = site.jsonFile(site.inProfile('hindsight', 'config.json'), site.inUserHome('.hindsight', 'config.json'));
  // Hermes reads these variables only when there is no file, and making one would hide them.
  const unlessFile = (name: string) => (file.exists ? [] : [site.variable(name)]);
  const mode = readOnly(firstOf([jsonKey(file, 'mode'), ...unlessFile('HINDSIGHT_MODE')], { fallback: 'cloud' }));
  if (mode.value === 'local') mode.value = 'local_embedded';
  const named = firstOf(
    [...unlessFile('HINDSIGHT_BANK_ID'), jsonKey(file, 'bank_id'), jsonKey(file, 'banks', 'hermes', 'bankId')],
    { fallback: 'hermes' },
  );
  const template = jsonKey(file, 'bank_id_template');
  const bankIn = (chat: Chat, varying = '') => renderBank(template.value ?? '', site, chat, varying);
  const rendered = bankIn(TERMINAL_CHAT);
  const bank: Setting = rendered ? { value: rendered, from: template } : named;

  const budgets = [jsonKey(file, 'recall_budget'), jsonKey(file, 'budget'), jsonKey(file, 'banks', 'hermes', 'budget')];
  const budget = firstOf([...budgets, ...unlessFile('HINDSIGHT_BUDGET')]).value;
  const tags = listOf(jsonValue(file, 'recall_tags'));
  return {
    settings: { ...connection(site, file, mode.value), mode, bank },
    retain: {
      tags: listOf(jsonValue(file, 'retain_tags')) ?? listOf(site.variable('HINDSIGHT_RETAIN_TAGS').value),
      observation_scopes: scopesOf(
        jsonValue(file, 'observation_scopes') || site.variable('HINDSIGHT_RETAIN_OBSERVATION_SCOPES').value,
      ),
    },
    recall: {
      size: {
        budget: BUDGETS.find((known) => known === budget) ?? 'mid',
        max_tokens: Math.trunc(numberIn(jsonValue(file, 'recall_max_tokens'), 1, 1_000_000, 4096)),
      },
      filter: {
        types: listOf(jsonValue(file, 'recall_types')) ?? ['observation'],
        ...(tags && { tags, tags_match: jsonKey(file, 'recall_tags_match').value ?? 'any' }),
      },
      preamble: jsonKey(file, 'recall_prompt_preamble').value ?? PREAMBLE,
    },
    hiddenBy: (chat: Chat): string | undefined => {
      if (bankIn(chat, 'any') !== rendered) return 'bank_id_template';
      if (listOf(jsonValue(file, 'trusted_project_dirs'))) return 'trusted_project_dirs';
      const hasTools = jsonValue(file, 'memory_mode') !== 'context';
      return hasTools || (jsonValue(file, 'auto_recall') ?? true) ? undefined : 'auto_recall';
    },
  };
}

function connection(site: Site, file: JsonFile, mode = ''): Record<'key' | 'endpoint', Setting> {
  if (mode === 'local_embedded') {
    const value = embeddedEndpoint(site, jsonKey(file, 'profile').value ?? 'hermes');
    return { key: { value: undefined }, endpoint: { value } };
  }
  const [keyVariable, urlVariable] = [site.variable('HINDSIGHT_API_KEY'), site.variable('HINDSIGHT_API_URL')];
  const fallback = mode === 'local_external' ? LOCAL : CLOUD;
  return {
    key: firstOf([jsonKey(file, 'apiKey'), jsonKey(file, 'api_key'), keyVariable], { preferred: keyVariable }),
    endpoint: firstOf([jsonKey(file, 'api_url'), urlVariable], { fallback, preferred: urlVariable }),
  };
}

/**
 * `varying` stands for what changes from chat to chat: the session, and the repository that it was started in.
 * Empty when the template has a placeholder that the plugin does not know.
 */
function renderBank(template: string, { options }: Site, { platform, user = '' }: Chat, varying: string): string {
  const values: Record<string, string> = {
    profile: options.profile.name,
    workspace: 'hermes',
    platform,
    user,
    session: varying,
    ...(!options.earlyHermes && { project: varying, gitProject: varying }),
  };
  const filled = template.replace(/\{(\w+)(?:[!:][^{}]*)?\}/g, (whole, name: string) =>
    Object.hasOwn(values, name) ? trimMarks(`${values[name]}`.replace(/[^\p{L}\p{N}_-]+/gu, '-')) : whole,
  );
  return /[{}]/.test(filled) ? '' : trimMarks(filled.replace(/([-_])\1+/g, '$1'));
}

function trimMarks(name: string): string {
  return name.replace(/^[-_]+|[-_]+$/g, '');
}

/** A list, a list in JSON, or names between commas. Undefined when it is empty. */
function listOf(value: unknown): string[] | undefined {
  const parsed = typeof value === 'string' ? parseJson(value) : value;
  const items: unknown[] = Array.isArray(parsed) ? parsed : typeof value === 'string' ? value.split(',') : [];
  const names = [...new Set(items.map((item) => String(item).trim()).filter(Boolean))];
  return names.length > 0 ? names : undefined;
}

/** A keyword, or the tags of each scope. A flat list of tags is one scope. */
function scopesOf(value: unknown): string | string[][] | undefined {
  const keyword = SCOPE_KEYWORDS.find((known) => typeof value === 'string' && known === value.trim());
  const parsed = typeof value === 'string' ? parseJson(value) : value;
  if (keyword || !Array.isArray(parsed)) return keyword;
  const lists: unknown[] = parsed.some(Array.isArray) ? parsed : [parsed];
  const scopes = lists.map((scope) => listOf([scope].flat())).filter((scope) => scope !== undefined);
  return scopes.length > 0 ? scopes : undefined;
}
