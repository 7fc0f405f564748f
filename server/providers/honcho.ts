import path from 'node:path';
import { z } from 'zod';
import { DEFAULT_PROFILE } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import { asRecord, isRecord, truncate } from '@/server/rules/text';
import { isLoopback } from './endpoint';
import { bearer, HttpClient, maybe, maybeNumber, maybeText, unlessNotFound } from './http';
import { findVerbatim, section } from './memories';
import { firstOf, jsonKey, jsonValue, numberIn, type Candidate, type Setting, type Site } from './site';
import { PAGE_SIZE, type Adapter, type Chat, type Memory, type Provider } from './types';

const CLOUD = 'https://api.honcho.dev';
const MAX_PEER_PAGES = 20;
const CHARS_PER_TOKEN = 4;

const conclusion = z
  .object({ id: z.string(), content: z.string(), level: maybeText, created_at: maybeText })
  .transform(({ id, content, level, created_at }): Memory => {
    return { id, text: content, kind: level, createdAt: created_at, deletable: true };
  });
const paged = <Item extends z.ZodType>(item: Item) =>
  z.object({ items: z.array(item), total: maybeNumber, pages: z.number() });
const peers = paged(z.object({ id: z.string() }));
const peerContext = z.object({ representation: maybeText, peer_card: maybe(z.array(z.string())) });

