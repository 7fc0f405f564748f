import { resolveProfile } from '@/server/hermes/profiles';
import { FACT_CHECKS, VERDICTS } from '@/server/rules/doctor/verdicts';
import { VERDICT_SUMMARIES } from '@/server/rules/doctor/wording';
import { missingFrom, parse, type Parsed } from '@/server/rules/meaning/fact';
import type { Context } from '../context';
import { openJudge } from '../meaning/open-judge';
import { readEntryLives } from '../memory/history/entry-lives';
import { checkEnv, checkOtherProfiles, checkProvider, checkQueue, checkSkills } from './checks/elsewhere';
import { checkHistory, checkRejections } from './checks/gone';
import {
  addFact,
  checkClaims,
  checkMentions,
  checkRequests,
  checkToolCalls,
  findEmptyClaim,
} from './checks/in-conversations';
import { checkMemory, checkOpenChats, checkScan, checkSettings } from './checks/in-memory';
import { attempt, toCheck, type Finding } from './findings';
import { openInquiry, showContradicting, showEntry, type Inquiry } from './inquiry';
import { countEmptyClaims } from './lost-turns';
import type { Check, DiagnoseInput, Diagnosis, Evidence, Fix } from './schemas';

const MAX_CLOSEST = 3;
const WHOLE_TEXTS: Evidence['kind'][] = ['entry', 'pending', 'decision', 'revision', 'skill', 'provider'];

/** Runs every check on a fact, and gives the first verdict that applies. */
export async function diagnose(ctx: Context, input: DiagnoseInput): Promise<Diagnosis> {
  const profile = resolveProfile(ctx.home, input.profile);
  const judge = await openJudge(ctx);
  const inquiry = await openInquiry(ctx, profile, parse(input.fact), judge);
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
    nearMisses:
      inquiry.holders.length > 0
        ? []
        : showContradicting(profile, inquiry.judged).map((item) => withMissing(item, inquiry.fact)),
    closest: findClosest(inquiry, decisive?.check.evidence ?? []),
    fix: chooseFix(inquiry, decisive),
    model: verdict === 'claimed_not_saved' ? await describeModel(inquiry) : undefined,
    indexing: inquiry.blindSpot?.code === 'still_indexing',
    ...judge.report(),
  };
}

/** After a miss, the entries that are worth a glance, besides those that are shown already. */
function findClosest({ profile, holders, judged }: Inquiry, shown: readonly Evidence[]): Evidence[] {
  return (holders.length > 0 ? [] : judged)
    .filter(({ relation, text }) => relation !== 'contradicts' && !shown.some((item) => item.text === text))
    .slice(0, MAX_CLOSEST)
    .map((entry) => showEntry(profile, entry));
}

/** A judge may find a fact in other words, so those that are not there are named: they may be the point. */
function withMissing(evidence: Evidence, fact: Parsed): Evidence {
  if (!WHOLE_TEXTS.includes(evidence.kind)) return evidence;
  return { ...evidence, missing: missingFrom(parse(evidence.text), fact) };
}

function chooseFix({ stores, holders, fact }: Inquiry, decisive?: Finding): Fix | undefined {
  // The fact may well be in the file that cannot be read, so that comes first.
  if (stores.unreadable && holders.length === 0) return { action: 'repair', target: stores.unreadable };
  return decisive ? decisive.fix : addFact(fact);
}

async function describeModel(inquiry: Inquiry): Promise<Diagnosis['model']> {
  const turn = findEmptyClaim(inquiry);
  const name = turn?.conversation.model;
  if (!turn || !name) return undefined;
  const emptyClaims = await countEmptyClaims(inquiry.ctx, inquiry.profile, turn).catch(() => 1);
  return { name, emptyClaims, recurs: emptyClaims > 1 };
}
