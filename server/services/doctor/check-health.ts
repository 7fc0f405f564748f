import { listActiveSessions } from '@/server/hermes/active-sessions';
import { findGateway, listGateways } from '@/server/hermes/gateway';
import { readEntries, readStores } from '@/server/hermes/memory-file';
import { readQueue } from '@/server/hermes/pending-queue';
import { SUBSYSTEMS } from '@/server/hermes/pending-record';
import { readRelease } from '@/server/hermes/release';
import { HEALTH_CHECKS } from '@/server/rules/doctor/verdicts';
import { toProblem } from '@/server/rules/errors';
import { freeTextRefusal } from '@/server/rules/memory/batch';
import { countUsed } from '@/server/rules/memory/entries';
import { blockingRules } from '@/server/rules/memory/scan';
import { percentUsed, usageLevel } from '@/server/rules/memory/usage';
import { STORES, TARGETS, type Target } from '@/server/rules/targets';
import { readLease } from '../agents/lease';
import type { Context } from '../context';
import type { ProfileInput } from '../schemas';
import { checkConfig, checkCronJobs } from './checks/config';
import { checkChatsAreFresh } from './checks/in-memory';
import { attempt, show, toCheck, unknown, type Finding } from './findings';
import { openPatient, type Patient } from './inquiry';
import type { Check, Fix, Health } from './schemas';

const DAY_MS = 86_400_000;
const OLD_QUEUE_DAYS = 3;
const USAGE_STATUS = { ok: 'ok', high: 'warning', over: 'problem' } as const;

type Findings = Finding | Finding[];
const CHECKS: Record<(typeof HEALTH_CHECKS)[number], (patient: Patient) => Findings | Promise<Findings>> = {
  config: async (patient) => [...(await checkConfig(patient)), ...checkCronJobs(patient)],
  files: checkFiles,
  usage: (patient) => Promise.all(TARGETS.map((target) => attempt(() => checkUsage(patient, target)))),
  blocked: checkBlocked,
  queue: checkQueueAge,
  open_chats: checkChatsAreFresh,
  writers: checkWriters,
};

/** Whatever could make this profile's agent forget, with no particular fact in mind. */
export async function checkHealth(ctx: Context, input: ProfileInput): Promise<Health> {
  const patient = openPatient(ctx, input);
  const checks: Check[] = [];
  for (const id of HEALTH_CHECKS)
    for (const found of [await attempt(() => CHECKS[id](patient))].flat()) checks.push(toCheck(id, found));
  const isWell = checks.every(({ status }) => status !== 'warning' && status !== 'problem');
  return { verdict: isWell ? 'healthy' : 'needs_attention', profile: patient.profile.name, checks };
}

function checkFiles({ profile, settings }: Patient): Finding[] {
  const faultOf = (target: Target) => {
    try {
      return freeTextRefusal(target, readEntries(profile, target), settings.stores[target].limit);
    } catch (error) {
      return error;
    }
  };
  const broken = TARGETS.flatMap((target): Finding[] => {
    const fault = faultOf(target);
    if (!fault) return [];
    const problem = toProblem(fault);
    const fix = ['read_failed', 'drift'].includes(problem.code) ? ({ action: 'repair', target } as const) : undefined;
    return [{ ...unknown(problem), status: 'problem', code: 'files_broken', fix }];
  });
  return broken.length > 0 ? broken : [{ status: 'ok', code: 'files_ok' }];
}

function checkUsage({ profile, settings }: Patient, target: Target): Finding {
  const { limit } = settings.stores[target];
  const used = countUsed(readEntries(profile, target));
  const level = usageLevel(used, limit);
  const values = { file: STORES[target].fileName, used, limit, percent: percentUsed(used, limit) };
  const fix: Fix | undefined = level === 'ok' ? undefined : { action: 'make_room', target };
  return { status: USAGE_STATUS[level], code: `usage_${level}`, values, fix };
}

function checkBlocked({ ctx, profile }: Patient): Finding {
  const { entries, problems } = readStores(profile);
  const release = readRelease(ctx);
  const blocked = entries.filter(({ text }) => blockingRules(text, release).length > 0);
  if (!blocked[0]) return problems[0] ? unknown(problems[0]) : { status: 'ok', code: 'blocked_none' };
  const evidence = show('entry', profile, blocked);
  const fix: Fix = { action: 'reword', ...blocked[0] };
  return { status: 'warning', code: 'blocked_found', values: { count: blocked.length }, evidence, fix };
}

function checkQueueAge({ ctx, profile }: Patient): Finding {
  const records = SUBSYSTEMS.flatMap((subsystem) => readQueue(profile, subsystem).records);
  if (records.length === 0) return { status: 'ok', code: 'queue_empty' };
  const oldest = records.reduce((earliest, { createdAt }) => Math.min(earliest, createdAt), Infinity);
  const values = { count: records.length, days: Math.max(0, Math.floor((ctx.now().getTime() - oldest) / DAY_MS)) };
  const fresh: Finding = { status: 'ok', code: 'queue_fresh', values, fix: { action: 'review' } };
  return values.days >= OLD_QUEUE_DAYS ? { ...fresh, status: 'warning', code: 'queue_old' } : fresh;
}

/** Counts processes, so a gateway is one agent however many chats and profiles it serves. */
async function checkWriters({ ctx, profile }: Patient): Promise<Finding> {
  const gateways = listGateways(ctx.home, ctx.now()).filter(({ profiles }) => profiles.includes(profile.name));
  const processes = new Map([
    ...listActiveSessions(profile).map(({ pid, surface }) => [pid, `Hermes ${surface} (pid ${pid})`] as const),
    ...gateways.map(({ pid }) => [pid, `Hermes gateway (pid ${pid})`] as const),
  ]);
  const { holders } = await readLease(ctx, { profile: profile.name });
  const names = [...processes.values(), ...holders.map(({ agent }) => agent)];
  const values = { names: names.join(', ') };
  if (names.length > 1) return { status: 'warning', code: 'writers_several', values, fix: { action: 'separate' } };
  const servesOthers = (findGateway(ctx.home, profile, ctx.now())?.profiles.length ?? 0) > 1;
  return servesOthers ? { status: 'ok', code: 'writers_shared_gateway' } : { status: 'none', code: 'writers_none' };
}
