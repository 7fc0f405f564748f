import { anyOf } from '../meaning/sentences';

// What makes words that look like a claim something else.

const r = String.raw;

/** The clause asks, offers, supposes or denies, or tells of someone else or of an earlier day. */
export const NOT_ASSERTED = anyOf(
  r`\b(?:if|once|before|until(?! we next)|unless|whether|would|could|might|may|can(?! count)|should|want|like me|shall i|need me to|whenever (?!we)|i'd)\b`,
  r`\b(?:not|never|nothing|none|neither|cannot|unable|no (?!problem|worries)|\w+n't)\b`,
  r`\b(?:earlier|previously|last (?:time|week|month)|according to|based on|you(?:'ve| have)? (?:said|told|asked|saved|added|wrote)|i (?:said|told you|claimed))\b`,
  r`\b(?:removed|deleted|erased|forgotten|cleared|tried|trying|attempted|checked|checking|looked|looking|searched|found|loaded|loading|submitted|staged|queued|proposed|requested)\b(?!.* and (?:saved|stored|added))`,
  '如果|要是|假如|是否|要不要|需不需要|需要|[要让]我|可以|能否|的话|一旦|才会|才能|只要|只有|每当|哪[一个条些]',
  '没(?!问题)|未(?!来)|无法|不[能会了住是敢再该适记存保]|并不|[难别]',
  '之前|此前|上次|先前|根据|据我|删除|删掉|移除|清除|清空|抹去|尝试|试着|试图|查[了过看找]|检索|提交',
  '(?<!我|我这|那|这)就记|能记|容易|更好地|表示|说明|[他她人]们?的记忆',
  '^(?:请|建议|[你您他她](?:自己|一定|要|得|就|已经|都|会|最好))(?!放心)',
);

/** Promises that are worded with "not". They are taken out before looking for a denial. */
export const NEGATIVE_PROMISE = anyOf(
  r`(?:won't|not|never) (?:ever |be )?(?:forget|slip)|(?:won't|not|don't|never) (?:have|need) (?:to|reminding)`,
  '不会再?忘|忘不了|不用|不必',
);

/** The rest of the sentence hangs on a condition. */
export const CONDITION = anyOf(
  r`^\W*(?:if|once|unless|as soon as|after you|should you|just (?:say|tell)|say|tell me|let me know|give me)\b`,
  r`^\W*when(?:ever)?\b(?! you (?:come|are|'re) back| we)`,
  '如果|要是|假如|的话|一旦|只要|每当|等你|告诉我|说一声',
);
export const TRAILING_CONDITION = anyOf(
  r`\b(?:if|once|when|after|as soon as) you(?:'d| would)? (?:like|want|wish|confirm|approve|agree|say|tell|give|send|ask me to)\b`,
);

/** The clause is about a file, a program's memory or this conversation alone. */
export const ELSEWHERE = anyOf(
  r`\b(?:for (?:now|today|the (?:rest|duration|remainder))|(?:for|in|during|within) (?:this|the current|our current) (?:chat|conversation|session|task|draft|thread)|while (?:i|we|\w+ing)|as (?:i|we) (?!go forward))\b`,
  r`\b(?:ram|heap|cached?|buffer|variable|array|pointer|in-memory|memory only|blockchain|hippocampus|brain|browser|cookie|dataframe|clipboard|reminder|alarm)\b`,
  r`\b(?:to|in|into|as|at|under) (?:the |a |your )?(?:\S+ ){0,2}(?:file|folder|disk|calendar|spreadsheet|database|readme|config|settings|list|drafts?|contacts|cart|playlist)\b`,
  r`(?:\b(?:to|in|as|at|into)|到|至|在|为|入)\s*(?:___|[~./]\S*\w|[\w/-]+\.[a-z]{1,5}\b)`,
  '(?:本次|这次|当前|这轮|本轮|这个)(?:对话|会话|聊天)|暂时|暂且',
  '内存|缓存|浏览器|大脑|海马|剪贴板|记住密码|输入法|闹钟',
  '(?:到|进|入|在|至|为).{0,10}(?:文件|目录|日历|日程|表格|数据库|桌面|草稿|账本|清单|待办|配置|文档|通讯录|购物车|收藏)',
);

