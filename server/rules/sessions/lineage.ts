import type { StoredSession } from './stored';

export const CONVERSATION_KINDS = ['chat', 'cron', 'subagent'] as const;
export type ConversationKind = (typeof CONVERSATION_KINDS)[number];

/** A session and those that continued it after a compression, oldest first. */
export interface Lineage {
  root: StoredSession;
  members: StoredSession[];
  kind: ConversationKind;
}

const HIDDEN_SOURCES = ['subagent', 'tool', 'kanban'];
const RESET_REASONS = [
  'session_reset',
  'session_switch',
  'idle',
  'daily',
  'suspended',
  'resume_pending_expired',
  'new_session',
];

/** Only compression joins sessions. A branch, or what follows `/new`, is a conversation of its own. */
export function groupLineages(sessions: readonly StoredSession[]): Lineage[] {
  const byId = new Map(sessions.map((session) => [session.id, session]));
  const parentOf = (session: StoredSession) =>
    session.parentId && session.parentId !== session.id ? byId.get(session.parentId) : undefined;
  const continuations = new Map<string, StoredSession[]>();
  const roots: StoredSession[] = [];
  for (const session of sessions) {
    const parent = parentOf(session);
    if (!parent || relationTo(parent, session) !== 'compression') roots.push(session);
    else continuations.set(parent.id, [...(continuations.get(parent.id) ?? []), session]);
  }

  const placed = new Set<StoredSession>();
  const lineages: Lineage[] = [];
  // Sessions in a cycle have no root, so whichever is left over stands in for one.
  for (const root of [...roots, ...sessions]) {
    if (placed.has(root)) continue;
    const members = new Set([root]);
    for (const member of members) {
      placed.add(member);
      const next = continuations.get(member.id)?.filter((child) => !placed.has(child));
      next?.sort((a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0)).forEach((child) => members.add(child));
    }
    lineages.push({ root, members: [...members], kind: kindOf(root, parentOf(root)) });
  }
  return lineages;
}

function relationTo(parent: StoredSession, child: StoredSession): NonNullable<StoredSession['link']> | 'compression' {
  if (child.link) return child.link;
  if (child.source === 'tool' || (child.source === 'subagent' && parent.source !== 'subagent')) return 'delegate';
  if (parent.endReason === 'compression') return 'compression';
  if (parent.endReason === 'branched' && (parent.endedAt ?? 0) <= (child.startedAt ?? Infinity)) return 'branch';
  const sameChat = Boolean(child.chatKey) && child.chatKey === parent.chatKey;
  return sameChat && RESET_REASONS.includes(parent.endReason ?? '') ? 'reset' : 'delegate';
}

/** A child whose parent was pruned stays in view unless it says that it is a subagent. */
function kindOf(root: StoredSession, parent: StoredSession | undefined): ConversationKind {
  const relation = parent ? relationTo(parent, root) : root.link;
  if (relation === 'delegate' || HIDDEN_SOURCES.includes(root.source)) return 'subagent';
  return root.source === 'cron' ? 'cron' : 'chat';
}

/** Naming one of the hidden sources in a filter is a way of asking for subagents. */
export function sourceFilter(sources: readonly string[] = [], subagents = false) {
  const showsAll = subagents || sources.some((source) => HIDDEN_SOURCES.includes(source));
  return (source: string, kind: ConversationKind) =>
    (sources.length === 0 || sources.includes(source)) && (showsAll || kind !== 'subagent');
}

export function sessionsOf(lineages: readonly Lineage[]): StoredSession[] {
  return lineages.flatMap(({ members }) => members);
}

export function lastActiveAt({ members }: Lineage): number {
  return members.reduce((latest, member) => Math.max(latest, member.lastActiveAt ?? 0), 0);
}
