import { remembering } from '@/server/rules/remembering';
import { toIsoTime } from '@/server/rules/sessions/decode';
import { lastActiveAt, sessionsOf, type Lineage } from '@/server/rules/sessions/lineage';
import { sum } from '@/server/rules/sessions/lists';
import type { SessionReader, StoreMark } from '@/server/rules/sessions/stored';
import type { Resource } from '../context';
import { listChanges, readLineagesOf, REST_MS_PER_SESSION } from './follow';
import type { Conversation } from './schemas';
import type { Scope } from './scopes';

const catalogs: Resource<(file: string) => Catalog> = { open: () => remembering(() => new Catalog()) };

/** A scope's conversations, kept in memory. */
export class Catalog {
  readonly lineages = new Set<Lineage>();
  private readonly bySession = new Map<string, Lineage>();
  private seen?: { stamp?: string; identity: string; mark?: StoreMark; isWhole: boolean };
  private listedAt = 0;
  private turn: Promise<unknown> = Promise.resolve();

  static async read(scope: Scope, reader: SessionReader): Promise<Catalog> {
    const catalog = scope.ctx.use(catalogs)(scope.file);
    const follow = () => catalog.follow(reader, scope.stamp(), scope.source.identity(scope.profile));
    await (catalog.turn = catalog.turn.then(follow, follow));
    return catalog;
  }

  /** Reads these again, if an old conversation may have changed unseen. */
  async refresh(reader: SessionReader, ids: readonly string[]): Promise<void> {
    if (!this.seen?.isWhole) this.replace(await readLineagesOf(reader, ids));
  }

  activeSince(seconds: number): string[] {
    return sessionsOf([...this.lineages].filter((lineage) => lastActiveAt(lineage) >= seconds)).map(({ id }) => id);
  }

  private async follow(reader: SessionReader, stamp: string | undefined, identity: string): Promise<void> {
    const isRested = performance.now() - this.listedAt >= this.bySession.size * REST_MS_PER_SESSION;
    const { seen } = this;
    if (seen && seen.stamp === stamp && !stamp?.endsWith('?') && (seen.isWhole || !isRested)) return;
    const since = isRested || seen?.identity !== identity ? undefined : seen.mark;
    const countKnown = (ids: string[]) => ids.filter((id) => this.bySession.has(id)).length;
    const { lineages, mark, isWhole } = await listChanges(reader, since, countKnown);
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
    messageCount: sum(members, (member) => member.messageCount),
    archived: latest.archived ?? false,
  };
}
