import { chromium, type Browser } from '@playwright/test';
import { findChromium } from '@/scripts/browser.mjs';
import { renderSkill } from '@/server/hermes/skills';
import { DEMO_NOTES } from '@/server/services/demo/sample-entries';
import { createSandbox, MEMORY, store, type Sandbox } from '@/test/support/sandbox';
import { ms, report, timeOnce, type Bench } from './harness';
import { reportIdle } from './idle';

const NOTES = Object.values<string>(DEMO_NOTES);
const LONG_LOOK_MS = 80_000;

/** Two servers with the Overview open, one with no skills as the baseline. They start in turn and idle together. */
export const run: Bench = async () => {
  const browser = await chromium.launch({ executablePath: findChromium() });
  const homes = [0, 300].map((count) => ({ count, sandbox: createSandbox({ [MEMORY]: store(...NOTES) }) }));
  try {
    const idling = [];
    for (const { count, sandbox } of homes) idling.push(idle(await open(browser, sandbox, count), count));
    await Promise.all(idling);
  } finally {
    await browser.close();
    for (const { sandbox } of homes) await sandbox.remove();
  }
};

/** V8 collects at times of its own choosing, which one short look can hit or miss. So a long one follows. */
async function idle(pid: number | undefined, count: number): Promise<void> {
  if (process.platform !== 'linux') return;
  await reportIdle(pid, `with ${count} skills`);
  await reportIdle(pid, `until 2 minutes, with ${count} skills`, { waitMs: 0, lookMs: LONG_LOOK_MS });
}

/** The skills are the agent's own, so that every one is followed. Each has three files of 8,000 characters. */
async function open(browser: Browser, sandbox: Sandbox, count: number): Promise<number | undefined> {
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
  return server.pid;
}
