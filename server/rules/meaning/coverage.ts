import { holds, indexByKeys, MOST, parse, shareIn, type Parsed } from './fact';
import { splitSentences } from './sentences';
import { isExact, isMeaningful } from './tokens';

const MIN_SUMMARY_WORDS = 3;
const MIN_SUMMARY_SHARE = MOST / 2;

/** Tells whether what was said in a conversation is in one of the texts, whole, sentence by sentence, or more briefly. */
export function coverageBy(texts: readonly Parsed[]): (said: Parsed) => boolean {
  const findSharing = indexByKeys(texts);
  const isKept = (part: Parsed) =>
    findSharing(part, MIN_SUMMARY_SHARE).some((text) => holds(text, part) || summarizes(text, part));
  return (said) => {
    if (isKept(said)) return true;
    const sentences = splitSentences(said.text);
    return sentences.length > 1 && sentences.map(parse).every(isKept);
  };
}

/** Whether two tellings are of one fact. */
export function isSameFact(a: Parsed, b: Parsed): boolean {
  return holds(a, b) || holds(b, a);
}

/** Whether a later write is a second try at a refused one, which models shorten. */
export function isRetry(later: Parsed, refused: Parsed): boolean {
  return shareIn(refused, later) >= MOST || shareIn(later, refused) >= MOST;
}

/** People use more words than an entry needs. An entry that has all their values and adds nothing is what they said. */
function summarizes(text: Parsed, said: Parsed): boolean {
  const hasValues = said.tokens.every((token) => !isExact(token) || text.keys.has(token.key));
  if (!hasValues || !holds(said, text)) return false;
  return text.tokens.filter(isMeaningful).length >= MIN_SUMMARY_WORDS && shareIn(text, said) >= MIN_SUMMARY_SHARE;
}
