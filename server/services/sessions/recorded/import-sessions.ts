import { setImmediate as letOthersRun } from 'node:timers/promises';
import { resolveProfile, type Profile } from '@/server/hermes/profiles';
import {
  LINE_FAULTS,
  parseExportLine,
  type ExportedMessage,
  type ExportedSession,
  type LineFault,
} from '@/server/rules/sessions/session-export';
import type { Context } from '../../context';
import { findOwnSession, hermesSessionIds } from './find-session';
import { changeSessions } from './marker';
import { insertMessages, loadScrub, toMessageRow, type MessageRow, type Scrub } from './rows';
import type { ImportReport } from './schemas';

const MAX_REPORTED_LINES = 100;
const BATCH_LINES = 25;
const BATCH_CHARS = 1_000_000;

/** One conversation as JSON, or why it could not be read. */
export type Line = string | { fault: LineFault };
type Lines = Iterable<Line> | AsyncIterable<Line>;
export type ImportInput = { profile: string; lines: Lines; onProgress?: (linesRead: number) => void };
type Outcome = { kind: 'added' | 'extended' | 'unchanged'; messages: number };
const UNCHANGED: Outcome = { kind: 'unchanged', messages: 0 };

/** Each line is kept whole or not at all, so an import that was cut short can simply be run again. */
export async function importSessions(ctx: Context, input: ImportInput): Promise<ImportReport> {
  const profile = resolveProfile(ctx.home, input.profile);
  // A damaged state.db is one reason to import, so it must not stand in the way.
  const inHermes = await hermesSessionIds(ctx, profile).catch(() => new Set<string>());
  const report: ImportReport = { added: 0, extended: 0, unchanged: 0, inHermes: 0, messages: 0, failed: 0, errors: [] };

  const importLine = async (text: Line): Promise<Outcome | LineFault> => {
    const parsed = typeof text === 'string' ? parseExportLine(text) : text.fault;
    if (typeof parsed === 'string') return parsed;
    if (!inHermes.has(parsed.session.id)) return store(ctx, profile, parsed);
    report.inHermes++;
    return UNCHANGED;
  };
  for await (const batch of inBatches(input.lines)) {
    await changeSessions(ctx, profile.key, async () => {
      for (const { line, text } of batch) tally(report, line, await importLine(text));
    });
    input.onProgress?.(batch.at(-1)?.line ?? 0);
    await letOthersRun();
  }
  return report;
}

/** Numbers the lines and drops blank ones. Announcing a change costs more than storing a short conversation. */
async function* inBatches(lines: Lines): AsyncGenerator<{ line: number; text: Line }[]> {
  let batch: { line: number; text: Line }[] = [];
  let chars = 0;
  let line = 0;
  for await (const text of lines) {
    line++;
    if (typeof text === 'string' && text.trim() === '') continue;
    batch.push({ line, text });
    if (typeof text === 'string') chars += text.length;
    if (batch.length < BATCH_LINES && chars < BATCH_CHARS) continue;
    yield batch;
    [batch, chars] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

function tally(report: ImportReport, line: number, outcome: Outcome | LineFault): void {
  if (typeof outcome !== 'string') {
    report[outcome.kind]++;
    report.messages += outcome.messages;
  } else if (report.failed++ < MAX_REPORTED_LINES) {
    report.errors.push({ line, code: outcome, message: LINE_FAULTS[outcome] });
  }
}

async function store(ctx: Context, profile: Profile, exported: ExportedSession): Promise<Outcome | LineFault> {
  const database = await ctx.db();
  const { agentSession, agentMessage } = database;
  const scrub = await loadScrub(ctx);
  const { title } = exported.session;
  const session = { ...exported.session, profilePath: profile.key, title: title && scrub(title) };
  const existing = await findOwnSession(ctx, profile, session.id);
  if (!existing) {
    const rows = exported.messages.map((message) => toMessageRow(message, scrub));
    const data = { ...session, messageCount: countLive(rows) };
    await database.$transaction([agentSession.create({ data }), insertMessages(database, session, rows)]);
    return { kind: 'added', messages: rows.length };
  }
  const known = await agentMessage.findMany({ where: { sessionKey: existing.key } });
  const fresh = withoutKnown(exported.messages, known, scrub);
  if (fresh.length === 0) return UNCHANGED;
  if (existing.snapshot !== null) return 'id_taken';
  const isLater = (session.lastActiveAt ?? 0) >= (existing.lastActiveAt ?? 0);
  const data = {
    ...(isLater && session),
    archiveState: existing.archiveState && 'pruned',
    messageCount: { increment: countLive(fresh) },
    version: { increment: 1 },
  };
  await database.$transaction([
    agentSession.updateMany({ where: { key: existing.key }, data }),
    insertMessages(database, session, fresh),
  ]);
  return { kind: 'extended', messages: fresh.length };
}

/** Counts copies, so that a line which really was said twice is kept twice. */
function withoutKnown(messages: readonly ExportedMessage[], known: readonly MessageRow[], scrub: Scrub): MessageRow[] {
  const copies = new Map<string, number>();
  for (const key of known.map(identify)) copies.set(key, (copies.get(key) ?? 0) + 1);
  const takeCopy = (row: MessageRow) => {
    const key = identify(row);
    const left = copies.get(key) ?? 0;
    copies.set(key, left - 1);
    return left > 0;
  };
  const storedUnlifted = new Set<ExportedMessage['unlifted']>();
  return messages.flatMap(({ unlifted, ...message }) => {
    const row = toMessageRow(message, scrub);
    if (storedUnlifted.has(unlifted) || takeCopy(row)) return [];
    if (!unlifted || !takeCopy(toMessageRow(unlifted, scrub))) return [row];
    storedUnlifted.add(unlifted);
    return [];
  });
}

/** Ids differ between databases, and exports differ in how finely they give the time. */
function identify({ role, content, toolCalls, toolCallId, timestamp }: MessageRow): string {
  const seconds = timestamp && Math.floor(Math.round(timestamp * 1000) / 1000);
  return JSON.stringify([role, content, toolCalls, toolCallId, seconds]);
}

function countLive(rows: readonly MessageRow[]): number {
  return rows.filter(({ compacted }) => !compacted).length;
}
