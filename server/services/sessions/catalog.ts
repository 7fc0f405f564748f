import { toIsoTime } from '@/server/rules/sessions/decode';
import type { Lineage } from '@/server/rules/sessions/lineage';
import type { StoreMark } from '@/server/rules/sessions/stored';
import type { Context, Resource } from '../context';
import { listChanges, readLineagesOf, REST_MS_PER_SESSION } from './follow';
import type { Conversation } from './schemas';
import { stampOf, type Scope } from './scopes';
import type { SessionReader } from './source';

const catalogs: Resource<Map<string, Catalog>> = { open: () => new Map() };

/** A scope's conversations, kept in memory. */
export class Catalog {
  readonly lineages = new Set<Lineage>();
  private readonly bySession = new Map<string, Lineage>();
  private seen?: { stamp?: string; identity?: string; mark?: StoreMark; isWhole: boolean };
  private listedAt = 0;
  private turn: Promise<unknown> = Promise.resolve();

  static async read(ctx: Context, scope: Scope, reader: SessionReader): Promise<Catalog> {
    const catalog = ctx.use(catalogs).get(scope.file) ?? new Catalog();
    ctx.use(catalogs).set(scope.file, catalog);
    const follow = () => catalog.follow(reader, stampOf(ctx, scope), scope.source.identity?.(ctx, scope.profile));
    await (catalog.turn = catalog.turn.then(follow, follow));
    return catalog;
  }

  /** Reads these again, if an old conversation may have changed unseen. */
  async refresh(reader: SessionReader, ids: readonly string[]): Promise<void> {
    if (!this.seen?.isWhole) this.replace(await readLineagesOf(reader, ids));
  }

  activeSince(seconds: number): string[] {
    const ids: string[] = [];
    for (const lineage of this.lineages)
      if (lastActiveAt(lineage) >= seconds) ids.push(...lineage.members.map(({ id }) => id));
    return ids;
  }

  private async follow(reader: SessionReader, stamp: string | undefined, identity: string | undefined): Promise<void> {
    const isRested = performance.now() - this.listedAt >= this.bySession.size * REST_MS_PER_SESSION;
    const { seen } = this;
    if (seen && seen.stamp === stamp && !stamp?.endsWith('?') && (seen.isWhole || !isRested)) return;
    const { lineages, mark, isWhole } = await listChanges(reader, {
      mark: isRested || seen?.identity !== identity ? undefined : seen?.mark,
      countAmong: (ids) => ids.filter((id) => this.bySession.has(id)).length,
    });
    if (isWhole) {
      this.lineages.clear();
      this.bySession.clear();
      this.listedAt = performance.now();
    }
    this.replace(lineages);
    this.seen = { stamp, identity, mark, isWhole };
  }

  private replace(lineages: readonly Lineage[]): void {
    for (const lineage of lineages) {
      for (const { id } of lineage.members) {
        const earlier = this.bySession.get(id);
        if (earlier) this.lineages.delete(earlier);
        this.bySession.set(id, lineage);
      }
      this.lineages.add(lineage);
    }
  }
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
