import type { Command } from 'commander';
import { STORES } from '@/server/rules/targets';
import type { OpenChatList } from '@/server/services/sessions/schemas';
import { oneLine, paint, plural } from '../format';
import { action } from '../invocation';
import { commandPrefix } from '../suggest';
import { describeConversation, reportProblems } from './sessions-shared';

export function registerSessionsOpen(sessions: Command): void {
  sessions
    .command('open')
    .description('list the open chats, and the entries that each has not seen')
    .action(
      action(async ({ ctx, options, profile, print }) => {
        const { listOpenChats } = await import('@/server/services/sessions/open-chats');
        const list = await listOpenChats(ctx, { profile: profile() });
        reportProblems(list.problems, list.chats.length > 0);
        print(list, () => renderOpenChats(list, commandPrefix(options)));
      }),
    );
}

function renderOpenChats({ chats, pruning }: OpenChatList, memdesk: string): string {
  const deletion = `deletes ended conversations after ${pruning.retentionDays} days. Set sessions.auto_prune to false in config.yaml to keep them.`;
  const warning = { on: `Hermes ${deletion}`, default: `Since September 2026, Hermes ${deletion}`, off: '' }[
    pruning.state
  ];
  return [chats.map((chat) => renderOpenChat(chat, memdesk)).join('\n\n') || 'No open chat was detected.', warning]
    .filter(Boolean)
    .join('\n\n');
}

function renderOpenChat(chat: OpenChatList['chats'][number], memdesk: string): string {
  const { missing, promptKnown, heldBy } = chat;
  const lines = [
    `${paint('bold', oneLine(chat.title ?? chat.name ?? 'Untitled', 60))}  ${paint('dim', describeConversation(chat))}`,
    `${plural(chat.totalMessages, 'message')}, ${plural(chat.compactions, 'compaction')}`,
  ];
  if (!promptKnown) lines.push('Its prompt is not stored, so what it has seen is unknown.');
  else if (missing.length === 0) lines.push('It has every current entry.');
  else {
    const advice = heldBy === 'agent' ? `Run "${memdesk} sessions new ${chat.sessionId}"` : 'Send /new in this chat';
    lines.push(paint('yellow', `${advice} to give it ${plural(missing.length, 'entry', 'entries')}:`));
    lines.push(...missing.map(({ target, text }) => `  ${STORES[target].fileName}: ${oneLine(text, 100)}`));
  }
  return lines.join('\n');
}