export function openHoncho(site: Site): Provider {
  const { settings, key, aiObserves, maxRecallChars, hiddenBy } = readSettings(site);
  const endpoint = settings.endpoint.value?.replace(/\/v\d+\/*$/, '');
  const http = new HttpClient({ name: 'honcho', site, endpoint, key, headers: { Authorization: bearer(key) } });
  const workspace = () => `/v3/workspaces/${http.scope('workspace', settings.workspace.value)}`;

  const listPeers = (query: Record<string, number>) =>
    http.call('POST', `${workspace()}/peers/list`, peers, { query, body: {} });

  function pair() {
    const user = site.options.user ?? settings.user.value;
    if (user === undefined) {
      const message =
        'Honcho has no peerName in this profile, so it is not known whose memories to use. Choose a user.';
      throw new AppError('provider_needs_user', message, { provider: 'Honcho' });
    }
    return { observer_id: peerId(aiObserves ? (settings.agent.value ?? '') : user), observed_id: peerId(user) };
  }

  const adapter: Adapter = {
    // Creating a workspace or peer would be the usual first call, but looking must create nothing.
    health: async () => listPeers({ size: 1 }).then(() => ({})),
    async users() {
      const ids: string[] = [];
      for (let page = 1, last = 1; page <= Math.min(last, MAX_PEER_PAGES); page++) {
        const reply = await listPeers({ page, size: PAGE_SIZE });
        ids.push(...reply.items.map(({ id }) => id));
        last = reply.pages;
      }
      return ids.filter((id) => id !== peerId(settings.agent.value ?? ''));
    },
    async list(page) {
      const call = { query: { page, size: PAGE_SIZE }, body: { filters: pair() } };
      const reply = await http.call('POST', `${workspace()}/conclusions/list`, paged(conclusion), call);
      return { items: reply.items, total: reply.total, hasMore: page < reply.pages };
    },
    async search(query, limit) {
      const body = { query, top_k: limit, filters: pair() };
      return http.call('POST', `${workspace()}/conclusions/query`, z.array(conclusion), { body });
    },
    async store(content) {
      const body = { conclusions: [{ content, ...pair() }] };
      const conclude = () =>
        http.call('POST', `${workspace()}/conclusions`, z.array(conclusion), { body, seconds: 30 });
      if (await unlessNotFound(conclude())) return;
      // Hermes makes the peers in its first chat, and there has been none.
      for (const id of Object.values(pair()))
        await http.call('POST', `${workspace()}/peers`, z.unknown(), { body: { id } });
      await conclude();
    },
    find: (text) => findVerbatim(adapter, text),
    delete: async (id) => http.remove(id, 'DELETE', `${workspace()}/conclusions/${http.segment(id)}`),
    async recall(search_query) {
      const { observer_id, observed_id } = pair();
      const route = `${workspace()}/peers/${http.scope('peer', observer_id)}/context`;
      const call = { query: { target: observed_id, search_query }, seconds: 30 };
      const context = await unlessNotFound(http.call('GET', route, peerContext, call));
      const sections = [
        section('## User Representation', context?.representation ?? ''),
        section('## User Peer Card', context?.peer_card?.join('\n') ?? ''),
      ];
      return truncate(sections.filter(Boolean).join('\n\n'), maxRecallChars);
    },
  };
  return {
    settings,
    missing: key || settings.endpoint.value !== CLOUD ? [] : ['key'],
    notes: ['gateway_users'],
    maxTextChars: 65_535,
    hiddenBy,
    adapter,
  };
}

function readSettings(site: Site) {
  const { profile, home } = site.options;
  const file = site.jsonFile(
    site.inProfile('honcho.json'),
    path.join(home.root, 'honcho.json'),
    site.inUserHome('.hermes', 'honcho.json'),
    site.inUserHome('.honcho', 'config.json'),
  );
  const ownHost = profile.name === DEFAULT_PROFILE ? jsonKey(file, 'defaultHost').value : `hermes_${profile.name}`;
  const host = site.variable('HERMES_HONCHO_HOST').value ?? ownHost ?? 'hermes';
  const block = [host, host.replace(/^hermes_/, 'hermes.')].find((name) => isRecord(jsonValue(file, 'hosts', name)));
  const own = (name: string) => jsonKey(file, 'hosts', block ?? host, name);
  // Other profiles and programs share the file's top level, so a new value goes into this host's block.
  const setting = (name: string, others: Candidate[], fallback?: string): Setting => ({
    ...firstOf([own(name), ...others], { fallback }),
    writeTo: own(name).place,
  });

  const urls = [jsonKey(file, 'endpoint', 'baseUrl'), jsonKey(file, 'baseUrl')];
  const variables = [site.variable('HONCHO_BASE_URL'), site.variable('HONCHO_URL')];
  const endpoint = setting('baseUrl', [...urls, ...variables, site.configKey('honcho.base_url')], CLOUD);
  const key = setting('apiKey', [jsonKey(file, 'apiKey'), site.variable('HONCHO_API_KEY')]);
  const user = setting('peerName', [jsonKey(file, 'peerName')]);
  const option = (...names: string[]) =>
    [['hosts', block ?? host], []]
      .flatMap((level) => names.map((name) => jsonValue(file, ...level, name)))
      .find((value) => value !== undefined && value !== null);
  const workspace = setting('workspace', [jsonKey(file, 'workspace')], host);
  const agent = setting('aiPeer', [jsonKey(file, 'aiPeer')], host);
  return {
    settings: { key, endpoint, workspace, user, agent },
    // A key in the environment is taken to be the cloud's, and is kept from a local server.
    key: isLoopback(endpoint.value) && key.from?.place.kind === 'env' ? undefined : key.value,
    aiObserves: asRecord(asRecord(option('observation')).ai).observeOthers !== false,
    maxRecallChars: numberIn(option('contextTokens'), 0, Infinity, 0) * CHARS_PER_TOKEN || Infinity,
    hiddenBy: (chat: Chat): string | undefined => {
      if (option('enabled') === false) return 'enabled';
      if (chat.user === undefined || option('pinUserPeer', 'pinPeerName')) return undefined;
      const alias = asRecord(option('userPeerAliases'))[chat.user];
      const prefix = option('runtimePeerPrefix');
      const peer = typeof alias === 'string' ? alias : (typeof prefix === 'string' ? prefix : '') + chat.user;
      return peerId(peer) === peerId(user.value ?? '') ? undefined : 'pinUserPeer';
    },
  };
}

function peerId(name: string): string {
  return name.replace(/[^a-zA-Z0-9_-]/gu, '-');
}
