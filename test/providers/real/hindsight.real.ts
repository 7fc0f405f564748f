import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { readProviderStatus } from '@/server/services/providers/provider-status';
import { installed } from '../../support/outside-tools';
import { hermesPrograms } from '../../support/real-hermes';
import { createSandbox, MEMORY } from '../../support/sandbox';
import { moveAll, MOVED, QUESTION, roundTrip, SAID } from '../hermes-plugin';
import { profile } from '../setups';
import { freePort, sealed, startServer } from './servers';
import { expectHealthyAndEmpty, expectSearchAndDelete, vendorHome } from './vendor-home';
import { startVendorModel } from './vendor-model';

const NOBODY = 65_534;
const sandbox = createSandbox();
let [model, url] = [];

/** Takes a text's first sentence for its one fact, and makes each fact an observation. */
function answer(prompt) {
  const what = /\nContent:\n([^.。]+.)/.exec(prompt)?.[1];
  const unknown = { when: 'N/A', where: 'N/A', who: 'N/A', why: 'N/A', fact_kind: 'conversation' };
  if (what) return JSON.stringify({ facts: [{ what, ...unknown, fact_type: 'world', entities: [] }] });
  const facts = Array.from(prompt.matchAll(/^\[(F\d+)\]\s*([^.。]+.)/gm), ([, fact_id, text]) => {
    return { fact_id, kind: 'lasting', adds: 'yes', new: [text] };
  });
  return JSON.stringify({ facts });
}

/** The PostgreSQL that Hindsight comes with. It will not run as root. */
async function startDatabase() {
  const [port, folder] = [await freePort(), sandbox.at('database')];
  const lib = installed('hindsight/lib');
  fs.cpSync(`${lib}/${fs.readdirSync(lib)[0]}/site-packages/pg0/bin`, folder, { recursive: true });
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) {
    fs.chmodSync(sandbox.root, 0o755);
    fs.chownSync(folder, NOBODY, NOBODY);
  }
  const options = { ...user, cwd: folder, env: { ...sandbox.env, ...sealed(model), HOME: folder } };
  execFileSync(`${folder}/pg0`, ['start', '--port', port], options);
  sandbox.onRemove(() => execFileSync(`${folder}/pg0`, ['stop'], options));
  return `postgresql://postgres:postgres@127.0.0.1:${port}/postgres`;
}

afterAll(() => sandbox.remove());
beforeAll(async () => {
  model = await startVendorModel(answer);
  sandbox.onRemove(model.close);
  const port = await freePort();
  url = `http://127.0.0.1:${port}`;
  const settings = {
    HOST: '127.0.0.1',
    PORT: port,
    DATABASE_URL: await startDatabase(),
    LLM_PROVIDER: 'openai',
    LLM_MODEL: 'scripted',
    LLM_API_KEY: 'none',
    LLM_BASE_URL: model.url,
    EMBEDDINGS_PROVIDER: 'openai',
    EMBEDDINGS_OPENAI_API_KEY: 'none',
    EMBEDDINGS_OPENAI_BASE_URL: inject('embedder'),
    RERANKER_PROVIDER: 'rrf',
  };
  const own = Object.entries(settings).map(([name, value]) => [`HINDSIGHT_API_${name}`, value]);
  const options = { cwd: sandbox.root, env: { ...sandbox.env, ...sealed(model), ...Object.fromEntries(own) } };
  sandbox.onRemove(await startServer(installed('hindsight/bin/hindsight-api'), [], options, `${url}/health`));
});

const open = (options) =>
  vendorHome('hindsight', model, { 'hindsight/config.json': { mode: 'local_external', api_url: url, ...options } });
const STRICT = { recall_tags: ['home'], recall_tags_match: 'all_strict' };

test('entries go both ways', async () => {
  const home = open({ bank_id_template: 'both-{profile}-{user}' });
  await expectHealthyAndEmpty(home);
  await roundTrip(home, home.plugin);
  await expect.poll(() => home.preview(SAID)).toContain(SAID);
  expect(await home.plugin.run(QUESTION)).toEqual([await home.preview()]);
  await expectSearchAndDelete(home);
});

test('an entry that the tags hide stays, and leaves once it is stored with the right ones', async () => {
  const home = open({ bank_id: 'tagged', ...STRICT });
  await expect(moveAll(home)).rejects.toMatchObject({ code: 'provider_not_recalled' });
  expect([await home.plugin.run(QUESTION), home.read(MEMORY)]).toEqual([[''], expect.stringContaining(MOVED[0])]);
  const tagging = open({ bank_id: 'tagged', ...STRICT, retain_tags: 'home,desk' });
  await roundTrip(tagging, tagging.plugin);
});

test('an entry stays when the model keeps only half of it', async () => {
  const home = open({ bank_id: 'half' });
  await expect(moveAll(home, [`${MOVED[0]} Their number is 555 0100.`])).rejects.toMatchObject({
    code: 'provider_not_recalled',
  });
  expect(await home.preview()).toContain(MOVED[0]);
});

test("an embedded server's port is the one that hindsight-embed gives it", async () => {
  const home = open({ mode: 'local_embedded' });
  const { python } = hermesPrograms(home, { interpreter: installed('hindsight/bin/python') });
  async function agreedPort() {
    const port = await python(`from hindsight_embed.profile_manager import ProfileManager
result = ProfileManager().resolve_profile_paths("hermes").port`);
    const { settings } = (await readProviderStatus(home.ctx, { profile })).providers.find(({ active }) => active);
    expect(settings.find(({ name }) => name === 'endpoint').value).toBe(`http://127.0.0.1:${port}`);
    return port;
  }
  const fromName = await agreedPort();
  home.write('../.hindsight/profiles/other.env', `HINDSIGHT_API_PORT=${fromName}\n`);
  expect(await agreedPort()).toBe(fromName + 1);
  home.write('../.hindsight/profiles/metadata.json', '{"profiles": {"hermes": {"port": 9001}}}');
  expect(await agreedPort()).toBe(9001);
  home.write('../.hindsight/profiles/hermes.env', 'HINDSIGHT_API_PORT=9002\n');
  expect(await agreedPort()).toBe(9002);
});
