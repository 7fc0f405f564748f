import { draftEntry } from '@/server/rules/doctor/draft';
import { factsLeftOut, failureOf, type Write } from '@/server/rules/doctor/turn';
import type { Parsed } from '@/server/rules/meaning/fact';
import { findMention } from '@/server/rules/meaning/passage';
import { isQuestion } from '@/server/rules/meaning/sentences';
import { truncate } from '@/server/rules/text';
import { quote, quoteCall, quoteExchange, type Finding } from '../findings';
import { isAbout, type Inquiry } from '../inquiry';
import type { Fix } from '../schemas';
import { placedWrites, type PlacedTurn, type PlacedWrite } from '../turns';

// What was said about it, and what did the model do?

const ERROR_CHARS = 120;

export function checkToolCalls(inquiry: Inquiry): Finding {
  const { writes, turns, fact, blindSpot } = inquiry;
  // The model words an entry its own way, so a refusal also counts when it answered a request for this fact.
  const answers = turns.filter((turn) => turn.writes.every(failureOf) && isAbout(turn, fact)).flatMap(placedWrites);
  for (const write of [...writes, ...answers]) {
    const verdict = failureOf(write);
    if (!verdict) continue;
    const values = verdict === 'refused' ? { error: briefError(write) } : undefined;
    return { ...fromCall(inquiry, write, 'add'), code: `calls_${verdict}`, values, verdict };
  }
  if (writes.length === 0) return blindSpot ?? { status: 'none', code: 'calls_none' };
  return { status: 'found', code: 'calls_saved', evidence: writes.map(quoteCall) };
}

export function checkClaims(inquiry: Inquiry): Finding {
  const turn = findEmptyClaim(inquiry);
  if (!turn) return inquiry.blindSpot ?? { status: 'none', code: 'claims_none' };
  const fix = fixFromTurn(inquiry, turn);
  return { status: 'found', code: 'claims_found', evidence: quoteExchange(turn), verdict: 'claimed_not_saved', fix };
}

export function findEmptyClaim(inquiry: Inquiry): PlacedTurn | undefined {
  return inquiry.turns.find((turn) => turn.claim && isAbout(turn, inquiry.fact) && isUnsaved(inquiry, turn));
}

export function checkRequests(inquiry: Inquiry): Finding {
  const asked = inquiry.turns.filter((turn) => turn.request && isAbout(turn, inquiry.fact));
  const turn = asked.find((candidate) => !candidate.claim && isUnsaved(inquiry, candidate)) ?? asked[0];
  if (!turn) return inquiry.blindSpot ?? { status: 'none', code: 'requests_none' };
  const evidence = quoteExchange(turn).slice(0, 1);
  if (turn.claim || !isUnsaved(inquiry, turn)) return { status: 'found', code: 'requests_found', evidence };
  const fix = fixFromTurn(inquiry, turn);
  return { status: 'found', code: 'requests_unanswered', evidence, verdict: 'asked_not_saved', fix };
}

export function checkMentions({ turns, fact, blindSpot }: Inquiry): Finding {
  const evidence = turns.flatMap((turn) =>
    turn.messages.flatMap((message) => {
      const kind = message.role === 'user' || message.role === 'assistant' ? message.role : undefined;
      const passage = kind && findMention(message.text, fact);
      return kind && passage ? quote(kind, turn, message, passage) : [];
    }),
  );
  if (evidence.length === 0) return blindSpot ?? { status: 'none', code: 'mentions_none' };
  const values = { count: new Set(evidence.map(({ message }) => message?.sessionId)).size };
  const fix = addFact(evidence.find(({ kind, text }) => kind === 'user' && !isQuestion(text)) ?? fact);
  return { status: 'found', code: 'mentions_found', values, evidence, verdict: 'only_mentioned', fix };
}

/** A call that did not last, as the evidence, and its entry as the fix. */
export function fromCall({ fact }: Inquiry, write: PlacedWrite, action: 'add' | 'restore'): Omit<Finding, 'code'> {
  const text = write.isWholeEntry ? write.text : draftEntry(fact.text).text;
  return { status: 'found', evidence: [quoteCall(write)], fix: { action, text, target: write.target } };
}

/** Hermes's errors go on to instruct the model. The first two sentences give the cause. */
export function briefError({ error = '' }: Write): string {
  return truncate(error.split(/(?<=\.) (?=[A-Z])/, 2).join(' '), ERROR_CHARS);
}

/** A question is not something to save. */
export function addFact({ text }: { text: string }): Fix | undefined {
  return isQuestion(text) ? undefined : { action: 'add', ...draftEntry(text) };
}

/** The turn's calls saved only the other things that the user asked for. */
export function isLeftOut(turn: PlacedTurn, fact: Parsed): boolean {
  return factsLeftOut(turn).some((text) => findMention(text, fact));
}

function isUnsaved({ fact }: Inquiry, turn: PlacedTurn): boolean {
  return !turn.usedTool || isLeftOut(turn, fact);
}

function fixFromTurn({ fact }: Inquiry, { subject, usedTool }: PlacedTurn): Fix | undefined {
  const passage = findMention(subject, fact);
  if (passage === undefined) return addFact(fact);
  return addFact({ text: usedTool ? passage : subject });
}
