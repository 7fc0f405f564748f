import { resolveProfile } from '@/server/hermes/profiles';
import { draftEntry } from '@/server/rules/doctor/draft';
import { missingFrom, parse, type Parsed } from '@/server/rules/meaning/fact';
import { FACT_CHECKS, VERDICTS } from '@/server/rules/doctor/verdicts';
import { VERDICT_SUMMARIES } from '@/server/rules/doctor/wording';
import type { Context } from '../context';
import { checkEnv, checkOtherProfiles, checkProvider, checkQueue, checkSkills } from './checks/elsewhere';
import { checkHistory, checkRejections } from './checks/gone';
import { checkClaims, checkMentions, checkRequests, checkToolCalls, findEmptyClaim } from './checks/in-conversations';
import { checkMemory, checkOpenChats, checkScan, checkSettings } from './checks/in-memory';
import { attempt, toCheck, type Finding } from './findings';
import { findNearMisses, openInquiry, type Inquiry } from './inquiry';
import { countEmptyClaims } from './lost-turns';
import { readEntryLives } from './past-entries';
import type { Check, DiagnoseInput, Diagnosis, Evidence, Fix } from './schemas';

const WHOLE_TEXTS: Evidence['kind'][] = ['entry', 'pending', 'decision', 'revision', 'skill', 'provider'];

/** Runs every check on a fact, and gives the first verdict that applies. */
export async function diagnose(ctx: Context, input: DiagnoseInput): Promise<Diagnosis> {
  const profile = resolveProfile(ctx.home, input.profile);
  const inquiry = await openInquiry(ctx, profile, parse(input.fact));
  const lives = await attempt(() => readEntryLives(ctx, profile));
  const looks: Record<(typeof FACT_CHECKS)[number], (inquiry: Inquiry) => Finding | Promise<Finding>> = {
    settings: checkSettings,
    memory: checkMemory,
    scan: checkScan,
    open_chats: checkOpenChats,
    queue: checkQueue,
    skills: checkSkills,
    provider: () => checkProvider(inquiry, input.askProvider),
    other_profiles: checkOtherProfiles,
    rejections: () => (Array.isArray(lives) ? checkRejections(inquiry, lives) : lives),
    history: () => (Array.isArray(lives) ? checkHistory(inquiry, lives) : lives),
    tool_calls: checkToolCalls,
    claims: checkClaims,
    requests: checkRequests,
    env: checkEnv,
    mentions: checkMentions,
  };
  const findings: (Finding & { check: Check })[] = [];
  for (const id of FACT_CHECKS) {
    const finding = await attempt(() => looks[id](inquiry));
    const evidence = finding.evidence?.map((item) => withMissing(item, inquiry.fact));
    findings.push({ ...finding, check: toCheck(id, { ...finding, evidence, fix: undefined }) });
  }

  const [decisive] = VERDICTS.flatMap((verdict) => findings.filter((finding) => finding.verdict === verdict));
  const verdict = decisive?.verdict ?? 'not_found';
  return {
    verdict,
    message: VERDICT_SUMMARIES[verdict],
    fact: input.fact,
    profile: profile.name,
    checks: findings.map(({ check }) => check),
    evidence: decisive?.check.evidence ?? [],
    nearMisses: inquiry.holders.length > 0 ? [] : findNearMisses(profile, inquiry.stores, inquiry.fact),
    fix: chooseFix(inquiry, decisive),
    model: verdict === 'claimed_not_saved' ? await describeModel(inquiry) : undefined,
    indexing: inquiry.blindSpot?.code === 'still_indexing',
  };
}

/** Most of a fact's words are enough, so the rest are named: they may be the point. */
function withMissing(evidence: Evidence, fact: Parsed): Evidence {
  if (!WHOLE_TEXTS.includes(evidence.kind)) return evidence;
  return { ...evidence, missing: missingFrom(parse(evidence.text), fact) };
}

function chooseFix({ stores, holders, fact }: Inquiry, decisive?: Finding): Fix | undefined {
  // The fact may well be in the file that cannot be read, so that comes first.
  if (stores.unreadable && holders.length === 0) return { action: 'repair', target: stores.unreadable };
  return decisive ? decisive.fix : { action: 'add', ...draftEntry(fact.text) };
}

async function describeModel(inquiry: Inquiry): Promise<Diagnosis['model']> {
  const turn = findEmptyClaim(inquiry);
  const name = turn?.conversation.model;
  if (!turn || !name) return undefined;
  const emptyClaims = await countEmptyClaims(inquiry.ctx, inquiry.profile, turn).catch(() => 1);
  return { name, emptyClaims, recurs: emptyClaims > 1 };
}
