import type { Command } from 'commander';
import type { Entry } from '@/server/rules/sessions/chat-memory';
import { STORES } from '@/server/rules/targets';
import type { Context } from '@/server/services/context';
import type { OpenChatList } from '@/server/services/sessions/schemas';
import { oneLine, paint, plural } from '../../format';
import { action, note } from '../../invocation';
import { commandPrefix } from '../../suggest';
import { describeConversation, reportProblems } from './shared';

const GUESSES = {
  process: 'Likely open: Hermes is running, and this chat has been used since it started.',
  gateway: 'Likely open: the gateway is running, and an API client has used this chat lately.',
};

export function registerSessionsOpen(sessions: Command): void {
  sessions
    .command('open')
    .description('list the open chats, and how each differs from the memory files')
    .action(
      action(async ({ ctx, options, profile, print }) => {
        const { listOpenChats } = await import('@/server/services/sessions/open-chats');
        const list = await listOpenChats(ctx, { profile: profile() });
        reportProblems(list.problems, list.chats.length > 0);
        print(list, () => renderOpenChats(list, commandPrefix(options)));
      }),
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
  const warning = { on: `Hermes ${deletion}`, default: `Since September 2026, Hermes ${deletion}`, off: '' }[
    pruning.state
  ];
  const listed = chats.map((chat) => renderOpenChat(chat, memdesk));
  if (otherTerminals > 0) {
    const terminals = plural(otherTerminals, chats.length > 0 ? 'more terminal' : 'terminal');
    listed.push(`Hermes is open in ${terminals}, with no turn yet or in a chat that cannot be identified.`);
  }
  return [listed.join('\n\n') || 'No open chat was detected.', warning].filter(Boolean).join('\n\n');
}

function renderOpenChat(chat: OpenChatList['chats'][number], memdesk: string): string {
  const { missing, outdated, promptKnown, heldBy } = chat;
  const lines = [
    `${paint('bold', oneLine(chat.title ?? chat.name ?? 'Untitled', 60))}  ${paint('dim', describeConversation(chat))}`,
    `${plural(chat.totalMessages, 'message')}, ${plural(chat.compactions, 'compaction')}`,
  ];
  if (chat.guessed) lines.push(GUESSES[heldBy === 'gateway' ? 'gateway' : 'process']);
  if (!promptKnown) lines.push('Its prompt is not stored, so what it has seen is unknown.');
  else if (!chat.adviseNew) lines.push('It has every current entry, and no other.');
  else {
    const advice =
      heldBy === 'agent' ? `Run "${memdesk} sessions new ${chat.sessionId}"` : 'Send /new or /compress in this chat';
    lines.push(
      ...renderEntries(outdated, (entries) => `This chat still has ${entries} since deleted or changed:`),
      ...renderEntries(missing, (entries) => `It lacks ${entries}:`),
      `${advice} to give it memory as it is now.`,
    );
  }
  return lines.join('\n');
}

function renderEntries(entries: readonly Entry[], heading: (counted: string) => string): string[] {
  if (entries.length === 0) return [];
  return [
    paint('yellow', heading(plural(entries.length, 'entry', 'entries'))),
    ...entries.map(({ target, text }) => `  ${STORES[target].fileName}: ${oneLine(text, 100)}`),
  ];
}
