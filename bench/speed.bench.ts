import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { findChromium } from '@/scripts/browser.mjs';
import { openContext } from '@/server/services/context';
import { DEMO_NOTES } from '@/server/services/demo/sample-entries';
import { applyToolPayload } from '@/server/services/memory/apply-operations';
import { CLI, createSandbox, MEMORY, store, type Sandbox } from '@/test/support/sandbox';
import { median, ms, report, timeOnce, timePair, type Bench } from './harness';
import { reportIdle } from './idle';

const PROFILES = 50;
const REVISIONS = 10_000;
const NOTES = Object.values<string>(DEMO_NOTES);
const HOME_FILES = {
  [MEMORY]: store(...NOTES),
  'config.yaml': 'model:\n  default: local/demo\nmemory:\n  write_approval: on\n',
};

export const run: Bench = async () => {
  for (const measure of [commandStart, restRead, pageStart]) {
    const sandbox = createSandbox(HOME_FILES);
    await measure(sandbox).finally(() => sandbox.remove());
  }
};

function reportRatio(name: string, [ours, baseline]: [number, number], baselineName: string, most: number): void {
  const ratio = ours / baseline;
  report({
    name,
    ours: `${ms(ours)} (${ratio.toFixed(2)}x)`,
    baseline: `${baselineName} ${ms(baseline)}`,
    target: `${most}x`,
    met: ratio <= most,
  });
}

async function commandStart(sandbox: Sandbox): Promise<void> {
  const node = (...args: string[]) =>
    execFileSync(process.execPath, args, { env: sandbox.env as unknown as NodeJS.ProcessEnv });
  const times = await timePair(
    41,
    () => node(CLI, 'memory', 'list'),
    () => node('-e', ''),
  );
  reportRatio('memdesk memory list', times, 'bare node', 2.5);
}

async function restRead(sandbox: Sandbox): Promise<void> {
  const names = Array.from({ length: PROFILES }, (_, index) => (index === 0 ? 'default' : `p${index}`));
  for (const name of names.slice(1)) {
    for (const [file, text] of Object.entries(HOME_FILES)) sandbox.write(`profiles/${name}/${file}`, text);
  }
  const ctx = openContext(undefined, sandbox.env);
  for (let round = 0; round < REVISIONS / PROFILES; round++) {
    const edit = {
      target: 'memory',
      action: 'replace',
      old_text: 'Project orchard runs',
      content: `Project orchard runs build ${round}.`,
    };
    for (const name of names) await applyToolPayload(ctx, name, edit);
  }
  await ctx.close();

  const { api } = await sandbox.serve();
  const get = async (route: string) => {
    if ((await api('GET', route)).status !== 200) throw new Error(`GET ${route} failed.`);
  };
  const times = await timePair(
    1001,
    () => get('/profiles/p25/memory/memory'),
    () => get('/health'),
  );
  reportRatio(`REST read, ${PROFILES} profiles, ${REVISIONS} revisions`, times, '/health', 3);
}

async function pageStart(sandbox: Sandbox): Promise<void> {
  const browser = await chromium.launch({ executablePath: findChromium() });
  const starts: number[] = [];
  const reloads: number[] = [];
  try {
    const startAndOpen = async () => {
      const page = await browser.newPage({ locale: 'en-US' });
      const began = performance.now();
      const server = await sandbox.serve();
      const show = () => page.goto(server.link).then(() => page.getByRole('meter').first().waitFor());
      await show();
      starts.push(performance.now() - began);
      reloads.push(await timeOnce(show));
      return { page, server };
    };
    for (let run = 0; run < 4; run++) {
      const { page, server } = await startAndOpen();
      await page.close();
      await server.stop();
    }
    const { page, server } = await startAndOpen();
    const start = median(starts);
    report({
      name: 'from start to the Overview in a browser',
      ours: ms(start),
      baseline: `a reload ${ms(median(reloads))}`,
      target: '2 s',
      met: start <= 2000,
    });

    await page.getByRole('link', { name: 'Memory', exact: true }).click();
    const delays: number[] = [];
    for (let change = 0; change < 10; change++) {
      await sleep(370);
      sandbox.write(MEMORY, store(`Change number ${change}.`, ...NOTES));
      delays.push(
        await timeOnce(() =>
          page.waitForFunction((text) => document.body.textContent.includes(text), `Change number ${change}.`),
        ),
      );
    }
    const slowest = Math.max(...delays);
    report({
      name: "the agent's change on the page, worst of 10",
      ours: ms(slowest),
      baseline: `median ${ms(median(delays))}`,
      target: '1 s',
      met: slowest <= 1000,
    });

    if (process.platform === 'linux') await reportIdle(server.pid, 'with the page open');
  } finally {
    await browser.close();
  }
}
