import { anyOf, maskQuotations, ownWords, splitSentences } from '../meaning/sentences';

const r = String.raw;
const OPENING = r`(?:^|[,;:—–(]\s*|\s-\s|\b(?:and|also|so|but|just|please|pls|now|oh|ok|okay|hey|btw|(?<!(?:'ll|will|i) )always)\s+)\W{0,3}`;
const POLITELY = r`(?:(?:can|could|would|will) (?:you|u)(?: mind)?|go ahead and|i(?: want| need| would like|'d like) you to|you (?:should|must|need to)|make sure (?:you|to)|be sure to|try to)\s+(?:please\s+|also\s+)?`;
const THIS = r`(?:this|that|it|these|the following)`;
const MEMORY = r`(?:your |the |my )?(?:long[- ]term |permanent |persistent |user )?(?:memory|memories|profile|(?<=your )notes)\b`;
const LATER = r`(?:for (?:later|next time|(?:the )?future(?: \w+)?|good)(?: (?:sessions|chats|conversations))?|permanently|long[- ]term)`;

const ENGLISH = [
  r`remember(?! (?:when|how|what|where|why|me)\b)(?: ${THIS} ${LATER}| ${LATER})?`,
  r`memori[sz](?:e|ing)|(?<=mind )remembering`,
  r`(?:don't|do not) let ${THIS} slip(?: your mind)?`,
  r`(?:retain|(?:hold|hang) on ?to)(?: the fact)?(?: ${THIS} ${LATER})?`,
  r`keep(?= .{1,60} (?:on file|on record|${LATER}))`,
  r`(?:always )?know(?<=always know|want you to know)`,
  r`(?:don't|do not|never) (?:ever )?forget`,
  r`(?:keep|bear) (?:${THIS} )?in mind`,
  r`(?:make|take) a (?:mental )?note(?: of)?`,
  r`(?:note|jot|write) (?:${THIS} )?down(?! (?:a|the|all|some)\b)`,
  r`(?:save|store|add|put|commit|write|keep|record) (?:${THIS} )?(?:to|in|into) ${MEMORY}`,
  r`(?:save|store|add|put|commit|keep|record)(?= .{1,120} (?:to|in|into) ${MEMORY})`,
  r`(?:save|store|note|keep|hold on to) ${THIS} ${LATER}`,
  r`note(?: that(?= (?:i|my|we|our)\b)| ${LATER})`,
  r`keep track of(?: the fact)?(?= that)`,
  r`update (?:${MEMORY}|what you (?:have|know) (?:on|about) me)`,
];

const CHINESE_OPENING = r`(?:^|[，,；;：:、\s]|请你?|麻烦[你您]?|再|帮我|帮忙|给我|替我|你要|一定要|务必|希望你能?|你得|顺便|另外|还有|以后|也|先|这[个点条]你?要?|能不能|可以)`;
const CHINESE = [
  r`${CHINESE_OPENING}你?(?:牢牢|永久|长期)?(?:记住|牢记|记好|记牢|记着|记一下|记下来|记下|记一[笔次]|记个事儿?|记录一下|记(?=[:：])|留个底|背下来|保存这[条个点](?:偏好|信息))(?![了没吗])`,
  '(?:你给我|给我)记好了|更新(?:一下)?我的(?:信息|资料|偏好)|(?:以后|下次).{0,12}(?:都|得|要)(?:知道|记得)',
  r`${CHINESE_OPENING}(?:千万)?(?:别|不要|不许|不准)(?:让我)?忘[了记]?`,
  r`${CHINESE_OPENING}记得(?=[，,：:]|我|以后)`,
  r`(?:存|保存|写|加|添加|记|放|记录|更新)(?:到|进|入|在)你?的?(?:长期|永久)?记忆[里中]?(?![了吗的])`,
  r`更新(?:一下)?你?的?记忆`,
  r`(?<=把.{1,60})(?:记住|记下来|记一下)(?![了没吗])`,
];

