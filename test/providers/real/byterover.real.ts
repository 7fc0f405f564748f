import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { addMemory } from '@/server/services/providers/add-memory';
import { checkProvider } from '@/server/services/providers/provider-status';
import { searchProvider } from '@/server/services/providers/memories';
import { installed } from '../../support/outside-tools';
import { MOVED, roundTrip } from '../hermes-plugin';
import { profile } from '../setups';
import { freePort } from './servers';
import { vendorHome } from './vendor-home';
import { startVendorModel } from './vendor-model';

const SERVICES = ['IAM_BASE', 'COGIT_BASE', 'GIT_REMOTE_BASE', 'LLM_BASE', 'BILLING_BASE', 'WEB_APP'];

/** Files each text as a note of its own, and answers a question with the notes that brv found for it. */
function answer(prompt, role) {
  const text = /Context variable: (\w+)/.exec(prompt)?.[1];
  if (role === 'tool' || !text) return /Pre-fetched[^]*/i.exec(prompt)?.[0] ?? 'Done.';
  const note = `{ type: 'UPSERT', path: 'home/notes', title: 'Note ${text.slice(-6)}', reason: 'Asked to',
    summary: 'A note', content: { narrative: { highlights: ${text} } } }`;
  return ['code_exec', { code: `(async () => console.log(JSON.stringify(await tools.curate([${note}]))))()` }];
}

test('an error with exit code 0 is an error, and once a model is connected entries go both ways', async () => {
  const model = await startVendorModel(answer);
  const home = vendorHome('byterover', model, { 'byterover/.keep': '' });
  Object.assign(home.env, Object.fromEntries(SERVICES.map((name) => [`BRV_${name}_URL`, model.origin])), {
    PATH: [installed('byterover/node_modules/.bin'), home.env.PATH].join(path.delimiter),
    NODE_OPTIONS: `--require ${path.join(import.meta.dirname, 'loopback-only.cjs')}`,
    BRV_WEBUI_PORT: await freePort(),
    BRV_DISABLE_AUTOUPDATE: '1',
    NO_UPDATE_NOTIFIER: '1',
    MEMDESK_PROVIDER_TIMEOUT: '180',
  });
  const run = (program, ...args) => promisify(execFile)(program, args, { cwd: home.at('byterover'), env: home.env });
  home.onRemove(model.close);
  home.onRemove(() => run(process.execPath, installed('byterover/node_modules/byterover-cli/bin/kill-daemon.js')));

  expect(await checkProvider(home.ctx, { profile })).toMatchObject({ reachable: true, version: '3.14.0' });
  await expect(addMemory(home.ctx, { profile, text: MOVED[0] })).rejects.toThrow('No provider connected');
  await expect(home.preview()).rejects.toThrow('No provider connected');

  await run('brv', 'providers', 'connect', 'openai-compatible', '--base-url', model.url, '--model', 'scripted');
  await roundTrip(home, home.plugin);
  expect((await searchProvider(home.ctx, { profile, query: 'boiler' })).items[0].text).toContain('boiler');
});
