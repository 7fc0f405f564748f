import { envFilePath, readEnvFile } from '@/server/hermes/env-file';
import { listProfiles } from '@/server/hermes/profiles';
import { mayHold, parse } from '@/server/rules/meaning/fact';
import { findPassage } from '@/server/rules/meaning/passage';
import { isChinese } from '@/server/rules/meaning/sentences';
import { isMeaningful } from '@/server/rules/meaning/tokens';
import { activeProvider } from '../../providers/active-provider';
import { searchProvider } from '../../providers/memories';
import { unknown, type Finding } from '../findings';
import { showEntry, type Inquiry } from '../inquiry';
import { openSkills, readQueued, readStores } from '../places';
import type { Evidence } from '../schemas';

// Is it somewhere that is not this profile's memory?

const PROVIDER_RESULTS = 20;

export async function checkQueue({ profile, stores, holding }: Inquiry): Promise<Finding> {
  const records = new Map((await holding(readQueued(profile, stores))).map((queued) => [queued.id, queued]));
  const evidence = [...records.values()].map(({ id, text, target, at }): Evidence => ({
    kind: 'pending',
    profile: profile.name,
    id,
    text,
    target,
    at,
  }));
  const [first] = evidence;
  if (!first) return { status: 'none', code: 'queue_none' };
  const values = { count: evidence.length };
  return {
    status: 'found',
    code: 'queue_found',
    values,
    evidence,
    verdict: 'staged',
    fix: { action: 'review', id: first.id },
  };
}

export function checkSkills({ ctx, profile, fact }: Inquiry): Finding {
  const skills = openSkills(ctx, profile)(fact);
  const [first] = skills;
  if (!first) return { status: 'none', code: 'skills_none' };
  return {
    status: 'found',
    code: 'skills_found',
    values: { name: first.name },
    evidence: skills.map(({ name, path, passage }) => ({
      kind: 'skill',
      profile: profile.name,
      label: name,
      path,
      text: passage,
    })),
    verdict: 'moved',
    fix: { action: 'open_skill', name: first.name, path: first.path, content: first.content },
  };
}

/** A provider may be a remote service, so the fact is sent to it only when the owner asks. */
export async function checkProvider({ ctx, profile, fact }: Inquiry, isAsked: boolean): Promise<Finding> {
  const name = activeProvider(ctx, profile);
  if (name === undefined) return { status: 'skipped', code: 'provider_absent' };
  const values = { name };
  if (!isAsked) return { status: 'skipped', code: 'provider_not_asked', values };
  const { items } = await searchProvider(ctx, { profile: profile.name, query: fact.text, limit: PROVIDER_RESULTS });
  const evidence = items.flatMap((item): Evidence[] => {
    const text = findPassage(item.text, fact);
    return text === undefined ? [] : [{ kind: 'provider', profile: profile.name, label: name, text }];
  });
  if (evidence.length === 0) return { status: 'none', code: 'provider_none', values };
  return {
    status: 'found',
    code: 'provider_found',
    values,
    evidence,
    verdict: 'moved',
    fix: { action: 'open_provider' },
  };
}

export function checkOtherProfiles({ ctx, profile, isHeldBy }: Inquiry): Finding {
  const others = listProfiles(ctx.home)
    .filter(({ path }) => path !== profile.path)
    .map((other) => ({ other, ...readStores(ctx, other) }));
  const evidence = others.flatMap(({ other, entries }) =>
    entries.filter(isHeldBy).map((entry) => showEntry(other, entry)),
  );
  const [first] = evidence;
  if (first) {
    const fix = { action: 'copy', target: first.target ?? 'memory', text: first.text } as const;
    return {
      status: 'found',
      code: 'profiles_found',
      values: { name: first.profile },
      evidence,
      verdict: 'other_profile',
      fix,
    };
  }
  const problem = others.find((other) => other.problem)?.problem;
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
  return {
    status: 'found',
    code: 'env_found',
    values: { name },
    evidence: names.map((found) => ({ kind: 'env', profile: profile.name, text: found, path: envFilePath(profile) })),
    verdict: 'only_in_env',
    fix: { action: 'add', target: 'memory', text },
  };
}
