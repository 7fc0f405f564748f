import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { modelFiles } from '@/server/models/catalog';
import { runCheckup } from '@/server/services/checkup/run-checkup';
import { installModels, removeModels } from '@/server/services/meaning/manage-models';
import { running } from '@/server/services/meaning/open-judge';
import { approveAll } from '@/server/services/pending/decide-many';
import { doctorHome, pendingFile } from '../doctor/support';
import { MEMORY, store, USER } from '../support/home';
import { modelsEnv } from '../support/models';
import { chat } from '../support/state-db';
import { loopback } from './support';

const profile = 'default';
const DOWNLOAD_TIMEOUT = 900_000;

test(
  'the published models judge by meaning, and words take over when a file is damaged',
  async () => {
    const allergy = 'User is allergic to peanuts and penicillin.';
    const replace = (old_text, content) => ({ action: 'replace', target: 'memory', old_text, content });
    const home = doctorHome(
      {
        [USER]: store(
          'User is vegetarian.',
          '用户住在北京。',
          "User's son plays the cello.",
          'User owns a bicycle.',
          'The user has a bike.',
        ),
        [MEMORY]: store('Host is elm. Backups run nightly.', allergy),
        ...pendingFile('0000000a', replace('elm', 'Host is oak. A backup is made every evening.')),
        ...pendingFile('0000000b', replace('peanuts', 'User is allergic to sesame.')),
      },
      [
        chat('a', "Remember that I don't eat meat.", 'Saved.'),
        chat('b', 'Remember that my ferry leaves at 07:10.', 'Saved.'),
      ],
    );
    expect((await home.cli(['models', 'install', '--json'], { env: modelsEnv() })).json()).toMatchObject({
      judge: 'local',
      installed: true,
    });

    // Hard links stand for a folder that was filled on another machine, and can be removed without harming the real one.
    const shared = modelsEnv().MEMDESK_MODELS;
    const folder = fs.mkdtempSync(`${shared} carried over `);
    onTestFinished(() => fs.rmSync(folder, { recursive: true }));
    for (const file of modelFiles(folder)) {
      fs.mkdirSync(path.dirname(file.path), { recursive: true });
      if (file.path.endsWith('.json')) fs.copyFileSync(file.path.replace(folder, shared), file.path);
      else fs.linkSync(file.path.replace(folder, shared), file.path);
    }
    fs.symlinkSync(path.join(shared, 'memdesk-runtime'), path.join(folder, 'memdesk-runtime'));
    const hub = await loopback((response) => response.writeHead(500).end());
    await installModels({ ...home.ctx, env: { ...home.env, HF_ENDPOINT: hub.url } }, { folder });
    expect(hub.requests).toEqual([]);

    const verdicts = {
      "I don't eat meat": 'saved',
      'I live in Beijing': 'saved',
      'I live in Shanghai': 'contradicted',
      'I play the cello': 'not_found',
    };
    for (const [fact, verdict] of Object.entries(verdicts))
      expect(await home.ask(fact)).toMatchObject({ fact, verdict, judge: 'local' });
    expect((await home.lost()).items.map(({ draft }) => draft)).toEqual(["The user's ferry leaves at 07:10."]);
    expect((await runCheckup(home.ctx, { profile })).findings.filter(({ kind }) => kind !== 'misfiled')).toMatchObject([
      { kind: 'duplicate' },
    ]);
    const { results } = await approveAll(home.ctx, { profile, subsystem: 'memory', force: false });
    expect(results.map(({ outcome }) => outcome)).toEqual(['approved', 'skipped']);

    home.ctx.use(running).models.stop();
    const damaged = path.join(folder, 'embedding/tokenizer.json');
    fs.writeFileSync(damaged, fs.readFileSync(damaged).fill(32, 5000, 5001));
    expect(await home.ask('I own a boat')).toMatchObject({
      judge: 'words',
      judgeProblem: { code: 'models_damaged', details: { path: damaged } },
    });

    fs.writeFileSync(path.join(folder, 'embedding/mine.txt'), 'Mine.');
    expect(await removeModels(home.ctx)).toMatchObject({ judge: 'words' });
    expect(fs.readdirSync(folder, { recursive: true }).sort()).toEqual([
      'embedding',
      path.join('embedding', 'mine.txt'),
    ]);
  },
  DOWNLOAD_TIMEOUT,
);

test.each([
  ['is refused', (response) => response.writeHead(404).end(), /HTTP status 404/],
  ['is another file', (response) => response.end('<html>Sign in</html>'), /not the one that was published/],
  [
    'breaks off',
    (response) => response.writeHead(200, { 'Content-Length': 999 }).write('half', () => response.destroy()),
    /could not be downloaded/,
  ],
])('a download that %s leaves words in charge, and says why', async (_what, respond, cause) => {
  const home = doctorHome({ [USER]: 'Drinks tea.' });
  const run = await home.cli(['models', 'install', '--json'], { env: { HF_ENDPOINT: (await loopback(respond)).url } });
  expect([run.code, run.json().error]).toMatchObject([
    1,
    { code: 'models_download_failed', message: expect.stringMatching(cause) },
  ]);
  expect(await home.ask('drinks tea')).toMatchObject({ verdict: 'saved', judge: 'words' });
});

test('over REST an install shows its progress, goes on where it broke off, and can be cancelled', async () => {
  const hub = await loopback((response) => response.writeHead(206).write('more'));
  const home = doctorHome({ '../.memdesk/models/entailment/model.safetensors.part': 'start' });
  const { api } = await home.serve([], { env: { HF_ENDPOINT: hub.url } });
  await api('POST', '/models/install', {});
  await expect.poll(async () => (await api('GET', '/models')).body.installedBytes).toBe(9);
  expect(hub.requests[0].headers.range).toBe('bytes=5-');
  expect((await api('POST', '/models/install', {})).body.error.code).toBe('models_install_running');
  const { body } = await api('POST', '/models/remove', {});
  expect([body.installedBytes, body.problem, fs.readdirSync(body.folder)]).toEqual([undefined, undefined, []]);
});
