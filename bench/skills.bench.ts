import { chromium, type Browser } from '@playwright/test';
import { findChromium } from '@/scripts/browser.mjs';
import { renderSkill } from '@/server/hermes/skills';
import { DEMO_NOTES } from '@/server/services/demo/sample-entries';
import { createSandbox, MEMORY, store, type Sandbox } from '@/test/support/sandbox';
import { ms, report, timeOnce, type Bench } from './harness';
import { reportIdle } from './idle';

const NOTES = Object.values<string>(DEMO_NOTES);

/** A server with the Overview open, first with no skills as the baseline. */
export const run: Bench = async () => {
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    for (const count of [0, 300]) {
      const sandbox = createSandbox({ [MEMORY]: store(...NOTES) });
      await measure(browser, sandbox, count).finally(() => sandbox.remove());
    }
  } finally {
    await browser.close();
  }
};

/** The skills are the agent's own, so that every one is followed. Each has three files of 8,000 characters. */
async function measure(browser: Browser, sandbox: Sandbox, count: number): Promise<void> {
  for (let index = 0; index < count; index++) {
    const name = `skill-${index}`;
    const folder = `skills/group-${index % 20}/${name}`;
    const body = `A step of ${name}: ${NOTES[index % NOTES.length]}\n`.repeat(400).slice(0, 8000);
    sandbox.write(`${folder}/SKILL.md`, renderSkill({ name, description: `Use for task ${index}.`, body }));
    for (const file of ['references/notes.md', 'scripts/run.sh']) sandbox.write(`${folder}/${file}`, file + body);
  }
  const [page, server] = [await browser.newPage({ locale: 'en-US' }), await sandbox.serve()];
  const show = () => page.goto(server.link).then(() => page.getByRole('figure').first().waitFor());
  const [first, again] = [await timeOnce(show), await timeOnce(show)];
  report({ name: `the first chart, with ${count} skills`, ours: ms(first), baseline: `a reload ${ms(again)}` });
  if (process.platform === 'linux') await reportIdle(server.pid, `with ${count} skills`);
  await page.close();
}
