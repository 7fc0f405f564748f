import { toSeconds } from '@/server/rules/sessions/decode';
import { asksForSubagents, type Lineage } from '@/server/rules/sessions/lineage';
import { unwrap } from '@/server/rules/sessions/unwrap';
import { truncate } from '@/server/rules/text';
import type { Context } from '../context';
import { describeLineage, lastActiveAt, readLineages } from './catalog';
import type { ListInput, SessionList } from './schemas';
import { findScopes, Readers, type Scope } from './scopes';
import type { SessionReader } from './source';

const DEFAULT_LIMIT = 20;
const PREVIEW_CHARS = 160;
const OPENING_MESSAGES = 4;

/** By latest activity. It reads the sources themselves, so it needs no index. */
export async function listSessions(ctx: Context, input: ListInput): Promise<SessionList> {
  const { scopes, problems } = findScopes(ctx, input.profile);
  const readers = new Readers(ctx, problems);
  try {
    const all: { scope: Scope; lineage: Lineage; time: number }[] = [];
    for (const scope of scopes) {
      const lineages = await readers.use(scope, (reader) => readLineages(ctx, scope, reader));
      for (const lineage of lineages ?? []) all.push({ scope, lineage, time: lastActiveAt(lineage) });
    }
    const isWanted = lineageFilter(input);
    const direction = input.sort === 'oldest' ? 1 : -1;
    const wanted = all.filter(({ lineage }) => isWanted(lineage)).sort((a, b) => direction * (a.time - b.time));

    const { offset = 0, limit = DEFAULT_LIMIT } = input;
    const sessions: SessionList['sessions'] = [];
    for (const { scope, lineage } of wanted.slice(offset, offset + limit)) {
      const preview = await readers.use(scope, (reader) => readPreview(reader, lineage));
      sessions.push({ ...describeLineage(scope, lineage), preview: preview ?? '' });
    }
    const sources = [...new Set(all.map(({ lineage }) => lineage.root.source))].sort();
    return { sessions, total: wanted.length, sources, problems: problems.list() };
  } finally {
    readers.close();
  }
}

function lineageFilter({ source = [], subagents, archived, after, before }: ListInput): (lineage: Lineage) => boolean {
  const [from, until] = [toSeconds(after) ?? -Infinity, toSeconds(before) ?? Infinity];
  return (lineage) => {
    const { root, members, kind } = lineage;
    if (source.length > 0 && !source.includes(root.source)) return false;
    if (kind === 'subagent' && !subagents && !asksForSubagents(source)) return false;
    if (members.at(-1)?.archived && !archived) return false;
    return lastActiveAt(lineage) >= from && (root.startedAt ?? 0) < until;
  };
}

async function readPreview(reader: SessionReader, { root }: Lineage): Promise<string> {
  const opening = await reader.neighbours(root.id, -1, 0, OPENING_MESSAGES);
  const said = (role: string) =>
    opening
      .filter((message) => message.role === role)
      .map(({ content }) => unwrap(role, content).text.trim())
      .find(Boolean);
  return truncate(said('user') ?? said('assistant') ?? '', PREVIEW_CHARS).replace(/\s+/g, ' ');
}
