import { readRelease } from '@/server/hermes/release';
import { findMention } from '@/server/rules/meaning/passage';
import { blockingRules } from '@/server/rules/memory/scan';
import { STORES } from '@/server/rules/targets';
import { readOpenChats } from '../../sessions/open-chats';
import { linkTo, show, unknown, type Finding } from '../findings';
import { contradicting, type Inquiry, type Patient } from '../inquiry';
import type { Evidence, Fix } from '../schemas';
import { hasConversations } from '../turns';
import { addFact, isLeftOut } from './in-conversations';

// Is it saved, and does it reach the model?

type OpenChats = Awaited<ReturnType<typeof readOpenChats>>;

const NOT_APPLICABLE: Finding = { status: 'skipped', code: 'not_applicable' };

export function checkMemory({ profile, stores, judged, holders, turns, fact }: Inquiry): Finding {
  const inFile = (entries: typeof stores.entries) => ({
    values: { file: STORES[entries[0]?.target ?? 'memory'].fileName },
    evidence: show('entry', profile, entries),
  });
  if (holders.length > 0) return { status: 'ok', code: 'memory_found', ...inFile(holders), verdict: 'saved' };
  if (stores.problems[0]) return unknown(stores.problems[0]);
  const fix = addFact(fact);
  const evidence = show('entry', profile, contradicting(judged));
  const count = evidence.length;
  if (count > 0)
    return { status: 'problem', code: 'memory_near', values: { count }, evidence, verdict: 'contradicted', fix };
  // The model words an entry its own way, so what it saved when it was told this may well be this.
  const answers = turns
    .filter((turn) => findMention(turn.opening.text, fact) && !isLeftOut(turn, fact))
    .flatMap(({ writes }) => writes);
  const answered = stores.entries.filter(({ text }) => answers.some((write) => text.includes(write.text)));
  const doubt = { status: 'warning', verdict: 'unsure', fix } as const;
  if (answered.length > 0) return { ...doubt, code: 'memory_answered', ...inFile(answered) };
  const doubtful = judged.filter(({ relation }) => relation === 'unsure');
  if (doubtful.length > 0) return { ...doubt, code: 'memory_unsure', ...inFile(doubtful) };
  return { status: 'problem', code: 'memory_none' };
}

export function checkScan(inquiry: Inquiry): Finding {
  const [holder] = inquiry.readable;
  if (!holder) return NOT_APPLICABLE;
  if (visibleHolders(inquiry).length > 0) return { status: 'ok', code: 'scan_clear' };
  return {
    status: 'problem',
    code: 'scan_blocked',
    values: { rules: blockingRules(holder.text, readRelease(inquiry.ctx)).join(', ') },
    evidence: show('entry', inquiry.profile, [holder]),
    verdict: 'blocked',
    fix: { action: 'reword', target: holder.target, text: holder.text },
  };
}

export async function checkOpenChats(inquiry: Inquiry): Promise<Finding> {
  const visible = visibleHolders(inquiry);
  if (visible.length === 0) return checkChatsStillHolding(inquiry);
  // An earlier wording will do, as after a merge, but not the same words in the prompt's instructions.
  const knows = (prompt: string) =>
    visible.some(({ text }) => prompt.includes(text)) ||
    findMention(/═{46}[^]*/.exec(prompt)?.[0] ?? '', inquiry.fact) !== undefined;
  return checkChats(inquiry, 'chats_current', (chats) => {
    const stale = chats.filter(
      ({ prompt, missing }) =>
        prompt !== null && !knows(prompt) && visible.every(({ text }) => missing.some((entry) => entry.text === text)),
    );
    const fix = adviseNewChat(stale);
    return stale[0] && { status: 'problem', code: 'chats_stale', ...showChats(stale), verdict: 'stale_snapshot', fix };
  });
}

/** With no fact in mind: is any open chat behind the files? */
export function checkChatsAreFresh(patient: Patient): Promise<Finding> {
  return checkChats(patient, 'chats_fresh', (chats) => {
    const behind = chats.filter(({ adviseNew }) => adviseNew);
    const count = behind.filter(({ outdated }) => outdated.length > 0).length;
    const found: Finding = {
      status: 'warning',
      code: 'chats_behind',
      ...showChats(behind),
      fix: adviseNewChat(behind),
    };
    return count > 0 ? { ...found, code: 'chats_outdated', values: { count } } : behind[0] && found;
  });
}

/** All is well only if `findFault` finds none, and every chat's prompt could be read. */
async function checkChats(
  { ctx, profile }: Patient,
  ifWell: Finding['code'],
  findFault: (chats: OpenChats['chats']) => Finding | undefined,
): Promise<Finding> {
  if (!hasConversations(ctx, profile)) return { status: 'unknown', code: 'no_conversations' };
  const { chats, problems } = await readOpenChats(ctx, profile);
  const fault = findFault(chats) ?? (problems[0] && unknown(problems[0]));
  if (fault) return fault;
  const count = chats.filter(({ prompt }) => prompt === null).length;
  if (count > 0) return { status: 'unknown', code: 'chats_unknown', values: { count } };
  return chats.length > 0 ? { status: 'ok', code: ifWell } : { status: 'none', code: 'chats_none' };
}

/** A fact that is gone from the files lives on in the chats that were open then. */
async function checkChatsStillHolding({ ctx, profile, holders, isHeldBy }: Inquiry): Promise<Finding> {
  if (holders.length > 0) return NOT_APPLICABLE;
  const holding = (await readOpenChats(ctx, profile)).chats.filter(({ outdated }) => outdated.some(isHeldBy));
  return holding.length > 0 ? { status: 'warning', code: 'chats_still_have', ...showChats(holding) } : NOT_APPLICABLE;
}

function adviseNewChat([first]: OpenChats['chats']): Fix {
  return { action: 'new_chat', agentSession: first?.store === 'hermes' ? undefined : first?.sessionId };
}

function showChats(chats: OpenChats['chats']) {
  const evidence = chats.map((chat): Evidence => ({
    kind: chat.guessed ? 'likely_chat' : 'chat',
    profile: chat.profile,
    text: chat.name ?? chat.title ?? chat.sessionId,
    at: chat.startedAt ?? undefined,
    message: linkTo(chat),
  }));
  return { values: { count: chats.length }, evidence };
}

function visibleHolders({ ctx, readable }: Inquiry) {
  const release = readRelease(ctx);
  return readable.filter(({ text }) => blockingRules(text, release).length === 0);
}
