import fs from 'node:fs';
import { expect, test } from 'vitest';
import { checkHealth } from '@/server/services/doctor/check-health';
import { createProfile } from '@/server/services/profiles/create-profile';
import { readSettings } from '@/server/services/settings/read-settings';
import { updateSettings } from '@/server/services/settings/update-settings';
import { doctorHome } from '../doctor/support';
import { MEMORY, testHome, USER } from '../support/home';
import { addHermes, calling, findRealInstall, hermesPrograms } from '../support/real-hermes';
import { TEA } from '../support/skills';

const profile = 'default';

test('the intervals decide whether Hermes starts a review, and the switch that it ignores is marked so', async () => {
  const home = testHome();
  const hermes = await addHermes(home);
  const reviewsAfter = async (values) => {
    await updateSettings(home.ctx, { profile, values });
    return hermes.python(
      `from run_agent import AIAgent
agent = AIAgent(model="scripted", provider="custom", base_url=given, api_key="none", quiet_mode=True)
result = []
agent._spawn_background_review = lambda **asked: result.append([asked["review_memory"], asked["review_skills"]])
agent.run_conversation("Hello")`,
      hermes.model.url,
    );
  };
  expect(await reviewsAfter({ reviewEnabled: false, reviewMemoryEvery: 1, reviewSkillsEvery: 0 })).toEqual([
    [true, false],
  ]);
  expect(await reviewsAfter({ reviewMemoryEvery: 0, reviewSkillsEvery: 1 })).toEqual([[false, true]]);
  const ctx = { ...home.ctx, env: { ...home.ctx.env, MEMDESK_INSTALL_DIR: findRealInstall() } };
  expect(readSettings(ctx, { profile }).settings.filter(({ ignored }) => ignored)).toMatchObject([
    { name: 'reviewEnabled', value: false },
  ]);
});

test('a scheduled run neither sees nor saves memory, and the doctor says so', async () => {
  const home = doctorHome({ [MEMORY]: 'The wiki listens on port 8090.' });
  const hermes = await addHermes(home);
  await hermes.python(
    `from cron.jobs import create_job
from cron.scheduler import run_job
run_job(create_job(prompt=given, schedule="every 1h"))`,
    `The ferry leaves from pier seven.\n${calling('memory', { action: 'add', target: 'memory', content: 'The ferry leaves from pier seven.' })}`,
  );
  expect(hermes.model.turns.at(-1).prompt).not.toContain('8090');
  expect(home.read(MEMORY)).not.toContain('ferry');

  const settingsCheck = async (fact) => (await home.ask(fact)).checks.find(({ id }) => id === 'settings');
  expect(await settingsCheck('wiki port 8090')).toMatchObject({ code: 'cron_jobs', values: { count: 1 } });
  expect(await settingsCheck('ferry pier seven')).toMatchObject({ code: 'cron_run', status: 'warning' });
  expect(await settingsCheck('likes oolong')).toMatchObject({ code: 'settings_on' });
  const { verdict, checks } = await checkHealth(home.ctx, { profile });
  expect([verdict, checks.some(({ code }) => code === 'cron_jobs')]).toEqual(['healthy', true]);
});

test("a clone holds the same files, modes and links as Hermes's own", async () => {
  const home = testHome({
    '.env': 'KEY=secret\n',
    '../soul.md': '你是一位茶师。',
    [MEMORY]: 'Tea.',
    [USER]: '用户住在上海。',
    'skills/.bundled_manifest': '',
    'skills/drinks/tea/SKILL.md': TEA,
    'skills/drinks/tea/scripts/brew.sh': 'true',
    'cron/jobs.json': '{"jobs": []}',
    'auth.json': '{}',
  });
  fs.symlinkSync(home.at('../soul.md'), home.at('SOUL.md'));
  fs.symlinkSync('drinks/tea', home.at('skills/cha'));
  fs.chmodSync(home.at('skills/drinks/tea/scripts/brew.sh'), 0o755);
  await hermesPrograms(home).python(
    `from hermes_cli.config import DEFAULT_CONFIG
from hermes_cli.profiles import create_profile
open(given, "w").write("# Mine\\n_config_version: %d\\n" % DEFAULT_CONFIG["_config_version"])
create_profile("theirs", clone_config=True, no_alias=True)`,
    home.at('config.yaml'),
  );
  const filesOf = (name) =>
    fs
      .readdirSync(home.at(`profiles/${name}`), { recursive: true, encoding: 'utf8' })
      .sort()
      .flatMap((file) => {
        const at = home.at(`profiles/${name}/${file}`);
        const stats = fs.lstatSync(at);
        return stats.isDirectory()
          ? []
          : [[file, stats.mode, stats.isFile() ? fs.readFileSync(at, 'utf8') : fs.readlinkSync(at)]];
      });
  await home.cli(['profile', 'create', '--clone', 'first']);
  await home.cli(['profile', 'create', 'second', '--clone', 'first']);
  expect(filesOf('theirs').length).toBeGreaterThanOrEqual(9);
  expect([filesOf('first'), filesOf('second')]).toEqual([filesOf('theirs'), filesOf('theirs')]);

  await expect(createProfile(home.ctx, { name: 'third', clone: 'none' })).rejects.toMatchObject({
    code: 'profile_not_found',
  });
  expect((await home.cli(['profile', 'create', '--clone'])).code).toBe(2);
  expect(fs.readdirSync(home.at('profiles')).sort()).toEqual(['first', 'second', 'theirs']);
});