const REQUEST = anyOf(r`(?:${OPENING}|\b${POLITELY})(?:${ENGLISH.join('|')})\b`, ...CHINESE);
/** These may as well be about a file, which only the rest of the turn can tell. */
const SAVING = anyOf(
  r`(?:${OPENING}|\b${POLITELY})(?:try )?(?:sav(?:e|ing)|stor(?:e|ing)|note|record|log|bookmark)(?: ${THIS}(?=\s*:))?(?= (?:${THIS}|my|our|where)\b|\s*:)(?!.*\b(?:to|as|in|into) (?:the |a |my )?\S*(?:[./]\w|file|folder|disk|pdf|csv|list|calendar))`,
  r`${CHINESE_OPENING}(?:保?存一下|存下来|存起来|保存下来)(?!.*(?:文件|文档|桌面|图片|代码))|(?<=这.{1,8})留着`,
);
/** These make a standing rule of whatever follows, with no word for remembering. */
const STANDING_RULE = anyOf(
  r`\b(?:from now on|for (?:future|later) (?:reference|chats|sessions|conversations)|for next time|going forward|in (?:all )?future (?:chats|sessions|conversations))\b`,
  '从(?:现在|今天?)(?:开始|起|以后|往后)',
  '(?<=^.{0,6})(?:以后|今后|往后)(?=.{0,20}(?:都|一律|请|别|不要|叫我|默认))',
);
const ASKS_POLITELY = anyOf(
  r`\b(?:can|could|would|will) (?:you|u) (?!(?:still|even) )`,
  '能不能|可以|能帮|麻烦|请|帮我',
);
const ASKS_TO_RECALL = anyOf(r`\b(?:do|did|don't) you\b`, '还记得|记不记得|什么|怎么|如何|多少|哪');
const RETRACTS = anyOf(
  r`\b(?:don't|do not|no need to|needn't|never) (?:need to |have to )?(?:remember|save|store|memori[sz]e)\b`,
  '(?:不用|不必|不需要|无需|不要|别)(?:帮我|把.{1,30})?(?:记|保存|存)',
);

export interface Request {
  sentence: string;
  /** What to remember: the sentence without the asking. It may only point elsewhere, as in "remember that". */
  content: string;
  mayMeanFile: boolean;
}

/** The sentences in which a user asks for something to be remembered. */
export function findRequests(message: string): Request[] {
  return splitSentences(ownWords(message)).flatMap((sentence) => {
    const masked = maskQuotations(sentence);
    const plain = REQUEST.exec(masked) ?? STANDING_RULE.exec(masked);
    const match = plain ?? SAVING.exec(masked);
    if (!match || RETRACTS.test(masked)) return [];
    const isQuestion = /[?？吗]\W*$/u.test(masked);
    if (isQuestion && (!ASKS_POLITELY.test(masked) || ASKS_TO_RECALL.test(masked))) return [];
    const before = sentence.slice(0, match.index);
    const after = sentence.slice(match.index + match[0].length);
    // In "…, keep that in mind for recipes", the fact comes first.
    const pointsBack =
      /\b(?:that|this|it) (?:in mind|down|for)|^[，,].*(?:这[个点条]|忘)/i.test(match[0]) && !/^\s*[:：]/.test(after);
    const content = (pointsBack && trimFiller(before)) || contentAround(before, after);
    return [{ sentence, content, mayMeanFile: plain === null }];
  });
}

const LEADING_FILLER = anyOf(
  r`^(?:[\s,，:：;；、—–-]|(?:that|this(?=\s*:)|to|please|also|and|oh|ok|okay|hey|btw|fyi|by the way|one more thing)\b|对了|另外|还有|顺便|麻烦你?|请你?|帮我|一下|一件事|[哦啊哈把])+`,
);
const TRAILING_FILLER = anyOf(
  r`(?:[\s,，:：;；.。!！?？—–-]|\b(?:please|thanks|thank you|ok|okay|${LATER}|(?:to|in|into) ${MEMORY})|谢谢|好吗|可以吗|这[个点条]|[吗吧哦啊哈])$`,
);

function contentAround(before: string, after: string): string {
  const [head, tail] = [trimFiller(before), trimFiller(after)];
  return tail === '' || new RegExp(`^${THIS}$`, 'i').test(tail) ? head : tail;
}

export function trimFiller(text: string): string {
  let rest = text.replace(LEADING_FILLER, '');
  for (let pass = 0; pass < 12; pass++) rest = rest.replace(TRAILING_FILLER, '');
  return rest;
}
