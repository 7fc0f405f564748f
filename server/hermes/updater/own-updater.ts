import { randomBytes } from 'node:crypto';
import path from 'node:path';
import type { StepName } from '@/server/rules/install/update';
import { maskSecrets } from '@/server/rules/mask-secrets';
import { asList, isRecord } from '@/server/rules/text';
import { listNames } from '@/server/system/read-file';
import { DEFAULT_PROFILE } from '../profiles';
import { asText, readStatusRecord } from '../status-file';
import type { Toolbox } from './toolbox';

/** Dependencies and a gateway's drain may each take half an hour, and be healthy. */
const TIMEOUT_MINUTES = 120;

/** The lines with which the updater begins each part, in its order. */
const HEADINGS: [StepName, RegExp][] = [
  ['dependencies', /^\W*(updating|installing|preparing|syncing) (python )?dependencies/i],
  ['config', /^\W*(checking configuration|updating config format|migrating config)/i],
  ['restart', /^\W*(restart(ing|ed) |[\w.-]+: draining)/i],
];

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
export async function runOwnUpdater(tools: Toolbox, launcher: string, onLine: Toolbox['log'], branch?: string) {
  const id = randomBytes(16).toString('hex');
  const args = ['update', '--yes', ...(branch === undefined ? [] : ['--branch', branch])];
  const env = { HERMES_ACTION_ID: id, HERMES_UPDATE_CORRELATION_ID: id, HERMES_UPDATE_HANDOFF_PID: `${process.pid}` };
  const result = await tools.runHermes(launcher, DEFAULT_PROFILE, args, { minutes: TIMEOUT_MINUTES, env, onLine });
  return { ...result, receipt: findReceipt(tools, id) };
}

/** By id, since latest.json may be the package manager's. Older releases write none. */
function findReceipt({ home, secrets }: Toolbox, id: string) {
  const folder = path.join(home.root, 'logs', 'update_receipts');
  const ours = listNames(folder)
    .reverse()
    .map((name) => readStatusRecord(path.join(folder, name)))
    .find((receipt) => receipt?.action_id === id || receipt?.correlation_id === id);
  if (!ours) return undefined;
  const text = (value: unknown) => maskSecrets(asText(value) ?? '', secrets);
  const rows = (value: unknown) => asList(value).filter(isRecord);
  const action = asText(ours.user_action) ? { step: 'update', reason: ours.user_action } : ours.user_action;
  const owed = [...rows(ours.followups), ...rows([action])];
  return {
    outcome: asText(ours.outcome),
    steps: rows(ours.steps).map(
      ({ name, ok, detail }) => `${text(name)} ${ok === false ? 'FAILED' : 'ok'} ${text(detail)}`,
    ),
    followups: owed.map((row) => ({ step: text(row.step), reason: text(row.reason) })),
  };
}
