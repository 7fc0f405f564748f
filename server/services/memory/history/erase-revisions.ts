import type { Context } from '../../context';
import type { Eraser } from '../../eraser';
import { eraseFromBytes } from './content';

const PAGE = 500;

/** Covers every profile of every home: a secret is no less secret in another's history. */
export async function eraseFromRevisions(ctx: Context, eraser: Eraser): Promise<void> {
  const database = await ctx.db();
  for (let after: number | undefined = 0; after !== undefined;) {
    const rows: { id: number; content: Uint8Array }[] = await database.revision.findMany({
      where: { id: { gt: after } },
      orderBy: { id: 'asc' },
      take: PAGE,
      select: { id: true, content: true },
    });
    for (const { id, content } of rows) {
      const erased = eraseFromBytes(eraser, 'history', content);
      if (erased) await database.revision.updateMany({ where: { id }, data: { content: erased } });
    }
    after = rows.at(-1)?.id;
  }
}
