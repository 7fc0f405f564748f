import { envFilePath, readEnvFile } from '@/server/hermes/env-file';
import { readStores } from '@/server/hermes/memory-file';
import { listProfiles } from '@/server/hermes/profiles';
import { mayHold, parse } from '@/server/rules/meaning/fact';
import { findPassage } from '@/server/rules/meaning/passage';
import { isChinese } from '@/server/rules/meaning/sentences';
import { isMeaningful } from '@/server/rules/meaning/tokens';
import { activeProvider } from '../../providers/active-provider';
import { searchProvider } from '../../providers/memories';
import { show, unknown, type Finding } from '../findings';
import type { Inquiry } from '../inquiry';
import { openSkills, readQueued } from '../places';
import type { Fix } from '../schemas';

// Is it somewhere that is not this profile's memory?

const PROVIDER_RESULTS = 20;

export async function checkQueue({ profile, stores, holding }: Inquiry): Promise<Finding> {
  const records = new Map((await holding(readQueued(profile, stores))).map((queued) => [queued.id, queued]));
  const evidence = show('pending', profile, [...records.values()]);
  if (!evidence[0]) return { status: 'none', code: 'queue_none' };
  const fix: Fix = { action: 'review', id: evidence[0].id };
  return { status: 'found', code: 'queue_found', values: { count: records.size }, evidence, verdict: 'staged', fix };
}

export function checkSkills({ ctx, profile, fact }: Inquiry): Finding {
  const skills = openSkills(ctx, profile)(fact);
  if (!skills[0]) return { status: 'none', code: 'skills_none' };
  const { label: name, path, content } = skills[0];
  const evidence = show('skill', profile, skills);
  const fix: Fix = { action: 'open_skill', name, path, content };
  return { status: 'found', code: 'skills_found', values: { name }, evidence, verdict: 'moved', fix };
}

/** A provider may be a remote service, so the fact is sent to it only when the owner asks. */
export async function checkProvider({ ctx, profile, fact, askProvider }: Inquiry): Promise<Finding> {
  const name = activeProvider(ctx, profile);
  if (name === undefined) return { status: 'skipped', code: 'provider_absent' };
  const values = { name };
  if (!askProvider) return { status: 'skipped', code: 'provider_not_asked', values };
  const { items } = await searchProvider(ctx, { profile: profile.name, query: fact.text, limit: PROVIDER_RESULTS });
  const passages = items.flatMap(({ text }) => findPassage(text, fact) ?? []).map((text) => ({ label: name, text }));
  if (passages.length === 0) return { status: 'none', code: 'provider_none', values };
  const evidence = show('provider', profile, passages);
  const fix: Fix = { action: 'open_provider' };
  return { status: 'found', code: 'provider_found', values, evidence, verdict: 'moved', fix };
}

export function checkOtherProfiles({ ctx, profile, isHeldBy }: Inquiry): Finding {
  const others = listProfiles(ctx.home)
    .filter(({ path }) => path !== profile.path)
    .map((other) => ({ other, ...readStores(other) }));
  const evidence = others.flatMap(({ other, entries }) => show('entry', other, entries.filter(isHeldBy)));
  if (evidence[0]) {
    const { profile: name, target = 'memory', text } = evidence[0];
    const fix: Fix = { action: 'copy', target, text };
    return { status: 'found', code: 'profiles_found', values: { name }, evidence, verdict: 'other_profile', fix };
  }
  const [problem] = others.flatMap(({ problems }) => problems);
  return problem ? unknown(problem) : { status: 'none', code: 'profiles_none' };
}

/** Reads the names alone. The values are secrets. */
export function checkEnv({ profile, fact }: Inquiry): Finding {
  const names = Object.keys(readEnvFile(profile)).filter((name) => {
    // A stray line, such as a pasted key, is parsed as a name.
    if (!/^[A-Za-z_]\w{0,63}$/.test(name) || /^(?=.*[a-z])(?=.*[A-Z])[^_]{20,}$/.test(name)) return false;
    const words = parse(name.toLowerCase().replaceAll('_', ' '));
    return (
      mayHold(parse(name).keys, fact) || (words.tokens.filter(isMeaningful).length > 1 && mayHold(fact.keys, words))
    );
  });
  const [name] = names;
  if (name === undefined) return { status: 'none', code: 'env_none' };
  const text = isChinese(fact.text) ? `已设置环境变量 ${name}。` : `The environment variable ${name} is set.`;
  const variables = names.map((found) => ({ text: found, path: envFilePath(profile) }));
  const evidence = show('env', profile, variables);
  const fix: Fix = { action: 'add', target: 'memory', text };
  return { status: 'found', code: 'env_found', values: { name }, evidence, verdict: 'only_in_env', fix };
}
