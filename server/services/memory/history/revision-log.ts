import fs from 'node:fs';
import type { Transaction } from '@/server/storage/database';
import { sha256 } from '@/server/system/hash';
import type { Context } from '../../context';
import { blankErased } from './content';
import type { Store } from './revisions';

export interface Origin {
  /** Shown in history: "edit", "undo", "approval" and so on. */
  cause: string;
  /** Lets `findLandedRevision` tell later, even after a crash, whether this write happened. */
  reference?: string;
  /** Writes that share this are one change in history, with one undo. */
  action?: string;
}

/** A query takes at most 999 values. */
const IDS_PER_QUERY = 500;

type Intent = Origin & { tempFile?: string };

/** The recorded states of one memory file. All but `isCurrent` expect history to be held. */
export class RevisionLog {
  private readonly store: { profilePath: string; target: string };

  constructor(
    private readonly ctx: Context,
    private readonly database: Transaction,
    { profile, target }: Store,
  ) {
    this.store = { profilePath: profile.key, target };
  }

  async isCurrent(bytes: Uint8Array): Promise<boolean> {
    const head = await this.head();
    return head !== null && head.tempFile === null && head.hash === sha256(bytes);
  }

  /** Settles a write that a crash left open, and records the file if someone else has changed it. */
  async observe(bytes: Uint8Array): Promise<void> {
    let head = await this.head();
    if (head?.tempFile) {
      await settleRevisions(this.database, [{ id: head.id, tempFile: head.tempFile }], !fs.existsSync(head.tempFile));
      head = await this.head();
    }
    if (head?.hash === sha256(bytes)) return;
    await this.append(head, bytes, { actorKind: 'outside', cause: head ? 'outside' : 'baseline' });
  }

  /** Records the context's actor as about to write `content`, and gives the revision's id. */
  async begin(content: Uint8Array, intent: Intent, undoes: readonly number[] = []): Promise<number> {
    const { actor } = this.ctx;
    const actorName = actor.kind === 'agent' ? actor.name : undefined;
    const id = await this.append(await this.head(), content, { actorKind: actor.kind, actorName, ...intent });
    for (let start = 0; start < undoes.length; start += IDS_PER_QUERY) {
      const ids = undoes.slice(start, start + IDS_PER_QUERY);
      await this.database.revision.updateMany({ where: { id: { in: ids } }, data: { undoneBy: id } });
    }
    return id;
  }

  private head() {
    return this.database.revision.findFirst({
      where: this.store,
      orderBy: { sequence: 'desc' },
      select: { id: true, sequence: true, hash: true, tempFile: true },
    });
  }

  private async append(
    head: { sequence: number } | null,
    bytes: Uint8Array,
    origin: { actorKind: string; actorName?: string } & Intent,
  ): Promise<number> {
    const data = {
      ...this.store,
      ...origin,
      sequence: (head?.sequence ?? 0) + 1,
      content: await blankErased(this.database, bytes),
      hash: sha256(bytes),
      createdAt: this.ctx.now(),
    };
    return (await this.database.revision.create({ data, select: { id: true } })).id;
  }
}

/** Marks writes as landed, or clears them away. One may have got as far as its row, its temporary file, or neither. */
export async function settleRevisions(
  database: Transaction,
  writes: readonly { id?: number; tempFile?: string }[],
  landed: boolean,
): Promise<void> {
  const ids = writes.flatMap(({ id }) => id ?? []);
  const where = { id: { in: ids } };
  // The rows go first: without its file, a row would pass for a write that landed.
  if (ids.length > 0) {
    await (landed
      ? database.revision.updateMany({ where, data: { tempFile: null } })
      : database.revision.deleteMany({ where }));
  }
  if (!landed) for (const { tempFile } of writes) if (tempFile) fs.rmSync(tempFile, { force: true });
}
