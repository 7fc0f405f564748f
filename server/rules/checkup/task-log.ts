import { splitSentences } from '../meaning/sentences';
import { PAST_VERB } from '../meaning/vocabulary';
import { leaving, withoutSentences, type Entry, type Finding } from './finding';
import { isStandingRule } from './standing-rule';

const r = String.raw;
const DATE_FIRST =
  /^\W{0,3}(?:on )?(?:\d{4}[-/年.]\s?\d|\d{1,2}\s?(?:[/月]|\p{Lu}\p{Ll}{2})|\p{Lu}\p{Ll}{2,8}\.? \d{1,2}\b|today|yesterday|今天|昨天|[上本]周)/iu;
const OPENING = r`^\W{0,3}(?:[^:：]{0,30}[:：]\s*|[^,]{0,14}\d[^,]{0,8}, |(?:today|yesterday) )?(?:(?:I|we|just|successfully|also) )*`;
/** "Based in Leeds" and "Retired surveyor" have no object. */
const DID_SOMETHING = new RegExp(r`${OPENING}${PAST_VERB}(?! (?:in|at|to|by|as|with|for|on|from|of|since)\b)`, 'iu');
const AND_DID = new RegExp(r`(?:[,;]| and| then) (?:\p{L}+ )?${PAST_VERB}`, 'iu');
const IS_DONE = /\b(?:done|finished|completed?|resolved|passed|merged)\b|✅|完成|完毕|搞定/i;
const CHINESE_DONE = /已经?|[完好掉成过]了|了(?![解])/g;
/** What is still so, or is worth knowing next time. */
const LASTS =
  /\b(?:lesson|because|so that|now|since|every|each|prefers?|likes?|needs?|is|are|has|have|use|uses)\b|教训|经验|坑|因为|现在|目前|以后|每|需要|喜欢|习惯|决定/i;

/** An entry that tells of finished work, with no subject, as a log does. */
export function findTaskLog(entry: Entry): Finding | undefined {
  const sentences = splitSentences(entry.text);
  const [first = ''] = sentences;
  const marks = first.match(CHINESE_DONE)?.length ?? 0;
  if (!DID_SOMETHING.test(first) && (marks === 0 || /^(?:用户|[他她])/.test(first))) return undefined;
  const log = sentences.filter((sentence, at) => at === 0 || !(LASTS.test(sentence) || isStandingRule(sentence)));
  const signs = [
    DATE_FIRST.test(first),
    AND_DID.test(log.join(' ')),
    IS_DONE.test(entry.text),
    marks > 1,
    /[帮把]/.test(first) && marks > 0,
  ];
  const count = signs.filter(Boolean).length;
  if (count === 0 && (marks > 0 || LASTS.test(first) || entry.target === 'user')) return undefined;
  // A life story in USER.md is told in the past tense too.
  const isSure = entry.target === 'memory' && count > (LASTS.test(first) ? 1 : 0) && !/lesson|教训/i.test(entry.text);
  return { kind: 'task_log', entries: [entry], fixes: [leaving(entry, withoutSentences(entry.text, log))], isSure };
}
