import { platformOf } from '@/server/hermes/memory-settings';
import { readRelease } from '@/server/hermes/release';
import { findMention } from '@/server/rules/meaning/passage';
import { blockingRules } from '@/server/rules/memory/scan';
import { STORES } from '@/server/rules/targets';
import { readOpenChats } from '../../sessions/open-chats';
import type { Conversation, OpenChatList } from '../../sessions/schemas';
import { unknown, type Finding } from '../findings';
import { showContradicting, showEntry, type Inquiry } from '../inquiry';
import type { StoredText } from '../places';
import type { Evidence, Fix } from '../schemas';
import { hasConversations, linkTo } from '../turns';
import { platformsOff } from './config';
import { checkCronRuns } from './cron';
import { addFact, isLeftOut } from './in-conversations';

// Is it saved, and does it reach the model?

const NOT_APPLICABLE: Finding = { status: 'skipped', code: 'not_applicable' };
const ENABLES = { memory: { memoryEnabled: true }, user: { userEnabled: true } };

export function checkSettings(inquiry: Inquiry): Finding {
  const { profile, settings, holders } = inquiry;
  if (settings.problem) return unknown(settings.problem);
  const [holder] = holders;
  const target = holder?.target ?? 'memory';
  const isStoreOff = holder ? readableHolders(inquiry).length === 0 : !settings.stores.memory.enabled;
  const isToolOff = !holder && settings.toolsetDisabled;
  const platforms = holder ? [] : platformsToBlame(inquiry);
  if (!isStoreOff && !isToolOff) {
    if (platforms.length > 0) return { ...platformsOff(platforms), status: 'problem', verdict: 'disabled' };
    if (settings.toolsetDisabled) return { status: 'warning', code: 'settings_toolset_off' };
    const elsewhere = settings.toolsetOffFor.length > 0 ? platformsOff(settings.toolsetOffFor) : undefined;
    return checkCronRuns(inquiry) ?? elsewhere ?? { status: 'ok', code: 'settings_on' };
  }
  const storeCode = isToolOff ? 'settings_both_off' : 'settings_store_off';
  return {
    status: 'problem',
    code: isStoreOff ? storeCode : 'settings_toolset_off',
    values: { file: STORES[target].fileName },
    evidence: holders.map((entry) => showEntry(profile, entry)),
    verdict: 'disabled',
    fix: {
      action: 'enable',
      values: {
        ...(isStoreOff && ENABLES[target]),
        ...(isToolOff && { toolsetDisabled: false }),
        ...(platforms.length > 0 && { toolsetOnFor: platforms }),
      },
    },
  };
}

/** A platform without the tool explains only what was said there. With no conversation to go by, that is the terminal. */
function platformsToBlame({ settings, turns }: Inquiry): string[] {
  const used = turns.flatMap(({ conversation: { store, source } }) => (store === 'hermes' ? platformOf(source) : []));
  return settings.toolsetOffFor.filter((platform) => (turns.length > 0 ? used.includes(platform) : platform === 'cli'));
}

export function checkMemory({ profile, stores, judged, holders, turns, fact }: Inquiry): Finding {
  const [holder] = holders;
  if (holder) {
    return {
      status: 'ok',
      code: 'memory_found',
      values: { file: STORES[holder.target].fileName },
      evidence: holders.map((entry) => showEntry(profile, entry)),
      verdict: 'saved',
    };
  }
  if (stores.problem) return unknown(stores.problem);
  const evidence = showContradicting(profile, judged);
  if (evidence.length > 0) {
    return {
      status: 'problem',
      code: 'memory_near',
      values: { count: evidence.length },
      evidence,
      verdict: 'contradicted',
      fix: addFact(fact),
    };
  }
  // The model words an entry its own way, so what it saved when it was told this may well be this.
  const answers = turns
    .filter((turn) => findMention(turn.opening.text, fact) && !isLeftOut(turn, fact))
    .flatMap(({ writes }) => writes);
  const answered = stores.entries.filter(({ text }) => answers.some((write) => text.includes(write.text)));
  const doubtful = answered.length > 0 ? answered : judged.filter(({ relation }) => relation === 'unsure');
  if (!doubtful[0]) return { status: 'problem', code: 'memory_none' };
  return {
    status: 'warning',
    code: answered.length > 0 ? 'memory_answered' : 'memory_unsure',
    values: { file: STORES[doubtful[0].target].fileName },
    evidence: doubtful.map((entry) => showEntry(profile, entry)),
    verdict: 'unsure',
    fix: addFact(fact),
  };
}

