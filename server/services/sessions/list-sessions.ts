import { toSeconds } from '@/server/rules/sessions/decode';
import { lastActiveAt, sourceFilter, type Lineage } from '@/server/rules/sessions/lineage';
import type { SessionReader } from '@/server/rules/sessions/stored';
import { unwrap } from '@/server/rules/sessions/unwrap';
import { truncate } from '@/server/rules/text';
import type { Context } from '../context';
import { Catalog, describeLineage } from './catalog';
import { catchUpArchives } from './indexing/progress';
import { readOpening } from './read-conversation';
import type { ListInput, SessionList } from './schemas';
import { findScopes, type Scope } from './scopes';

const DEFAULT_LIMIT = 20;
const PREVIEW_CHARS = 160;

/** By latest activity. It reads the sources themselves, so it needs no index. */
export async function listSessions(ctx: Context, input: ListInput): Promise<SessionList> {
  using set = findScopes(ctx, input.profile);
  await catchUpArchives(set.scopes);
  const catalogs = new Map<Scope, Catalog>();
  for (const scope of set.scopes)
    await set.read(scope, async (reader) => catalogs.set(scope, await Catalog.read(scope, reader)));
  const proposed = choosePage(catalogs, input).page;
  for (const [scope, catalog] of catalogs) {
    const ids = proposed.flatMap((row) => (row.scope === scope ? row.lineage.root.id : []));
    await set.read(scope, (reader) => catalog.refresh(reader, ids));
  }

  const { page, total, sources } = choosePage(catalogs, input);
  const sessions: SessionList['sessions'] = [];
  for (const { scope, lineage } of page) {
    const preview = await set.read(scope, (reader) => readPreview(reader, lineage));
    sessions.push({ ...describeLineage(scope, lineage), preview: preview ?? '' });
  }
  return { sessions, total, sources, problems: set.problems };
}

function choosePage(catalogs: ReadonlyMap<Scope, Catalog>, input: ListInput) {
  const { offset = 0, limit = DEFAULT_LIMIT } = input;
  const isWanted = lineageFilter(input);
  const direction = input.sort === 'oldest' ? 1 : -1;
  const sources = new Set<string>();
  const wanted: { scope: Scope; lineage: Lineage; time: number }[] = [];
  for (const [scope, { lineages }] of catalogs) {
    for (const lineage of lineages) {
      sources.add(lineage.root.source);
      if (isWanted(lineage)) wanted.push({ scope, lineage, time: lastActiveAt(lineage) });
    }
  }
  // The ids settle a tie, so that pages do not overlap.
  wanted.sort((a, b) => direction * (a.time - b.time) || (a.lineage.root.id < b.lineage.root.id ? -1 : 1));
  return { page: wanted.slice(offset, offset + limit), total: wanted.length, sources: [...sources].sort() };
}

function lineageFilter({ source, subagents, archived, after, before }: ListInput): (lineage: Lineage) => boolean {
  const [from, until] = [toSeconds(after) ?? -Infinity, toSeconds(before) ?? Infinity];
  const isShown = sourceFilter(source, subagents);
  return (lineage) => {
    const { root, members, kind } = lineage;
    if (!isShown(root.source, kind) || (members.at(-1)?.archived && !archived)) return false;
    return lastActiveAt(lineage) >= from && (root.startedAt ?? 0) < until;
  };
}

async function readPreview(reader: SessionReader, lineage: Lineage): Promise<string> {
  const opening = await readOpening(reader, lineage);
  const said = (role: string) =>
    opening
      .filter((message) => message.role === role)
      .map(({ content }) => unwrap(role, content).text.trim())
      .find(Boolean);
  return truncate(said('user') ?? said('assistant') ?? '', PREVIEW_CHARS).replace(/\s+/g, ' ');
}
