import { draftEntry, type Draft } from '@/server/rules/doctor/draft';
import { parse, shareIn, MOST } from '@/server/rules/meaning/fact';
import { findPassage } from '@/server/rules/meaning/sentences';
import { failureOf, type Write } from '@/server/rules/doctor/turn';
import { truncate } from '@/server/rules/text';
import type { Finding } from '../findings';
import { isAbout, type Inquiry } from '../inquiry';
import { quote, quoteExchange, type PlacedTurn } from '../turns';

// What was said about it, and what did the model do?

const ERROR_CHARS = 120;

export function checkToolCalls(inquiry: Inquiry): Finding {
  const { writes, turns, fact, blindSpot } = inquiry;
  // The model words an entry its own way, so a refusal also counts when it answered a request for this fact.
  const answers = turns
    .filter((turn) => turn.writes.every(failureOf) && isAbout(turn, fact))
    .flatMap((turn) => turn.writes.map((write) => ({ turn, write })));
  for (const { turn, write } of [...writes, ...answers]) {
    const failure = failureOf(write);
    if (!failure) continue;
    return {
      status: 'found',
      code: `calls_${failure}`,
      values: failure === 'refused' ? { error: briefError(write) } : {},
      evidence: [quote(turn.conversation, 'call', write.message, write.text)],
      verdict: failure,
      fix: { action: 'add', ...draftFromWrite(inquiry, write) },
    };
  }
  if (writes.length === 0) return blindSpot ?? { status: 'none', code: 'calls_none' };
  const evidence = writes.map(({ turn, write }) => quote(turn.conversation, 'call', write.message, write.text));
  return { status: 'found', code: 'calls_saved', evidence };
}

export function checkClaims(inquiry: Inquiry): Finding {
  const turn = findEmptyClaim(inquiry);
  if (!turn) return inquiry.blindSpot ?? { status: 'none', code: 'claims_none' };
  const fix = { action: 'add', ...draftFromTurn(inquiry, turn) } as const;
  return { status: 'found', code: 'claims_found', evidence: quoteExchange(turn), verdict: 'claimed_not_saved', fix };
}

export function findEmptyClaim(inquiry: Inquiry): PlacedTurn | undefined {
  return inquiry.turns.find((turn) => turn.claim && isAbout(turn, inquiry.fact) && isUnsaved(inquiry, turn));
}

export function checkRequests(inquiry: Inquiry): Finding {
  const asked = inquiry.turns.filter((turn) => turn.request && isAbout(turn, inquiry.fact));
  const turn = asked.find((candidate) => !candidate.claim && isUnsaved(inquiry, candidate)) ?? asked[0];
  if (!turn) return inquiry.blindSpot ?? { status: 'none', code: 'requests_none' };
  const code = !turn.claim && isUnsaved(inquiry, turn) ? 'requests_unanswered' : 'requests_found';
  const fix = { action: 'add', ...draftFromTurn(inquiry, turn) } as const;
  return { status: 'found', code, evidence: quoteExchange(turn).slice(0, 1), verdict: 'asked_not_saved', fix };
}

export function checkMentions({ turns, fact, blindSpot }: Inquiry): Finding {
  const mentions = turns.flatMap(({ conversation, messages }) =>
    messages.flatMap((message) => {
      const kind = message.role === 'user' || message.role === 'assistant' ? message.role : undefined;
      const passage = kind && findPassage(message.text, fact);
      return kind && passage ? [quote(conversation, kind, message, passage)] : [];
    }),
  );
  if (mentions.length === 0) return blindSpot ?? { status: 'none', code: 'mentions_none' };
  const statement = mentions.find(({ kind, text }) => kind === 'user' && !/[?？]\W*$/.test(text));
  return {
    status: 'found',
    code: 'mentions_found',
    values: { count: new Set(mentions.map(({ message }) => message?.sessionId)).size },
    evidence: mentions,
    verdict: 'only_mentioned',
    fix: { action: 'add', ...draftEntry(statement?.text ?? fact.text) },
  };
}

export function draftFromWrite({ fact }: Inquiry, { text, target, isWholeEntry }: Write): Draft {
  return { text: isWholeEntry ? text : draftEntry(fact.text).text, target };
}

/** Hermes's errors go on to instruct the model. The first two sentences give the cause. */
export function briefError({ error = '' }: Write): string {
  return truncate(error.split(/(?<=\.) (?=[A-Z])/, 2).join(' '), ERROR_CHARS);
}

/** No call at all, or calls that saved only the other things that the user asked for. */
function isUnsaved({ writes }: Inquiry, turn: PlacedTurn): boolean {
  if (!turn.usedTool) return true;
  const asked = parse(turn.subject);
  const savedOthers = turn.writes.length > 0 && turn.writes.every(({ text }) => shareIn(asked, parse(text)) >= MOST);
  return savedOthers && !writes.some((found) => found.turn === turn);
}

function draftFromTurn({ fact }: Inquiry, { subject, usedTool }: PlacedTurn): Draft {
  const passage = findPassage(subject, fact);
  if (passage === undefined) return draftEntry(fact.text);
  return draftEntry(usedTool ? passage : subject);
}
