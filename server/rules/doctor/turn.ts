import { parse, shareIn } from '../meaning/fact';
import { isChinese, isQuestion, ownWords, splitSentences } from '../meaning/sentences';
import { isMeaningful } from '../meaning/tokens';
import type { MemoryCall } from '../sessions/memory-call';
import type { Target } from '../targets';
import { findClaim } from './claims';
import { findRequests, trimFiller, type Request } from './requests';

/** The part of a transcript's message that the doctor reads. */
export interface TurnMessage {
  id: number;
  sessionId: string;
  role: string;
  text: string;
  at: string | null;
  toolCalls: readonly { name: string; memory?: MemoryCall }[];
}

/** The verdict on a write that did not get through, or is not known to have. */
const FAILURES = { refused: 'refused', declined: 'declined', unknown: 'no_result' } as const;

/** One text that the model sent to the memory tool. */
export interface Write extends Pick<MemoryCall, 'outcome' | 'error' | 'pendingId'> {
  message: TurnMessage;
  target: Target;
  text: string;
  /** A patch's text is only a piece of an entry. */
  isWholeEntry: boolean;
}

/** A user's message and all that the assistant did before the next one. */
export interface Turn {
  opening: TurnMessage;
  messages: TurnMessage[];
  request?: { message: TurnMessage; sentence: string };
  claim?: { message: TurnMessage; sentence: string };
  writes: Write[];
  /** The model called the memory tool, or another that keeps things, such as a provider's or a skill's. */
  usedTool: boolean;
  /** What the request or the claim is about, in the words of the conversation. */
  subject: string;
}

