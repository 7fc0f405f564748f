import type { Entry } from '@/server/rules/sessions/chat-memory';
import { STORES } from '@/server/rules/targets';
import type { Context } from '@/server/services/context';
import type { OpenChatList } from '@/server/services/sessions/schemas';
import { command, type Command } from '../../command';
import { lines, note, oneLine, paint, paragraphs, plural } from '../../format';
import { describeConversation, reportProblems } from './shared';

type OpenChat = OpenChatList['chats'][number];

const GUESSES = {
  process: 'Likely open: Hermes is running, and this chat has been used since it started.',
  gateway: 'Likely open: the gateway is running, and an API client has used this chat lately.',
};

export function registerSessionsOpen(sessions: Command): void {
  command(sessions, 'open', 'list the open chats, and how each differs from the memory files').run(
    async ({ ctx, profile, print }) => {
      const { listOpenChats } = await import('@/server/services/sessions/open-chats');
      const list = await listOpenChats(ctx, { profile });
      reportProblems(list.problems, list.chats.length > 0);
      print(list, renderOpenChats);
    },
  );
}

/** After an entry has been deleted or changed. The write is done, so a failure to look is not the command's. */
export async function noteChatsHolding(ctx: Context, profile: string, entry: string, memdesk: string): Promise<void> {
  const { listOpenChats } = await import('@/server/services/sessions/open-chats');
  const list = await listOpenChats(ctx, { profile }).catch(() => undefined);
  const holders = list?.chats.filter(({ outdated }) => outdated.some(({ text }) => text === entry)) ?? [];
  if (holders.length === 0) return;
  const chats = plural(holders.length, holders.some(({ guessed }) => guessed) ? 'likely open chat' : 'open chat');
  note(`${chats} still ${holders.length === 1 ? 'has' : 'have'} the old entry. See "${memdesk} sessions open".`);
}

function renderOpenChats({ chats, otherTerminals, pruning }: OpenChatList, memdesk: string): string {
  const keeping = pruning.archive
    ? 'The archive keeps them.'
    : `To keep them, run "${memdesk} sessions archive on", or set sessions.auto_prune to false in config.yaml.`;
  const deletion = `deletes ended conversations after ${pruning.retentionDays} days. ${keeping}`;
  const warnings = { on: `Hermes ${deletion}`, default: `Since September 2026, Hermes ${deletion}`, off: '' };
  const terminals = plural(otherTerminals, chats.length > 0 ? 'more terminal' : 'terminal');
  return paragraphs(
    chats.map((chat) => renderOpenChat(chat, memdesk)),
    otherTerminals > 0 && `Hermes is open in ${terminals}, with no turn yet or in a chat that cannot be identified.`,
    chats.length + otherTerminals === 0 && 'No open chat was detected.',
    warnings[pruning.state],
  );
}

function renderOpenChat(chat: OpenChat, memdesk: string): string {
  return lines(
    `${paint('bold', oneLine(chat.title ?? chat.name ?? 'Untitled', 60))}  ${paint('dim', describeConversation(chat))}`,
    `${plural(chat.totalMessages, 'message')}, ${plural(chat.compactions, 'compaction')}`,
    chat.guessed && GUESSES[chat.heldBy === 'gateway' ? 'gateway' : 'process'],
    chat.promptKnown ? renderDifference(chat, memdesk) : 'Its prompt is not stored, so what it has seen is unknown.',
  );
}

function renderDifference({ adviseNew, missing, outdated, heldBy, sessionId }: OpenChat, memdesk: string): string {
  if (!adviseNew) return 'It has every current entry, and no other.';
  const advice =
    heldBy === 'agent' ? `Run "${memdesk} sessions new ${sessionId}"` : 'Send /new or /compress in this chat';
  return lines(
    renderEntries(outdated, (entries) => `This chat still has ${entries} since deleted or changed:`),
    renderEntries(missing, (entries) => `It lacks ${entries}:`),
    `${advice} to give it memory as it is now.`,
  );
}

function renderEntries(entries: readonly Entry[], heading: (counted: string) => string): string[] {
  if (entries.length === 0) return [];
  return [
    paint('yellow', heading(plural(entries.length, 'entry', 'entries'))),
    ...entries.map(({ target, text }) => `  ${STORES[target].fileName}: ${oneLine(text, 100)}`),
  ];
}
