import { listActiveSessions } from '@/server/hermes/active-sessions';
import { findGateway, listGateways } from '@/server/hermes/gateway';
import { readEntries } from '@/server/hermes/memory-file';
import { readMemorySettings, type MemorySettings } from '@/server/hermes/memory-settings';
import { readQueue } from '@/server/hermes/pending-queue';
import { SUBSYSTEMS } from '@/server/hermes/pending-record';
import { resolveProfile, type Profile } from '@/server/hermes/profiles';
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
import { listOpenChats } from '../sessions/open-chats';
import { checkConfig } from './checks/config';
import { checkCronJobs } from './checks/cron';
import { adviseNewChat, showChat } from './checks/in-memory';
import { attempt, toCheck, unknown, type Finding } from './findings';
import { showEntry } from './inquiry';
import { readStores } from './places';
import type { Check, Health } from './schemas';
import { hasConversations } from './turns';

const DAY_MS = 86_400_000;
const OLD_QUEUE_DAYS = 3;
const USAGE = {
  ok: { status: 'ok', code: 'usage_ok' },
  high: { status: 'warning', code: 'usage_high' },
  over: { status: 'problem', code: 'usage_over' },
} as const;

/** Whatever could make this profile's agent forget, with no particular fact in mind. */
export async function checkHealth(ctx: Context, input: ProfileInput): Promise<Health> {
  const profile = resolveProfile(ctx.home, input.profile);
  const settings = readMemorySettings(profile, ctx.env);
  const looks: Record<(typeof HEALTH_CHECKS)[number], () => Finding[] | Promise<Finding[]>> = {
    config: async () => [...(await checkConfig(ctx, profile, settings)), ...checkCronJobs(ctx, profile)],
    files: () => checkFiles(profile, settings),
    usage: () => Promise.all(TARGETS.map((target) => attempt(() => checkUsage(profile, settings, target)))),
    blocked: () => [checkBlocked(ctx, profile)],
    queue: () => [checkQueueAge(ctx, profile)],
    open_chats: async () => [await checkChats(ctx, profile)],
    writers: async () => [await checkWriters(ctx, profile)],
  };
  const checks: Check[] = [];
  for (const id of HEALTH_CHECKS) checks.push(...[await attempt(looks[id])].flat().map((found) => toCheck(id, found)));
  const isWell = checks.every(({ status }) => status !== 'warning' && status !== 'problem');
  return { verdict: isWell ? 'healthy' : 'needs_attention', profile: profile.name, checks };
}

function checkFiles(profile: Profile, settings: MemorySettings): Finding[] {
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
    return [{ status: 'problem', code: 'files_broken', values: { reason: problem.message }, problem, fix }];
  });
  return broken.length > 0 ? broken : [{ status: 'ok', code: 'files_ok' }];
}

function checkUsage(profile: Profile, settings: MemorySettings, target: Target): Finding {
  const { limit } = settings.stores[target];
  const used = countUsed(readEntries(profile, target));
  const level = usageLevel(used, limit);
  const values = { file: STORES[target].fileName, used, limit, percent: percentUsed(used, limit) };
  return { ...USAGE[level], values, fix: level === 'ok' ? undefined : { action: 'make_room', target } };
}

function checkBlocked(ctx: Context, profile: Profile): Finding {
  const { entries, problem } = readStores(ctx, profile);
  const release = readRelease(ctx);
  const blocked = entries.filter(({ text }) => blockingRules(text, release).length > 0);
  const [first] = blocked;
  if (!first) return problem ? unknown(problem) : { status: 'ok', code: 'blocked_none' };
  return {
    status: 'warning',
    code: 'blocked_found',
    values: { count: blocked.length },
    evidence: blocked.map((entry) => showEntry(profile, entry)),
    fix: { action: 'reword', target: first.target, text: first.text },
  };
}

function checkQueueAge(ctx: Context, profile: Profile): Finding {
  const records = SUBSYSTEMS.flatMap((subsystem) => readQueue(profile, subsystem).records);
  if (records.length === 0) return { status: 'ok', code: 'queue_empty' };
  const oldest = records.reduce((earliest, { createdAt }) => Math.min(earliest, createdAt), Infinity);
  const values = { count: records.length, days: Math.max(0, Math.floor((ctx.now().getTime() - oldest) / DAY_MS)) };
  const isOld = values.days >= OLD_QUEUE_DAYS;
  return {
    status: isOld ? 'warning' : 'ok',
    code: isOld ? 'queue_old' : 'queue_fresh',
    values,
    fix: { action: 'review' },
  };
}

async function checkChats(ctx: Context, profile: Profile): Promise<Finding> {
  if (!hasConversations(ctx, profile)) return { status: 'unknown', code: 'no_conversations' };
  const { chats, problems } = await listOpenChats(ctx, { profile: profile.name });
  const behind = chats.filter(({ adviseNew }) => adviseNew);
  const outdated = behind.filter((chat) => chat.outdated.length > 0);
  const evidence = behind.map(showChat);
  if (evidence.length > 0) {
    return {
      status: 'warning',
      code: outdated.length > 0 ? 'chats_outdated' : 'chats_behind',
      values: { count: outdated.length || behind.length },
      evidence,
      fix: adviseNewChat(behind),
    };
  }
  if (problems[0]) return unknown(problems[0]);
  const count = chats.filter(({ promptKnown }) => !promptKnown).length;
  if (count > 0) return { status: 'unknown', code: 'chats_unknown', values: { count } };
  return chats.length > 0 ? { status: 'ok', code: 'chats_fresh' } : { status: 'none', code: 'chats_none' };
}

/** Counts processes, so a gateway is one agent however many chats and profiles it serves. */
async function checkWriters(ctx: Context, profile: Profile): Promise<Finding> {
  const gateways = listGateways(ctx.home, ctx.now()).filter(({ profiles }) => profiles.includes(profile.name));
  const processes = new Map([
    ...listActiveSessions(profile).map(({ pid, surface }) => [pid, `Hermes ${surface} (pid ${pid})`] as const),
    ...gateways.map(({ pid }) => [pid, `Hermes gateway (pid ${pid})`] as const),
  ]);
  const { holders } = await readLease(ctx, { profile: profile.name });
  const names = [...processes.values(), ...holders.map(({ agent }) => agent)];
  if (names.length > 1) {
    return {
      status: 'warning',
      code: 'writers_several',
      values: { names: names.join(', ') },
      fix: { action: 'separate' },
    };
  }
  const servesOthers = (findGateway(ctx.home, profile, ctx.now())?.profiles.length ?? 0) > 1;
  return servesOthers ? { status: 'ok', code: 'writers_shared_gateway' } : { status: 'none', code: 'writers_none' };
}
