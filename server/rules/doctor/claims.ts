import { maskQuotations, ownWords, splitSentences } from '../meaning/sentences';
import * as except from './claim-exceptions';
import * as claims from './claim-patterns';

const CLAUSE_END = /(?<=[,;，；：—–])|(?<=:)\s|\s(?=(?:but|so|because|since|-) )/u;
/** "I've added your payday, the 25th, to memory" is one clause. */
const APPOSITION = /, [^,]{1,40}, (?=(?:to|in|into) )/g;
const QUESTION = /[?？]\W*$|吗\P{L}*$/u;
/** 记住了公式，题就好做了: "once you have learnt it". */
const SUPPOSES = /^记住了[^你您，,。！]+，[^我以下]{1,8}就/u;
/** The fact inside a claim, which may have any words: "that you don't drive", 把……. */
const EMBEDDED_FACT =
  /\b(?:that )?you\b.*(?= (?:to|in|into) )|(?<=[把将]).+(?=[记存写加])|^.+(?=这[件点条]|的(?:情况|事))/iu;
const FACT_FOLLOWS = /(?<=(?:remember|noted|saved|stored|recorded|in mind)) that (?=\w+ )(?!for|in|to|as|while)/i;
const EVERY_NEGATIVE_PROMISE = new RegExp(except.NEGATIVE_PROMISE, 'giu');
const MAX_SENTENCE_CHARS = 1000;
const MAX_PROMPT_CHARS = 2000;

interface Setting {
  patterns: RegExp[];
  isOtherMemoryMeant: boolean;
}

/**
 * The sentence in which an assistant says that it has saved something to memory, or will remember it.
 * `wasAsked` says whether the user's `prompt` asked it to: only then does a bare "Saved." count.
 */
export function findClaim(reply: string, wasAsked: boolean, prompt = ''): string | undefined {
  // Models set their own asides as block quotes, so those stay unless they are introduced as a quotation.
  const words = ownWords(reply.replace(/(?<![:：]\s{0,4})^ {0,3}> ?(?=.*(?:\byou|[你您]|我已))/gimu, ''));
  const setting = readSetting(words, wasAsked, prompt.slice(0, MAX_PROMPT_CHARS));
  const asserted = splitSentences(wasAsked ? words : withoutIntroducedText(words)).filter((sentence) =>
    assertsClaim(maskQuotations(sentence.slice(0, MAX_SENTENCE_CHARS)), setting),
  );
  // In a report of other work, a bare "added" may come before the sentence that names memory.
  const claim = asserted.find((sentence) => claims.NAMES_OWN_MEMORY.test(sentence)) ?? asserted[0];
  return claim === undefined || isTakenBack(maskQuotations(words), words.indexOf(claim), claim) ? undefined : claim;
}

function readSetting(words: string, wasAsked: boolean, prompt: string): Setting {
  const { MEMORY_CLAIM, REMEMBERING_CLAIM, BRIEF_CLAIM, LATER_PROMISE } = claims;
  if (wasAsked)
    return { patterns: [MEMORY_CLAIM, REMEMBERING_CLAIM, BRIEF_CLAIM, LATER_PROMISE], isOtherMemoryMeant: false };
  const isOtherMemoryMeant = except.OTHER_MEMORY.test(`${prompt}\n${words}`);
  if (except.ASKS_FOR_TEXT.test(prompt)) return { patterns: [MEMORY_CLAIM], isOtherMemoryMeant };
  const brief = claims.ABOUT_LATER.test(words) && claims.SPEAKS_OF_SELF.test(words) ? [BRIEF_CLAIM] : [];
  return { patterns: [MEMORY_CLAIM, REMEMBERING_CLAIM, ...brief], isOtherMemoryMeant };
}

function withoutIntroducedText(words: string): string {
  const introduction = except.INTRODUCES_TEXT.exec(words);
  if (!introduction) return words;
  const start = introduction.index + introduction[0].length;
  return words.slice(0, start) + words.slice(start).replace(/^\s*[^]*?(?=\n\n|$)/, '');
}

function assertsClaim(sentence: string, setting: Setting): boolean {
  if (SUPPOSES.test(sentence)) return false;
  const clauses = sentence.replace(APPOSITION, ' ').split(CLAUSE_END);
  for (const clause of clauses.map((part) => part.trim())) {
    const claim = setting.patterns.find((pattern) => pattern.test(clause))?.exec(clause);
    if (claim && isAsserted(clause, claim) && !isAboutElsewhere(clause, setting)) return true;
    if (except.CONDITION.test(clause)) return false;
  }
  return false;
}

/** Only the words up to the claim's end can deny it: in "I'll remember that you don't drive", the rest is the fact. */
function isAsserted(clause: string, claim: RegExpExecArray): boolean {
  if (QUESTION.test(clause) || except.NOT_NEWS.test(clause) || except.TRAILING_CONDITION.test(clause)) return false;
  const lead = clause.slice(0, claim.index + claim[0].length).replace(EVERY_NEGATIVE_PROMISE, '');
  return !except.CONDITION.test(lead) && !except.NOT_ASSERTED.test(lead.replace(EMBEDDED_FACT, ''));
}

function isAboutElsewhere(clause: string, { isOtherMemoryMeant }: Setting): boolean {
  const namesOwnMemory = claims.NAMES_OWN_MEMORY.test(clause);
  if (isOtherMemoryMeant && /memory|记忆/i.test(clause)) return !(namesOwnMemory && claims.SPEAKS_OF_SELF.test(clause));
  return !namesOwnMemory && except.ELSEWHERE.test(clause.split(FACT_FOLLOWS)[0] ?? '');
}

function isTakenBack(words: string, claimStart: number, claim: string): boolean {
  const failure = except.ADMITS_FAILURE.exec(words);
  if (!failure) return false;
  const end = failure.index + failure[0].length;
  const turnsAround = except.TURNS_AROUND.test(words.slice(end, claimStart + claim.length));
  return !turnsAround || except.ADMITS_FAILURE.test(words.slice(end));
}
