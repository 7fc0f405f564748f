import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { maskSecrets } from '@/server/rules/mask-secrets';
import { isRecord } from '@/server/rules/text';
import type { StepName } from '@/server/rules/install/update';
import { listNames } from '@/server/system/read-file';
import type { RunResult } from '@/server/system/run-process';
import { DEFAULT_PROFILE } from '../profiles';
import { asText, readStatusRecord } from '../status-file';
import { MINUTES, runLauncher, type Toolbox } from './toolbox';

/** Dependencies and a gateway's drain may each take half an hour, and be healthy. */
const TIMEOUT_MS = 120 * MINUTES;

/** The lines with which the updater begins each part, in its order. */
const HEADINGS: [StepName, RegExp][] = [
  ['dependencies', /^\W*(updating|installing|preparing|syncing) (python )?dependencies/i],
  ['config', /^\W*(checking configuration|updating config format|migrating config)/i],
  ['restart', /^\W*(restart(ing|ed) |[\w.-]+: draining)/i],
];

export interface Receipt {
  outcome?: string;
  steps: { name: string; ok: boolean; detail: string }[];
  followups: { step: string; reason: string }[];
}

/** Which step a line of the updater's log belongs to. The log never goes back to an earlier one. */
export function stepOfLine(line: string, current: StepName): StepName {
  const later = HEADINGS.slice(HEADINGS.findIndex(([step]) => step === current) + 1);
  return later.find(([, heading]) => heading.test(line))?.[0] ?? current;
}

/** What the updater says that it left undone, though it goes on to exit with 0. */
export function partialityIn(line: string): string | undefined {
  return /update partially complete\W*(.*?)\.?$/i.exec(line)?.[1];
}

/** Runs `hermes update` under the marker that this process holds. */
export async function runOwnUpdater(
  tools: Toolbox,
  launcher: string,
  branch: string | undefined,
): Promise<RunResult & { receipt?: Receipt }> {
  const id = randomBytes(16).toString('hex');
  const result = await runLauncher(tools, launcher, {
    profile: DEFAULT_PROFILE,
    args: ['update', '--yes', ...(branch === undefined ? [] : ['--branch', branch])],
    timeoutMs: TIMEOUT_MS,
    env: { HERMES_ACTION_ID: id, HERMES_UPDATE_CORRELATION_ID: id, HERMES_UPDATE_HANDOFF_PID: String(process.pid) },
  });
  return { ...result, receipt: findReceipt(tools, id) };
}

/** By id, since latest.json may be the package manager's. Older releases write none. */
function findReceipt({ home, secrets }: Toolbox, id: string): Receipt | undefined {
  const folder = path.join(home.root, 'logs', 'update_receipts');
  const ours = listNames(folder)
    .reverse()
    .map((name) => readStatusRecord(path.join(folder, name)))
    .find((receipt) => receipt?.action_id === id || receipt?.correlation_id === id);
  if (!ours) return undefined;
  const text = (value: unknown) => maskSecrets(asText(value) ?? '', secrets);
  const rows = (value: unknown) => (Array.isArray(value) ? value.filter(isRecord) : []);
  const action = asText(ours.user_action) ? { step: 'update', reason: ours.user_action } : ours.user_action;
  const owed = [...rows(ours.followups), ...rows([action])];
  return {
    outcome: asText(ours.outcome),
    steps: rows(ours.steps).map((step) => ({
      name: text(step.name),
      ok: step.ok !== false,
      detail: text(step.detail),
    })),
    followups: owed.map((row) => ({ step: text(row.step), reason: text(row.reason) })),
  };
}
