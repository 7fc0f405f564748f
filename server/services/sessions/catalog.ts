import { toIsoTime } from '@/server/rules/sessions/decode';
import { groupLineages, type Lineage } from '@/server/rules/sessions/lineage';
import type { Context, Resource } from '../context';
import type { Conversation } from './schemas';
import { stampOf, type Scope } from './scopes';
import type { SessionReader } from './source';

const catalogs: Resource<Map<string, { stamp?: string; lineages: Lineage[] }>> = { open: () => new Map() };

/** All of a scope's conversations. They are listed again only when the source has changed. */
export async function readLineages(ctx: Context, scope: Scope, reader: SessionReader): Promise<Lineage[]> {
  const stamp = stampOf(ctx, scope);
  const known = ctx.use(catalogs).get(scope.file);
  if (known && known.stamp === stamp && !stamp?.endsWith('?')) return known.lineages;
  const lineages = groupLineages(await reader.sessions());
  ctx.use(catalogs).set(scope.file, { stamp, lineages });
  return lineages;
}

export function findLineage(lineages: readonly Lineage[], sessionId: string): Lineage | undefined {
  return lineages.find(({ members }) => members.some((member) => member.id === sessionId));
}

export function lastActiveAt({ members }: Lineage): number {
  return members.reduce((latest, member) => Math.max(latest, member.lastActiveAt ?? 0), 0);
}

export function describeLineage({ profile, source }: Scope, lineage: Lineage): Conversation {
  const { root, members, kind } = lineage;
  const latest = members.at(-1) ?? root;
  return {
    profile: profile.name,
    store: source.name,
    sessionId: root.id,
    sessionIds: members.map((member) => member.id),
    title: members.findLast((member) => member.title)?.title ?? null,
    source: root.source,
    kind,
    model: latest.model ?? root.model,
    startedAt: toIsoTime(root.startedAt),
    endedAt: toIsoTime(latest.endedAt),
    endReason: latest.endReason,
    lastActiveAt: toIsoTime(lastActiveAt(lineage) || null),
    messageCount: members.reduce((sum, member) => sum + member.messageCount, 0),
    archived: latest.archived ?? false,
  };
}
