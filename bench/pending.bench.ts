import fs from 'node:fs';
import { chromium, type Browser } from '@playwright/test';
import { findChromium } from '../scripts/browser.mjs';
import { openContext } from '@/server/services/context';
import { listPending } from '@/server/services/pending/list-pending';
import { add, batch, idOf, patch, queueOf, remove, replace } from '@/test/support/pending';
import { createSandbox, MEMORY, store, type Sandbox } from '@/test/support/sandbox';
import { median, ms, percentile, report, timeOnce, timePair, type Bench } from './harness';

const MAX_RATIO = 12;
const RESPONSIVE_MS = 100;
const KEY_PRESSES = 60;
const ENTRIES = Array.from(
  { length: 20 },
  (_, n) => `Service s${n}x runs on host h${n}x. 每周备份一次，保留 ${n} 份。 Ask before a restart.`,
);

/** Adds, lossy replaces, patches, batches, stale aims and overflows in turn, so both queues have the same mix. */
function homeWith(count: number): Sandbox {
  const payloads = Array.from({ length: count }, (_, n) => {
    const host = `h${n % ENTRIES.length}x`;
    const kinds = [
      add(`Note ${n}: 周${n % 7}的会议改到下午。`),
      replace(host, `It moved to host g${n}.`),
      patch(host, `g${n}`),
      batch(remove(host), add(`Merged note ${n}.`)),
      remove(`Service gone${n} runs nowhere`),
      add(`Long note ${n}. ${'More words. '.repeat(90)}`),
    ];
    return kinds[n % kinds.length] ?? {};
  });
  return createSandbox({ [MEMORY]: store(...ENTRIES), ...queueOf(...payloads) });
}

export const run: Bench = async () => {
  const [small, large] = [homeWith(100), homeWith(1000)];
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    // A context remembers what it has judged, so each run gets a new one.
    await compare('service, first time', 21, [small, large], (sandbox) => async () => {
      const ctx = openContext(undefined, sandbox.env);
      await listPending(ctx, { profile: 'default' }).finally(() => ctx.close());
    });
    await compare('REST, again', 15, [small, large], async (sandbox) => {
      const { api } = await sandbox.serve();
      return async () => {
        const { status } = await api('GET', '/profiles/default/pending');
        if (status !== 200) throw new Error(`Listing answered ${status}.`);
      };
    });
    const [few, many] = [await usePage(browser, small), await usePage(browser, large)];
    report({ name: 'page with 1,000: first item shown', ours: ms(many.load), baseline: `with 100: ${ms(few.load)}` });
    report({
      name: 'page with 1,000: j to next frame, p95',
      ours: ms(percentile(many.moves, 0.95)),
      baseline: `with 100: ${ms(percentile(few.moves, 0.95))}`,
      target: `under ${RESPONSIVE_MS} ms`,
      met: percentile(many.moves, 0.95) < RESPONSIVE_MS,
    });
    report({
      name: 'page with 1,000: r to next item, median',
      ours: ms(median(many.rejects)),
      baseline: `with 100: ${ms(median(few.rejects))}`,
    });
  } finally {
    await browser.close();
    await Promise.all([small.remove(), large.remove()]);
  }
};

async function compare(
  name: string,
  runs: number,
  [small, large]: [Sandbox, Sandbox],
  prepare: (sandbox: Sandbox) => (() => unknown) | Promise<() => unknown>,
): Promise<void> {
  const [few, many] = await timePair(runs, await prepare(small), await prepare(large));
  report({
    name: `list 1,000 records, ${name}`,
    ours: `${ms(many)} (${(many / few).toFixed(1)}×)`,
    baseline: `100 records: ${ms(few)}`,
    target: `at most ${MAX_RATIO}×`,
    met: many / few <= MAX_RATIO,
  });
}

async function usePage(browser: Browser, sandbox: Sandbox) {
  const server = await sandbox.serve();
  const page = await browser.newPage({ locale: 'en-US' });
  const shown = (number: number) => page.getByRole('region', { name: 'Review' }).getByText(idOf(number)).waitFor();
  await page.goto(server.link);
  const load = await timeOnce(() => page.goto(`${server.origin}/pending`).then(() => shown(1)));

  const moves: number[] = [];
  for (let press = 0; press < KEY_PRESSES; press++) {
    // Timed inside the page, from the key to the end of the frame that shows its effect.
    const move = page.evaluate(async () => {
      const start = performance.now();
      document.body.dispatchEvent(new KeyboardEvent('keydown', { key: 'j', bubbles: true }));
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      return performance.now() - start;
    });
    moves.push(await move);
  }
  await page.goto(`${server.origin}/pending?id=${idOf(5)}`);
  await shown(5);

  const rejects: number[] = [];
  const review = page.getByRole('region', { name: 'Review' });
  for (let press = 0; press < 5; press++) {
    const id = await review.locator('code').innerText();
    rejects.push(
      await timeOnce(() => page.keyboard.press('r').then(() => review.getByText(id).waitFor({ state: 'detached' }))),
    );
    await page.locator('main [aria-busy]').waitFor({ state: 'detached' });
    if (fs.existsSync(sandbox.at(`pending/memory/${id}.json`))) throw new Error(`${id} was not rejected.`);
  }
  await page.close();
  await server.stop();
  return { load, moves, rejects };
}
