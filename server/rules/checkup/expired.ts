import type { ParsedResult } from 'chrono-node';
import { casual as english } from 'chrono-node/en';
import { casual as chinese } from 'chrono-node/zh/hans';
import { splitSentences } from '../meaning/sentences';
import { PAST_VERB } from '../meaning/vocabulary';
import { leaving, withoutSentences, type Entry, type Finding } from './finding';

const DAY_MS = 86_400_000;
/** A date that tells when something was so, or began, does not run out. */
const HISTORY = new RegExp(
  String.raw`\b(?:born|birthday|anniversary|since|as of|lesson|was|were|had|ago|every|each)\b|^\W*(?:[^:]{0,30}: |(?:the )?\p{L}+ )?${PAST_VERB}|生[日于]|[出日号年]生|纪念|教训|以来|[日号月]\s?起|开始|截至|每|了|已`,
  'iu',
);
const ENDS =
  /\b(?:until|till|through|by|due|deadline|before|expires?|ends?|will|valid)\b|截止|[日号]\s?(?:前|之前|止|到期|结束)|至|期间|将|定在|有效/i;
const RANGE = /[\d日号]\s?[到~～]\s?\d/;
const IS_PLANNED = /\b(?:is|are|has|have|\p{L}+ing)\b|['’]s\b|\d:\d\d|[要去约点]|[上下]午/iu;
const REFERS_BACK = /\b(?:then|that (?:day|week|time)|meanwhile|meantime|during|afterwards?)\b|届时|期间|当天|到时/i;

/** A sentence that looks ahead to a date which has passed. Only that sentence goes, with those that hang on it. */
export function findExpired(entry: Entry, now: Date): Finding | undefined {
  const sentences = splitSentences(entry.text);
  for (const [place, clause] of sentences.entries()) {
    const dates = datesIn(clause, now);
    if (dates.length === 0 || HISTORY.test(clause) || !dates.every((date) => hasPassed(date, now))) continue;
    const isDated = dates.some(({ start, end }) => (end ?? start).isCertain('year') || start.isCertain('year'));
    const isRange = RANGE.test(clause) || dates.some(({ end, start }) => end && end.get('day') !== start.get('day'));
    const ends = ENDS.test(clause) || isRange;
    if (!ends && dates.every((date) => isStamp(date, clause))) continue;
    if (!isDated && !ends) continue;
    const gone = sentences.filter((sentence, at) => at === place || (at > place && REFERS_BACK.test(sentence)));
    const fixes = [leaving(entry, withoutSentences(entry.text, gone))];
    // Without its year, a date may be next year's.
    const isSure = isDated && (ends || IS_PLANNED.test(clause));
    return { kind: 'expired', entries: [{ ...entry, clause }], fixes, isSure };
  }
  return undefined;
}

function datesIn(sentence: string, now: Date): ParsedResult[] {
  const isAbsolute = ({ start, text }: ParsedResult) =>
    start.isCertain('month') &&
    /\d/.test(text) &&
    /\d{4}|\p{L}/u.test(text) &&
    !/\b(?:ago|later|in|for|after|within|next|last)\b|[天周内后前]/i.test(text);
  if (!/\d/.test(sentence)) return [];
  return (/\d\s?月/.test(sentence) ? chinese : english).parse(sentence, now).filter(isAbsolute);
}

/** A date in brackets, or before a colon, says when the note was written. */
function isStamp({ index, text }: ParsedResult, sentence: string): boolean {
  return (
    /[(（[][^)）\]]*$/.test(sentence.slice(0, index)) || /^[\])）]?[:：]/.test(sentence.slice(index + text.length))
  );
}

function hasPassed({ start, end }: ParsedResult, now: Date): boolean {
  const last = end ?? start;
  const date = last.date();
  if (!last.isCertain('year') && start.isCertain('year')) date.setFullYear(start.get('year') ?? 0);
  return date.getTime() + (last.isCertain('day') ? 1 : 31) * DAY_MS < now.getTime();
}