export function checkScan(inquiry: Inquiry): Finding {
  const [holder] = readableHolders(inquiry);
  if (!holder) return NOT_APPLICABLE;
  if (visibleHolders(inquiry).length > 0) return { status: 'ok', code: 'scan_clear' };
  return {
    status: 'problem',
    code: 'scan_blocked',
    values: { rules: blockingRules(holder.text, readRelease(inquiry.ctx)).join(', ') },
    evidence: [showEntry(inquiry.profile, holder)],
    verdict: 'blocked',
    fix: { action: 'reword', target: holder.target, text: holder.text },
  };
}

export async function checkOpenChats(inquiry: Inquiry): Promise<Finding> {
  const { ctx, profile, fact } = inquiry;
  const visible = visibleHolders(inquiry);
  if (visible.length === 0) return checkChatsStillHolding(inquiry);
  if (!hasConversations(ctx, profile)) return { status: 'unknown', code: 'no_conversations' };
  const { chats, problems } = await readOpenChats(ctx, profile);
  // An earlier wording will do, as after a merge, but not the same words in the prompt's instructions.
  const knows = (prompt: string) =>
    visible.some(({ text }) => prompt.includes(text)) ||
    findMention(/═{46}[^]*/.exec(prompt)?.[0] ?? '', fact) !== undefined;
  const stale = chats.filter(
    ({ prompt, missing }) =>
      prompt !== null && !knows(prompt) && visible.every(({ text }) => missing.some((entry) => entry.text === text)),
  );
  if (stale.length > 0) {
    const evidence = stale.map(showChat);
    const values = { count: stale.length };
    return {
      status: 'problem',
      code: 'chats_stale',
      values,
      evidence,
      verdict: 'stale_snapshot',
      fix: adviseNewChat(stale),
    };
  }
  if (problems[0]) return unknown(problems[0]);
  const count = chats.filter(({ prompt }) => prompt === null).length;
  if (count > 0) return { status: 'unknown', code: 'chats_unknown', values: { count } };
  return chats.length > 0 ? { status: 'ok', code: 'chats_current' } : { status: 'none', code: 'chats_none' };
}

/** A fact that is gone from the files lives on in the chats that were open then. */
async function checkChatsStillHolding({ ctx, profile, holders, isHeldBy }: Inquiry): Promise<Finding> {
  const { chats } = holders.length === 0 ? await readOpenChats(ctx, profile) : { chats: [] };
  const holding = chats.filter(({ outdated }) => outdated.some(({ text }) => isHeldBy({ text })));
  if (holding.length === 0) return NOT_APPLICABLE;
  return {
    status: 'warning',
    code: 'chats_still_have',
    values: { count: holding.length },
    evidence: holding.map(showChat),
  };
}

export function adviseNewChat([first]: readonly Conversation[]): Fix {
  return { action: 'new_chat', agentSession: first?.store === 'hermes' ? undefined : first?.sessionId };
}

export function showChat(chat: OpenChatList['chats'][number]): Evidence {
  const { profile, name, title, sessionId, startedAt, guessed } = chat;
  return {
    kind: guessed ? 'likely_chat' : 'chat',
    profile,
    text: name ?? title ?? sessionId,
    at: startedAt ?? undefined,
    message: linkTo(chat),
  };
}

function readableHolders({ holders, settings }: Inquiry): StoredText[] {
  return holders.filter(({ target }) => settings.stores[target].enabled);
}

function visibleHolders(inquiry: Inquiry): StoredText[] {
  const release = readRelease(inquiry.ctx);
  return readableHolders(inquiry).filter(({ text }) => blockingRules(text, release).length === 0);
}
