import { resolveProfile, type Profile } from '@/server/hermes/profiles';
import { LINE_FAULTS, parseExportLine, type ExportedSession, type LineFault } from '@/server/rules/session-export';
import type { Context } from '../../context';
import { findOwnSession, hermesSessionIds } from './find-session';
import { changeSessions } from './marker';
import { loadScrub, toMessageRow, type MessageRow } from './rows';
import type { ImportReport } from './schemas';

const MAX_REPORTED_LINES = 100;

type Outcome = { kind: 'added' | 'extended' | 'unchanged'; messages: number };
const UNCHANGED: Outcome = { kind: 'unchanged', messages: 0 };

/** Each line is kept whole or not at all, so an import that was cut short can simply be run again. */
export async function importSessions(
  ctx: Context,
  input: { profile: string; lines: Iterable<string> | AsyncIterable<string> },
): Promise<ImportReport> {
  const profile = resolveProfile(ctx.home, input.profile);
  // A damaged state.db is one reason to import, so it must not stand in the way.
  const inHermes = await hermesSessionIds(ctx, profile).catch(() => new Set<string>());
  const report: ImportReport = { added: 0, extended: 0, unchanged: 0, messages: 0, failed: 0, errors: [] };

  const importLine = (text: string): Promise<Outcome | LineFault> | Outcome | LineFault => {
    const parsed = parseExportLine(text);
    if (typeof parsed === 'string') return parsed;
    if (inHermes.has(parsed.session.id)) return UNCHANGED;
    return changeSessions(ctx, profile.path, () => store(ctx, profile, parsed));
  };
  let line = 0;
  for await (const text of input.lines) {
    line++;
    if (text.trim() === '') continue;
    const outcome = await importLine(text);
    if (typeof outcome !== 'string') {
      report[outcome.kind]++;
      report.messages += outcome.messages;
    } else if (report.failed++ < MAX_REPORTED_LINES) {
      report.errors.push({ line, code: outcome, message: LINE_FAULTS[outcome] });
    }
  }
  return report;
}

async function store(ctx: Context, profile: Profile, exported: ExportedSession): Promise<Outcome | LineFault> {
  const { agentSession, agentMessage } = await ctx.db();
  const scrub = await loadScrub(ctx);
  const session = { ...exported.session, title: exported.session.title && scrub(exported.session.title) };
  const rows = exported.messages.map((message) => toMessageRow(message, scrub));
  const existing = await findOwnSession(ctx, profile, session.id);
  if (!existing) {
    const messages = { createMany: { data: rows } };
    await agentSession.create({
      data: { ...session, profilePath: profile.path, messageCount: countLive(rows), messages },
    });
    return { kind: 'added', messages: rows.length };
  }
  const fresh = withoutKnown(rows, await agentMessage.findMany({ where: { sessionKey: existing.key } }));
  if (fresh.length === 0) return UNCHANGED;
  if (existing.snapshot !== null) return 'id_taken';
  await agentSession.update({
    where: { key: existing.key },
    data: {
      ...((session.lastActiveAt ?? 0) >= (existing.lastActiveAt ?? 0) && session),
      messageCount: { increment: countLive(fresh) },
      version: { increment: 1 },
      messages: { createMany: { data: fresh } },
    },
  });
  return { kind: 'extended', messages: fresh.length };
}

/** Counts copies, so that a line which really was said twice is kept twice. */
function withoutKnown(rows: readonly MessageRow[], known: readonly MessageRow[]): MessageRow[] {
  const copies = new Map<string, number>();
  for (const key of known.map(identify)) copies.set(key, (copies.get(key) ?? 0) + 1);
  return rows.filter((row) => {
    const key = identify(row);
    const left = copies.get(key) ?? 0;
    copies.set(key, left - 1);
    return left <= 0;
  });
}

/** Ids differ between databases, and exports differ in how finely they give the time. */
function identify({ role, content, toolCalls, toolCallId, timestamp }: MessageRow): string {
  return JSON.stringify([
    role,
    content,
    toolCalls,
    toolCallId,
    timestamp && Math.floor(Math.round(timestamp * 1000) / 1000),
  ]);
}

function countLive(rows: readonly MessageRow[]): number {
  return rows.filter(({ compacted }) => !compacted).length;
}
