import fs from 'node:fs';
import type { Profile } from '@/server/hermes/profiles';
import type { Target } from '@/server/rules/targets';
import { isUniqueViolation, type Database } from '@/server/storage/database';
import { loadErasures, redact } from '@/server/storage/erasures';
import { sha256 } from '@/server/system/hash';
import type { Context } from '../../context';
import { rewriteText } from './content';

interface Head {
  id: number;
  sequence: number;
  hash: string;
  tempFile: string | null;
}

interface Intent {
  cause: string;
  reference?: string;
  tempFile: string;
}

/** The recorded states of one memory file. All but `isCurrent` expect the store's lock to be held. */
export class RevisionLog {
  private constructor(
    private readonly ctx: Context,
    private readonly database: Database,
    private readonly store: { profilePath: string; target: Target },
  ) {}

  static async open(ctx: Context, profile: Profile, target: Target): Promise<RevisionLog> {
    return new RevisionLog(ctx, await ctx.db(), { profilePath: profile.key, target });
  }

  async isCurrent(bytes: Uint8Array): Promise<boolean> {
    const head = await this.head();
    return head !== null && head.tempFile === null && head.hash === sha256(bytes);
  }

  /** Settles a write that a crash left open, and records the file if someone else has changed it. */
  async observe(bytes: Uint8Array): Promise<void> {
    let head = await this.head();
    if (head?.tempFile) {
      await this.settle({ id: head.id, tempFile: head.tempFile }, !fs.existsSync(head.tempFile));
      head = await this.head();
    }
    if (head?.hash === sha256(bytes)) return;
    try {
      await this.append(head, bytes, { actorKind: 'outside', cause: head ? 'outside' : 'baseline' });
    } catch (error) {
      // Before any lock file exists, two observers can race. The other one recorded it.
      if (!isUniqueViolation(error)) throw error;
    }
  }

  /** Records the context's actor as about to write `content`, and gives the revision's id. */
  async begin(content: Uint8Array, intent: Intent): Promise<number> {
    const { actor } = this.ctx;
    const actorName = actor.kind === 'agent' ? actor.name : undefined;
    return this.append(await this.head(), content, { actorKind: actor.kind, actorName, ...intent });
  }

  async settle({ id, tempFile }: { id: number; tempFile: string }, landed: boolean): Promise<void> {
    if (landed) {
      await this.database.revision.updateMany({ where: { id }, data: { tempFile: null } });
      return;
    }
    // The row goes first: without its file, it would pass for a write that landed.
    await this.database.revision.deleteMany({ where: { id } });
    fs.rmSync(tempFile, { force: true });
  }

  private head(): Promise<Head | null> {
    return this.database.revision.findFirst({
      where: this.store,
      orderBy: { sequence: 'desc' },
      select: { id: true, sequence: true, hash: true, tempFile: true },
    });
  }

  private async append(
    head: Head | null,
    bytes: Uint8Array,
    origin: { actorKind: string; actorName?: string; cause: string } & Partial<Intent>,
  ): Promise<number> {
    const erasures = await loadErasures(this.database);
    const content = erasures.length === 0 ? bytes : rewriteText(bytes, (text) => redact(text, erasures));
    const data = {
      ...this.store,
      ...origin,
      sequence: (head?.sequence ?? 0) + 1,
      content: new Uint8Array(content),
      hash: sha256(bytes),
      createdAt: this.ctx.now(),
    };
    return (await this.database.revision.create({ data, select: { id: true } })).id;
  }
}