const KEEPING_TOOL = /memor|remember|retain|fact_store|skill_manage|conclude|mem0|curate/i;
const READING_TOOL = /search|recall|read|list|query|profile/i;
const CHANGES_TOPIC =
  /^(?:btw|by the way|anyway|now|also|please|thanks|thank you|can you|could you|let's)\b|^(?:对了|另外|顺便|话说|现在|接下来|帮我|请|谢谢)|[?？]\W*$/iu;
const POINTS_ELSEWHERE =
  /^(?:all )?(?:of )?(?:the (?:following|above)|these (?:\w+ )?things)$|^(?:以下|下面|上面|以上|刚才|这[些几两件条点]).{0,5}$/iu;
const MAX_SUBJECT_SENTENCES = 6;
const NEXT_FACT =
  /\n(?!(?:it|he|she|they|that)\b|[它他她这])|, and (?=\S+ \S+ \S)| and (?=(?:I|my|our|we)\b)|；|，(?:还有|另外|而且)/i;
const LEAD_IN = /^[^:：]{0,30}(?:remember|note|things?\b|记|件事)[^:：]{0,12}[:：]/i;
const ASKS_TO_FORGET = /^\W*(?:please )?(?:forget|delete|remove|erase)\b|忘掉|忘记吧|删[掉除了]/i;
const OF_ONESELF = /\b(?:I|my|we|our)\b|(?<![帮给替])我/i;
/** What a claim says that it saved: "Noted: …", "I've saved that you …". */
const CLAIMED = /(?:[:：]\s*|\bthat (?=you))(?<fact>.+)$/i;
/** With this share of its words in a fact, a write is taken to be that fact's. */
const WRITTEN_SHARE = 0.3;

/** The turn that `messages[index]` belongs to. */
export function readTurn(messages: readonly TurnMessage[], index: number): Turn {
  const start = startOfTurn(messages, index);
  const next = messages.findIndex((message, at) => at > index && opensTurn(message));
  const own = messages.slice(start, next < 0 ? undefined : next);
  const opening = own[0] as TurnMessage;
  const said = opensTurn(opening) ? opening.text : '';
  const replies = own.filter(({ role }) => role === 'assistant');
  const calls = replies.flatMap(({ toolCalls }) => toolCalls);
  const didOtherWork = calls.some(({ name }) => !KEEPING_TOOL.test(name));
  const requests = findRequests(said).filter(({ mayMeanFile }) => !(mayMeanFile && didOtherWork));
  const [claim] = replies.flatMap((message) => {
    const sentence = findClaim(message.text, requests.length > 0, said);
    return sentence === undefined ? [] : [{ message, sentence }];
  });
  const [first] = requests;
  const hasSubject = first || (claim && !ASKS_TO_FORGET.test(said));
  return {
    opening,
    messages: own,
    request: first && { message: opening, sentence: first.sentence },
    claim,
    writes: replies.flatMap(writesOf),
    usedTool: calls.some(({ name }) => KEEPING_TOOL.test(name) && !READING_TOOL.test(name)),
    subject: hasSubject ? findSubject(said, requests, claim?.sentence ?? '', messages.slice(0, start)) : '',
  };
}

export function startOfTurn(messages: readonly TurnMessage[], index: number): number {
  return Math.max(0, messages.slice(0, index + 1).findLastIndex(opensTurn));
}

export function opensTurn({ role, text }: TurnMessage): boolean {
  return role === 'user' && text !== '';
}

export function writesOf(message: TurnMessage): Write[] {
  return message.toolCalls.flatMap(({ memory }) => {
    if (!memory) return [];
    const { outcome, error, pendingId } = memory;
    const target = memory.target === 'user' ? 'user' : 'memory';
    return memory.operations.flatMap(({ action, content }): Write[] =>
      action === 'remove' || !content?.trim()
        ? []
        : [{ message, outcome, error, pendingId, target, text: content.trim(), isWholeEntry: action !== 'patch' }],
    );
  });
}

export function failureOf({ outcome }: Write) {
  return outcome === 'saved' || outcome === 'staged' ? undefined : FAILURES[outcome];
}

/** The things that a turn's request or claim was about, one by one. */
export function factsOf({ subject }: Turn): string[] {
  return subject.split(NEXT_FACT).map(trimFiller).filter(isStatement);
}

/** The facts that the turn's calls left out. That is certain only when each call is plainly about something else that was said. */
export function factsLeftOut(turn: Turn): string[] {
  const facts = factsOf(turn);
  const shares = (fact: string, { text }: Write) => Math.max(shareIn(fact, text), shareIn(text, fact));
  const isAnothers = (write: Write, fact: string) =>
    shares(fact, write) === 0 &&
    isChinese(fact) === isChinese(write.text) &&
    [...facts, ...splitSentences(turn.opening.text).filter((other) => !other.includes(fact))].some(
      (other) => shares(other, write) >= WRITTEN_SHARE,
    );
  return facts.filter((fact) => turn.writes.length > 0 && turn.writes.every((write) => isAnothers(write, fact)));
}

/** The request's own words and what follows them; failing that, what the claim takes up of the user's words. */
function findSubject(said: string, requests: Request[], claim: string, earlier: TurnMessage[]): string {
  const sentences = splitSentences(ownWords(said));
  const asked: string[] = [];
  let isFollowing = false;
  for (const sentence of sentences) {
    const request = requests.find((candidate) => candidate.sentence === sentence);
    isFollowing = request !== undefined || (isFollowing && !CHANGES_TOPIC.test(sentence));
    if (isFollowing) asked.push(request?.content ?? sentence);
  }
  const others = sentences.filter((sentence) => !requests.some((request) => request.sentence === sentence));
  // Only a message that states nothing, such as "Remember that" or "Yes, please", points back.
  const pointsBack = others.every((sentence) => !isStatement(sentence) && !isQuestion(sentence));
  const source = pointsBack ? splitSentences(ownWords(earlier.findLast(opensTurn)?.text ?? '')) : others;
  const told = source.filter(isStatement);
  const echoes = told.map((sentence) => shareIn(claim, sentence));
  const echoed = told.filter((_, at) => (echoes[at] ?? 0) > Math.max(...echoes) / 2);
  const claimed = CLAIMED.exec(claim)?.groups?.fact?.replace(/\byou(r|['’]re| are)?\b|[你您]/gi, asTheUser) ?? '';
  const ofOneself = (list: string[]) => list.filter((sentence) => OF_ONESELF.test(sentence));
  const own = told.length > 2 || ofOneself(told).length > 0 ? ofOneself(told) : told;
  const candidates = [asked, ofOneself(echoed), echoed, [claimed], own].map((list) =>
    list.map((sentence) => sentence.replace(LEAD_IN, '')).filter(isStatement),
  );
  const chosen = candidates.find((list) => list.length > 0) ?? [];
  return chosen.slice(0, MAX_SUBJECT_SENTENCES).map(trimFiller).join('\n');
}

function asTheUser(word: string, ending?: string): string {
  if (!/^you/i.test(word)) return '我';
  if (ending === undefined) return 'I';
  return ending === 'r' ? 'my' : 'I am';
}

function isStatement(sentence: string): boolean {
  const isAnswer =
    /^(?:yes|yeah|sure|ok|okay|thanks|hi|hello|好的?|是的|可以|嗯+|谢谢|你好)\P{L}*(?:please|do)?\P{L}*$/iu;
  if (/[?？]\W*$/u.test(sentence) || POINTS_ELSEWHERE.test(sentence) || isAnswer.test(sentence)) return false;
  return parse(sentence).tokens.some(isMeaningful);
}
