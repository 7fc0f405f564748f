import { listBundledSkillNames } from '@/server/hermes/bundled-skills';
import { readStores } from '@/server/hermes/memory-file';
import { readQueue } from '@/server/hermes/pending-queue';
import { proposedTexts, SUBSYSTEMS } from '@/server/hermes/pending-record';
import { listProfiles, type Profile } from '@/server/hermes/profiles';
import { listSkills, readSkill, type Skill } from '@/server/hermes/skills';
import { mayHold, parse, type Parsed } from '@/server/rules/meaning/fact';
import { findPassage } from '@/server/rules/meaning/passage';
import { isMeaningful } from '@/server/rules/meaning/tokens';
import { runOperations } from '@/server/rules/memory/batch';
import type { Payload } from '@/server/rules/memory/payload';
import { isRefusal } from '@/server/rules/memory/refusal';
import { fingerprint } from '@/server/system/read-file';
import type { Context, Resource } from '../context';
import { listDecisions } from '../pending/list-decisions';

// The places, other than conversations and history, where a fact may be.

export type Stores = ReturnType<typeof readStores>;

const MAX_REJECTIONS = 1000;
/** Hermes's own skills touch on everything, so a word or two in one of them is chance. */
const MIN_WORDS_FOR_BUNDLED = 4;

const skillKeys: Resource<Map<string, { stamp: string; keys: Set<string> }>> = { open: () => new Map() };
const lastEntries: Resource<{ parsed: Map<string, Parsed> }> = { open: () => ({ parsed: new Map() }) };

/** The entries of every profile. Only those that are new since the last time are parsed. */
export function parseAllEntries(ctx: Context): Parsed[] {
  const last = ctx.use(lastEntries);
  const entries = listProfiles(ctx.home).flatMap((profile) => readStores(profile).entries);
  last.parsed = new Map(entries.map(({ text }) => [text, last.parsed.get(text) ?? parse(text)]));
  return [...last.parsed.values()];
}

export function readQueued(profile: Profile, stores: Stores) {
  return SUBSYSTEMS.flatMap((subsystem) => {
    const { records, claims } = readQueue(profile, subsystem);
    return [...records, ...claims].flatMap(({ id, proposal, target = 'memory', createdAt }) => {
      const texts = proposal.kind === 'memory' ? resultingTexts(proposal.payload, stores) : proposedTexts(proposal);
      return texts.map((text) => ({ text, id, target, at: new Date(createdAt).toISOString() }));
    });
  });
}

export async function readRejected(ctx: Context, profile: Profile, stores: Stores) {
  const { decisions } = await listDecisions(ctx, { profile: profile.name, outcome: 'rejected', limit: MAX_REJECTIONS });
  return decisions
    .filter(({ undoneAt }) => undoneAt === undefined)
    .flatMap(({ id, at, kept, operations, texts, ...decision }) => {
      const target = decision.target ?? 'memory';
      const results = operations.length > 0 ? resultingTexts({ target, operations, batch: true }, stores) : texts;
      return results.map((text) => ({ text, id: String(id), target, at, canPutBack: kept }));
    });
}

/** Gives a function that finds the skills which hold a fact. A server reads each file again only when it changes. */
export function openSkills(ctx: Context, profile: Profile) {
  const known = ctx.use(skillKeys);
  const bundled = listBundledSkillNames(profile);
  const skills = listSkills(profile, ctx.env);
  const keysOf = (skill: Skill) => {
    const stamp = fingerprint(skill.path);
    const cached = known.get(skill.path);
    const keys = cached?.stamp === stamp ? cached.keys : parse(readSkill(skill)?.content ?? '').keys;
    known.set(skill.path, { stamp, keys });
    return keys;
  };
  return (fact: Parsed) => {
    const isSpecific = fact.tokens.filter(isMeaningful).length >= MIN_WORDS_FOR_BUNDLED;
    return skills.flatMap((skill) => {
      if ((bundled.has(skill.name) && !isSpecific) || !mayHold(keysOf(skill), fact)) return [];
      const { content = '', description = '', body = '' } = readSkill(skill) ?? {};
      const text = findPassage(body, fact) ?? findPassage(`${description}\n${body}`, fact);
      return text === undefined ? [] : { label: skill.name, path: skill.path, content, text };
    });
  };
}

/** Whole entries where the payload still applies, since a patch alone says too little. Otherwise its own texts. */
function resultingTexts(payload: Payload, { entries }: Stores): string[] {
  const current = entries.filter(({ target }) => target === payload.target).map(({ text }) => text);
  try {
    return runOperations(current, payload, Infinity).steps.flatMap(({ after }) => after ?? []);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return proposedTexts({ kind: 'memory', payload });
  }
}
