import { FACT_CHECKS, VERDICTS } from '@/server/rules/doctor/verdicts';
import { VERDICT_SUMMARIES } from '@/server/rules/doctor/wording';
import { missingFrom, parse, type Parsed } from '@/server/rules/meaning/fact';
import type { Context } from '../context';
import { checkSettings } from './checks/config';
import * as elsewhere from './checks/elsewhere';
import { checkHistory, checkRejections } from './checks/gone';
import * as said from './checks/in-conversations';
import { checkMemory, checkOpenChats, checkScan } from './checks/in-memory';
import { attempt, show, toCheck, type Finding } from './findings';
import { contradicting, openInquiry, type Inquiry } from './inquiry';
import { countEmptyClaims } from './lost-turns';
import type { Check, DiagnoseInput, Diagnosis, Evidence } from './schemas';

const MAX_CLOSEST = 3;
const WHOLE_TEXTS: Evidence['kind'][] = ['entry', 'pending', 'decision', 'revision', 'skill', 'provider'];

const CHECKS: Record<(typeof FACT_CHECKS)[number], (inquiry: Inquiry) => Finding | Promise<Finding>> = {
  settings: checkSettings,
  memory: checkMemory,
  scan: checkScan,
  open_chats: checkOpenChats,
  queue: elsewhere.checkQueue,
  skills: elsewhere.checkSkills,
  provider: elsewhere.checkProvider,
  other_profiles: elsewhere.checkOtherProfiles,
  rejections: checkRejections,
  history: checkHistory,
  tool_calls: said.checkToolCalls,
  claims: said.checkClaims,
  requests: said.checkRequests,
  env: elsewhere.checkEnv,
  mentions: said.checkMentions,
};

/** Runs every check on a fact, and gives the first verdict that applies. */
export async function diagnose(ctx: Context, input: DiagnoseInput): Promise<Diagnosis> {
  const inquiry = await openInquiry(ctx, input);
  const { profile, fact, stores, holders } = inquiry;
  const findings: (Finding & { check: Check })[] = [];
  for (const id of FACT_CHECKS) {
    const finding = await attempt(() => CHECKS[id](inquiry));
    const evidence = finding.evidence?.map((item) => withMissing(item, fact));
    findings.push({ ...finding, check: toCheck(id, { ...finding, evidence, fix: undefined }) });
  }

  const [decisive] = VERDICTS.flatMap((verdict) => findings.filter((finding) => finding.verdict === verdict));
  const verdict = decisive?.verdict ?? 'not_found';
  const evidence = decisive?.check.evidence ?? [];
  const fix = decisive ? decisive.fix : said.addFact(fact);
  // The fact may well be in a file that cannot be read, so repairing that comes first.
  const [unreadable] = holders.length > 0 ? [] : stores.unreadable;
  // After a miss, these are worth a glance, besides those that are shown already.
  const near = holders.length > 0 ? [] : inquiry.judged;
  const closest = near.filter(
    ({ relation, text }) => relation !== 'contradicts' && !evidence.some((shown) => shown.text === text),
  );
  return {
    verdict,
    message: VERDICT_SUMMARIES[verdict],
    fact: input.fact,
    profile: profile.name,
    checks: findings.map(({ check }) => check),
    evidence,
    nearMisses: show('entry', profile, contradicting(near)).map((item) => withMissing(item, fact)),
    closest: show('entry', profile, closest.slice(0, MAX_CLOSEST)),
    fix: unreadable ? { action: 'repair', target: unreadable } : fix,
    model: verdict === 'claimed_not_saved' ? await describeModel(inquiry) : undefined,
    indexing: inquiry.blindSpot?.code === 'still_indexing',
    ...inquiry.judge.report(),
  };
}

/** A judge may find a fact in other words, so those that are not there are named: they may be the point. */
function withMissing(evidence: Evidence, fact: Parsed): Evidence {
  if (!WHOLE_TEXTS.includes(evidence.kind)) return evidence;
  return { ...evidence, missing: missingFrom(parse(evidence.text), fact) };
}

async function describeModel(inquiry: Inquiry): Promise<Diagnosis['model']> {
  const turn = said.findEmptyClaim(inquiry);
  const name = turn?.conversation.model;
  if (!turn || !name) return undefined;
  const emptyClaims = await countEmptyClaims(inquiry.ctx, inquiry.profile, turn).catch(() => 1);
  return { name, emptyClaims, recurs: emptyClaims > 1 };
}
