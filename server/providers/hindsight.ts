import { z } from 'zod';
import type { JsonFile } from '@/server/hermes/json-file';
import { asNameList } from '@/server/hermes/memory-settings';
import { truncate } from '@/server/rules/text';
import { leavesFor } from './endpoint';
import { bearer, HttpClient, maybe, unlessNotFound } from './http';
import { bullets, nameFor, sameText, section } from './memories';
import { firstOf, jsonKey, jsonValue, numberIn, readOnly, type Setting, type Site } from './site';
import { PAGE_SIZE, type Adapter, type Memory, type Provider } from './types';

const CLOUD = 'https://api.hindsight.vectorize.io';
const LOCAL = 'http://localhost:8888';
const SLOW_SECONDS = 120;
/** The server refuses a query of more than 500 tokens, and a Chinese character can be more than one. */
const MAX_QUERY_CHARS = { latin: 800, other: 250 };
const HEADING = '# Hindsight Memory';

const text = maybe(z.string());
const unit = z.object({
  id: z.string(),
  text: z.string(),
  type: text,
  fact_type: text,
  state: text,
  date: text,
  mentioned_at: text,
  scores: maybe(z.object({ final: maybe(z.number()) })),
});
const unitPage = z.object({ items: z.array(unit), total: z.number() });
const document = z.object({ original_text: text });
const retained = z.object({ success: z.boolean() });

export function openHindsight(site: Site): Provider {
  const file = site.jsonFile(site.inProfile('hindsight', 'config.json'), site.inUserHome('.hindsight', 'config.json'));
  const settings = readSettings(site, file);
  const { key, endpoint, mode } = settings;
  const headers = { Authorization: bearer(key.value) };
  const http = new HttpClient({ name: 'hindsight', site, endpoint: endpoint.value, key: key.value, headers });
  const bank = () => `/v1/default/banks/${http.scope('bank', settings.bank.value)}`;
  const units = (query: Record<string, string | number>) =>
    unlessNotFound(http.call('GET', `${bank()}/memories/list`, unitPage, { query }));

  async function recall(query: string, types?: string[]): Promise<Memory[]> {
    const body = {
      query: truncate(query, /^[\0-\x7f]*$/.test(query) ? MAX_QUERY_CHARS.latin : MAX_QUERY_CHARS.other, ''),
      budget: jsonKey(file, 'recall_budget').value ?? 'mid',
      max_tokens: Math.trunc(numberIn(jsonValue(file, 'recall_max_tokens'), 1, 1_000_000, 4096)),
      types,
    };
    const schema = z.object({ results: z.array(unit) });
    const request = http.call('POST', `${bank()}/memories/recall`, schema, { body, seconds: SLOW_SECONDS });
    return toMemories((await unlessNotFound(request))?.results);
  }

  const adapter: Adapter = {
    async health() {
      await http.call('GET', '/v1/default/banks', z.object({ banks: z.array(z.unknown()) }));
      const about = await unlessNotFound(http.call('GET', '/version', z.object({ api_version: text })));
      return { version: about?.api_version };
    },
    async list(page) {
      const reply = await units({ limit: PAGE_SIZE, offset: (page - 1) * PAGE_SIZE });
      const total = reply?.total ?? 0;
      return { items: toMemories(reply?.items), total, hasMore: page * PAGE_SIZE < total };
    },
    search: async (query, limit) => (await recall(query)).slice(0, limit),
    async store(content) {
      const body = { items: [{ content, document_id: documentId(content) }], async: false };
      await http.call('POST', `${bank()}/memories`, retained, { body, seconds: SLOW_SECONDS });
    },
    // The document proves the wording, and a fact drawn from it proves that recall can reach it.
    async find(content) {
      const id = documentId(content);
      const stored = await unlessNotFound(http.call('GET', `${bank()}/documents/${id}`, document));
      if (!sameText(stored?.original_text ?? '', content)) return undefined;
      return toMemories((await units({ document_id: id, limit: PAGE_SIZE }))?.items)[0]?.id;
    },
    // DELETE on this collection clears the whole bank, so this adapter never sends that method.
    async delete(id) {
      const body = { state: 'invalidated', reason: 'Deleted in memdesk' };
      await http.remove(id, 'PATCH', `${bank()}/memories/${http.segment(id)}`, { body });
    },
    async recall(query) {
      const chosen = asNameList(jsonValue(file, 'recall_types')).flatMap((types) => types.split(/\s*,\s*/));
      const found = await recall(query, chosen.length > 0 ? chosen : ['observation']);
      const preamble = jsonKey(file, 'recall_prompt_preamble').value ?? HEADING;
      return section(`${preamble}\n`, bullets(found.map((memory) => memory.text)));
    },
  };
  return {
    settings,
    missing: key.value || endpoint.value !== CLOUD ? [] : ['key'],
    leavesMachine: leavesFor(endpoint.value),
    notes: ['rewrites', 'delete_invalidates', ...(mode.value === 'local_embedded' ? ['embedded_port' as const] : [])],
    adapter,
  };
}

function readSettings(site: Site, file: JsonFile) {
  // Hermes reads these variables only when there is no file, and making one would hide them.
  const unlessFile = (name: string) => (file.exists ? [] : [site.variable(name)]);
  const mode = readOnly(firstOf([jsonKey(file, 'mode'), ...unlessFile('HINDSIGHT_MODE')], { fallback: 'cloud' }));
  const [keyVariable, urlVariable] = [site.variable('HINDSIGHT_API_KEY'), site.variable('HINDSIGHT_API_URL')];
  const fallback = mode.value?.startsWith('local') ? LOCAL : CLOUD;
  const named = firstOf(
    [...unlessFile('HINDSIGHT_BANK_ID'), jsonKey(file, 'bank_id'), jsonKey(file, 'banks', 'hermes', 'bankId')],
    { fallback: 'hermes' },
  );
  const template = jsonKey(file, 'bank_id_template');
  const rendered = template.value && renderBank(template.value, site);
  return {
    key: firstOf([jsonKey(file, 'apiKey'), jsonKey(file, 'api_key'), keyVariable], { preferred: keyVariable }),
    endpoint: firstOf([jsonKey(file, 'api_url'), urlVariable], { fallback, preferred: urlVariable }),
    mode,
    bank: (rendered ? { value: rendered, from: template } : named) satisfies Setting,
  };
}

/** Fills in a template as for a chat in the terminal. Empty when it has a placeholder that Hermes does not know. */
function renderBank(template: string, { options }: Site): string {
  const values = { profile: options.profile.name, workspace: 'hermes', platform: 'cli', user: '', session: '' };
  const filled = Object.entries(values).reduce((rest, [name, value]) => rest.replaceAll(`{${name}}`, value), template);
  return /[{}]/.test(filled) ? '' : filled.replace(/([-_])\1+/g, '$1').replace(/^[-_]+|[-_]+$/g, '');
}

function documentId(content: string): string {
  return `memdesk-${nameFor(content)}`;
}

function toMemories(units: z.output<typeof unit>[] = []): Memory[] {
  return units
    .filter(({ state }) => state !== 'invalidated')
    .map(({ id, text, type, fact_type, date, mentioned_at, scores }) => {
      const kind = type ?? fact_type;
      return {
        id,
        text,
        kind,
        score: scores?.final,
        createdAt: mentioned_at ?? date,
        deletable: kind !== 'observation',
      };
    });
}
