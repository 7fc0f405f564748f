import { onTestFinished, vi } from 'vitest';
import { addMemory } from '@/server/services/providers/add-memory';
import { testHome } from '../support/home';
import { hindsightApi } from './stand-ins/hindsight';
import { honchoApi } from './stand-ins/honcho';
import { mem0PlatformApi, mem0ServerApi } from './stand-ins/mem0';
import { openVikingApi } from './stand-ins/openviking';
import { installBrv, pluginFiles } from './stand-ins/programs';
import { retainDbApi } from './stand-ins/retaindb';
import { KEY, startStandIn } from './stand-ins/server';
import { supermemoryApi } from './stand-ins/supermemory';

export const profile = 'default';

const retainDb = {
  provider: 'retaindb',
  scope: 'default/default',
  files: (url) => ({ '.env': `RETAINDB_API_KEY=${KEY}\nRETAINDB_BASE_URL=${url}\n` }),
};
const supermemory = (version) => ({
  provider: 'supermemory',
  api: supermemoryApi,
  scope: 'hermes',
  files: (url) => ({
    '.env': `SUPERMEMORY_API_KEY=${KEY}\nSUPERMEMORY_BASE_URL=${url}\n`,
    ...pluginFiles('supermemory', version),
  }),
});

/** Each API that an adapter speaks: its stand-in, the files that point Hermes at it, and the scope they give. */
export const SERVED = {
  honcho: {
    provider: 'honcho',
    api: honchoApi,
    scope: 'hermes/hermes/Ada-L',
    files: (url) => ({ 'honcho.json': JSON.stringify({ apiKey: KEY, baseUrl: url, peerName: 'Ada L' }) }),
  },
  hindsight: {
    provider: 'hindsight',
    api: hindsightApi,
    scope: 'hermes',
    files: (url) => ({ 'hindsight/config.json': JSON.stringify({ apiKey: KEY, api_url: url }) }),
  },
  'mem0 platform': { provider: 'mem0', api: mem0PlatformApi, scope: 'hermes-user', files: platformFiles },
  'mem0 self-hosted': {
    provider: 'mem0',
    api: mem0ServerApi,
    scope: 'hermes-user',
    files: (url) => ({ 'mem0.json': JSON.stringify({ api_key: KEY, host: url }) }),
  },
  'supermemory v4': supermemory('1.0.1'),
  'supermemory v5': supermemory('2.0.0'),
  openviking: {
    provider: 'openviking',
    api: openVikingApi,
    scope: 'viking://user/ada/memories',
    files: (url) => ({ '.env': `OPENVIKING_ENDPOINT=${url}\nOPENVIKING_API_KEY=${KEY}\n` }),
  },
  retaindb: { ...retainDb, api: retainDbApi },
  'retaindb, old paths': { ...retainDb, api: (shelf) => retainDbApi(shelf, { old: true }) },
};

export const EVERY_SETUP = ['holographic', 'byterover', ...Object.keys(SERVED)];

/** A Hermes home in which one provider is installed, active and pointed at its stand-in. */
export async function setUp(name, files = {}) {
  const served = SERVED[name];
  const provider = served?.provider ?? name;
  const server = served && (await startStandIn(served.api));
  if (server) onTestFinished(server.close);
  const home = testHome({
    'SOUL.md': '',
    'config.yaml': `memory:\n  provider: ${provider}\n`,
    ...pluginFiles(provider),
    ...served?.files(server.url),
    ...files,
  });
  if (name === 'byterover') installBrv(home);

  /** Puts texts into the provider, behind the adapter's back where that is possible. */
  async function seed(texts) {
    for (const [index, text] of texts.entries()) {
      if (server) server.shelf.add(served.scope, text);
      else if (name === 'byterover') home.write(`byterover/.brv/context-tree/notes/seed-${index}.md`, text);
      else await addMemory(home.ctx, { profile, text });
    }
  }
  return { ...home, provider, server, scope: served?.scope, seed };
}

/** No setting moves Mem0's platform, so its requests are turned to the stand-in before they leave this process. */
function platformFiles(url) {
  const realFetch = globalThis.fetch;
  vi.stubGlobal('fetch', (target, options) => {
    const { pathname, search } = new URL(target);
    return realFetch(url + pathname + search, options);
  });
  onTestFinished(() => void vi.unstubAllGlobals());
  return { '.env': `MEM0_API_KEY=${KEY}\n` };
}
