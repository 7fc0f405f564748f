import { configPath, readConfigText } from '@/server/hermes/config';
import { countCronJobs } from '@/server/hermes/cron-jobs';
import { platformOf } from '@/server/hermes/memory-settings';
import { readRelease } from '@/server/hermes/release';
import { findDuplicateKeys } from '@/server/hermes/yaml';
import { hasChange } from '@/server/rules/release';
import { STORES, TARGETS, type Target } from '@/server/rules/targets';
import { findDamage } from '../../settings/find-damage';
import { attempt, quote, show, unknown, type Finding } from '../findings';
import type { Inquiry, Patient } from '../inquiry';

// Is memory turned on?

const enabling = (target: Target) => ({ [`${target}Enabled`]: true });

/** Can Hermes read the config, does it say what its owner wrote, and does it leave memory on? */
export async function checkConfig(patient: Patient): Promise<Finding[]> {
  const { problem, stores, toolsetDisabled, toolsetOffFor } = patient.settings;
  const edit = { action: 'edit_config', path: configPath(patient.profile) } as const;
  const damaged = [await attempt(() => checkValues(patient))].flat();
  if (problem) return [{ ...unknown(problem), status: 'problem', code: 'config_broken', fix: edit }, ...damaged];
  const found = TARGETS.filter((target) => !stores[target].enabled).map((target): Finding => ({
    status: 'warning',
    code: 'settings_store_off',
    values: { file: STORES[target].fileName },
    fix: { action: 'enable', values: enabling(target) },
  }));
  const enableTool = { action: 'enable', values: { toolsetDisabled: false } } as const;
  if (toolsetDisabled) found.push({ status: 'warning', code: 'settings_toolset_off', fix: enableTool });
  found.push(...toolsetOffFor.map((platform) => platformsOff([platform])), ...damaged);
  for (const duplicate of findDuplicateKeys(readConfigText(edit.path))) {
    found.push({ status: 'warning', code: 'config_duplicate_key', values: { ...duplicate }, fix: edit });
  }
  return found.length > 0 ? found : [{ status: 'ok', code: 'config_ok' }];
}

/** Do the settings explain why this fact was not saved, or why the agent does not read it? */
export function checkSettings(inquiry: Inquiry): Finding {
  const { profile, settings, holders, readable } = inquiry;
  if (settings.problem) return unknown(settings.problem);
  const [holder] = holders;
  const target = holder?.target ?? 'memory';
  const isStoreOff = holder ? readable.length === 0 : !settings.stores.memory.enabled;
  const isToolOff = !holder && settings.toolsetDisabled;
  const platforms = holder ? [] : platformsToBlame(inquiry);
  if (!isStoreOff && !isToolOff) {
    if (platforms.length > 0) return { ...platformsOff(platforms), status: 'problem', verdict: 'disabled' };
    if (settings.toolsetDisabled) return { status: 'warning', code: 'settings_toolset_off' };
    const elsewhere = settings.toolsetOffFor.length > 0 ? platformsOff(settings.toolsetOffFor) : undefined;
    return checkCronRuns(inquiry) ?? elsewhere ?? { status: 'ok', code: 'settings_on' };
  }
  const storeCode = isToolOff ? 'settings_both_off' : 'settings_store_off';
  const values = {
    ...(isStoreOff && enabling(target)),
    ...(isToolOff && { toolsetDisabled: false }),
    ...(platforms.length > 0 && { toolsetOnFor: platforms }),
  };
  return {
    status: 'problem',
    code: isStoreOff ? storeCode : 'settings_toolset_off',
    values: { file: STORES[target].fileName },
    evidence: show('entry', profile, holders),
    verdict: 'disabled',
    fix: { action: 'enable', values },
  };
}

/** Nothing is broken, so this alone does not make a profile unhealthy. */
export function checkCronJobs(patient: Patient, status: Finding['status'] = 'found'): Finding[] {
  const count = countCronJobs(patient.profile);
  return count > 0 && cronSkipsMemory(patient) ? [{ status, code: 'cron_jobs', values: { count } }] : [];
}

/** Whether scheduled runs explain why a fact was not saved, or why one that is saved seems forgotten. */
function checkCronRuns(inquiry: Inquiry): Finding | undefined {
  if (inquiry.holders.length > 0) return checkCronJobs(inquiry, 'warning')[0];
  const runs = inquiry.turns.filter(({ conversation: { store, source } }) => store === 'hermes' && source === 'cron');
  if (runs.length === 0 || !cronSkipsMemory(inquiry)) return undefined;
  return { status: 'warning', code: 'cron_run', evidence: runs.map((turn) => quote('user', turn, turn.opening)) };
}

/** Older releases give a scheduled run no memory, whatever the config says. */
function cronSkipsMemory({ ctx }: Patient): boolean {
  return !hasChange(readRelease(ctx), 'cronMemory');
}

/** A platform without the tool explains only what was said there. With no conversation to go by, that is the terminal. */
function platformsToBlame({ settings, turns }: Inquiry): string[] {
  const used = turns.flatMap(({ conversation: { store, source } }) => (store === 'hermes' ? platformOf(source) : []));
  return settings.toolsetOffFor.filter((platform) => (turns.length > 0 ? used.includes(platform) : platform === 'cli'));
}

function platformsOff(platforms: string[]): Finding {
  const fix = { action: 'enable', values: { toolsetOnFor: platforms } } as const;
  return { status: 'warning', code: 'settings_platform_off', values: { platforms: platforms.join(', ') }, fix };
}

async function checkValues({ ctx, profile }: Patient): Promise<Finding[]> {
  return (await findDamage(ctx, profile)).map(({ key, now, original }): Finding => {
    if (!original) return { status: 'problem', code: 'config_nan', values: { key } };
    const values = { key, now, was: original.shown };
    return { status: 'problem', code: 'config_damaged', values, fix: { action: 'repair_config', key } };
  });
}