/** The clause tells how things are stored in general, or what was stored on another day. */
export const NOT_NEWS = anyOf(
  r`^(?!\W*(?:that|this|it|these|those|your|both|all|everything)\b)(?!.*\b(?:now|my|i|you|your profile)\b).*\b(?:is|are|gets?|be|being|then) (?:\w+ ){0,3}\w+(?:ed|en|pt|ld) (?:in|into|to)\b`,
  r`\balready (?:in|part of|saved|stored|have)\b|\bi have (?:it|you|this|that) (?:noted|saved|stored|recorded) (?:that|as)\b`,
  r`\b(?:saved|stored|noted|added|recorded)\b(?!.*\byour?\b).*\b(?:earlier|previously|last (?:time|week|month)|yesterday|ago)\b`,
  '记忆[里中]?(?:已经?)?(?:有|显示|写着|记着|记录着)|记忆.{0,8}(?:删|清[除空掉]|移除|抹)|早就|已经在.{0,8}[里中]',
);

/** What follows is a text written for the user, in which "I" is someone else. */
export const INTRODUCES_TEXT = anyOf(
  r`\b(?:translat\w+|lines?|lyrics|poem|dialogue|example|draft|caption|message|sentence|reply|toast|says|said|reads|wrote|log|output|quote)\b[^.!?]{0,40}:`,
  '(?:翻译|译文|译为|例句|台词|歌词|文案|示例|例如|比如|写道|原文|原话|日志|[他她]说)[^。！？]{0,12}[:：]',
);

/** The user wants a text in another voice. */
export const ASKS_FOR_TEXT = anyOf(
  r`\b(?:translate|how (?:do|would) (?:i|you) say|role-?play|pretend|rephrase|reword|proofread)\b`,
  r`\b(?:write|draft|compose|give me|suggest)\b.{0,50}\b(?:note|letter|poem|story|song|lyrics?|speech|toast|eulogy|lines?|dialogue|scene|message|email|card|caption|sentence|slogan|reply|vows?|copy|text|haiku)\b`,
  '翻译|译成|怎么说|造句|扮演|润色|改写|(?:写|编|拟|想).{0,20}(?:信|诗|故事|歌|台词|对白|文案|致辞|悼词|留言|句|回复|感言|赠言|提示语)',
);

/** The talk is of a device's, a program's or a person's memory. */
export const OTHER_MEMORY = anyOf(
  r`\b(?:ram|[gmk]b|heap|cache[sd]?|caching|buffer|dataset|disk|process|queries|index|lookups?|brain|sleep|flashcards?|rehears\w+|presets?|firmware|calculator)\b`,
  '内存|座椅|按键|大脑|海马|复习|背诵|睡眠|艾宾浩斯|断电|遥控|计算器',
);

/** Anywhere in a reply, this takes back whatever else it says. */
export const ADMITS_FAILURE = anyOf(
  r`\bi(?: won't| will not| shouldn't|'d rather not) (?:save|store|(?:put|keep) .{1,40} in (?:my )?memory)\b`,
  r`\b(?:can't|cannot|couldn't|could not|unable to|not able to|wasn't able to|won't be able to|failed to|didn't|did not|haven't|have not) (?:actually |really |yet )?(?:save|store|remember|retain|persist|saved|stored|go through|promise|confirm)\b`,
  r`\b(?:not|nothing|\w+n't)(?: \w+){0,2} (?:saved|stored|persisted)\b`,
  r`\b(?:don't|do not) have (?:a |any |access to )?(?:\S+ ){0,2}memory|\bmemory (?:tool |store )?is (?:currently )?(?:full|disabled|off|turned off|unavailable)\b|\b(?:save|write) (?:failed|was rejected)`,
  r`\b(?:pending|awaiting|waiting for|needs?|requires|staged for|queued for|until) (?:your |you )?(?:approv|review)|\bonce you approve`,
  r`\bwon't (?:carry over|persist|be remembered|survive|remember|retain|know|have (?:it|this|that))\b`,
  '(?:无法|没法|没能|未能|不能|还没有?|并没有?|尚未)(?:真正|成功|帮你|被|长期|跨会话)*(?:保存|记住|写入|存)|(?:保存|写入)(?:失败|超时|被拒)|记不住|存不[进下了]|不会?记得|不会保留',
  '记忆(?:功能|工具|空间|库)?(?:已经?|目前|当前|现在|是|被)*(?:满|关闭|禁用|不可用)|没有(?:长期|持久|跨会话)的?记忆',
  '(?:出错|报错).{0,12}没|(?:待|等|需要)[你您]?的?(?:审批|批准|审核)|(?:批准|审批|审核|确认)(?:通过)?之?后才',
);

/** After one of these, a claim stands although the reply began with a failure. */
export const TURNS_AROUND = anyOf(r`\b(?:but|however|this time|retry|second try|now)\b`, '但|不过|这次|重试|现在');
