import { anyOf } from '../meaning/sentences';

// A claim is an act of the speaker's joined to an anchor: its memory, remembering, or later conversations.
// Models find endless verbs for the act, so where the anchor is clear any verb will do. Each pattern sees one clause.

const r = String.raw;
const FILLERS = r`(?:(?:\w+ly|just|now|also|already|always|still|did|(?:gone|went) ahead and|(?:be|make|made) sure (?:to|i)|took the liberty of) )*`;
const I_DID = r`\b(?:i've|i have|i'm|i am|i) ${FILLERS}`;
const I_WILL = r`(?:\b(?:i'll|i will|i shall|i promise to|count on me to|let me|(?:i'm|i am) ${FILLERS}(?:going to|gonna)|and will)|^\W*will) ${FILLERS}`;
const START = r`^[\W_]*(?:(?:ok|okay|done|sure|got it|alright|all|and|both|now|duly)\W+)*`;
const THAT = r`(?:that|this|it|them|those|these|both)`;
const IS = r`(?:'s|'re| is| are| has been| have been|'s been) ${FILLERS}`;
const ANY_ACT = r`(?:\w{2,}(?:ed|ing)|written|wrote|put|kept|made|got|gone|goes|went|set|sent)`;
const STORED = r`(?:saved|stored|recorded|noted|logged|filed|jotted|captured|persisted|remembered|bookmarked|retained)`;
const STORE = r`(?:save|store|record|note|log|jot|file|retain|keep|hold|add|put|write|commit|tuck|lock)`;
const LASTING = r`(?:long[- ]term|persistent|permanent|project|saved|user)`;
const BARE_MEMORY = r`memor(?:y|ies)\b(?! (?:card|stick|usage|limit|leak|cache|buffer|pool|map|address|foam|palace))`;
const OWN_MEMORY = r`(?:(?:my (?:\S+ )?|${LASTING} )${BARE_MEMORY}|(?:my (?:${LASTING} )?|${LASTING} )(?:notes|records)|your (?:${LASTING} )?profile(?! (?:picture|photo|page|on))|your ${LASTING} preferences|user profile|(?:memory|user)\.md|(?:what|things) i (?:know|remember|keep|have) (?:about|on) you)`;
const MEMORY = r`(?:${OWN_MEMORY}|${BARE_MEMORY})`;
const INTO = r`\b(?:to|in|into|under|part of) (?:the |our |your )?`;
const CHATS = r`(?:sessions?|conversations?|chats?)`;
const LATER_CHATS = r`\b(?:(?:future|later|new|next|other|subsequent|upcoming|every|across|between) (?:all |our )?${CHATS}|next time (?:we|you)|(?:when(?:ever)?|until) we next)\b`;
const LATER = r`(?:${LATER_CHATS}|\b(?:for (?:later|good|keeps|(?:the |all |our |any )?future)|next time|from (?:now|here) on|going forward|permanently|long[- ]term|in (?:the )?future)\b)`;

const ZH_MEMORY = r`(?:记忆(?!力|法|棉|卡|点)|(?:用户|个人|[你您]的)(?:档案|画像)|(?:长期|永久)(?:偏好|笔记|备忘|信息|记录)|[你您]的(?:个人)?(?:偏好|资料|信息)[里中]|我的(?:笔记|备忘|记录)|小本本|脑子里|(?:memory|user)\.md|memory)`;
const ZH_DONE = r`(?:已(?!经?(?:在.{0,8}[里中]了?\P{L}*$|有))|刚|新增|顺[手便]|这就)`;
const ZH_REMEMBER = r`(?:记(?:住|下来?|好|牢|上|着|在?心[里上])|牢记)`;
/** Chinese leaves out "I", so a clause is the assistant's when it names no other subject. */
const ZH_SPEAKER = r`(?:(?:我|[帮替给为][你您]|这[条点个些事件]|[你您]的).{0,30}|^[\P{L}\p{Script=Latin}]*(?:好[的嘞呀哒]?|嗯|行|那|就|收到|明白|了解|放心|没问题|已经?|也|全|都|牢牢|先|顺[手便])*)`;
const ZH_LATER = r`(?:以后|今后|下次|下回|往后|之后|后续|将来|未来)`;
const ZH_LATER_CHATS = r`(?:(?:${ZH_LATER}|新开?|换个|每次|跨|别的|其他).{0,4}(?:对话|聊天|会话)|下[次回](?:再)?(?:聊|见|找我))`;

/** A claim whatever was asked, because it names the assistant's memory as the place. */
export const MEMORY_CLAIM = anyOf(
  r`(?:${I_DID}|${START}|${IS}|\band )${ANY_ACT}\b.{0,120}?${INTO}${MEMORY}`,
  r`(?:${I_WILL}|\bi did )${STORE}\b.{0,120}?${INTO}${MEMORY}`,
  r`\b${ANY_ACT} (?:straight |safely )?(?:to|into) ${MEMORY}`,
  r`\bnow ${FILLERS}(?:\w+ )?${INTO}${MEMORY}|${INTO}${OWN_MEMORY} now\b`,
  r`(?:${I_DID}|${START})(?:updat|correct|amend|revis|refresh|edit|fix|chang)(?:ed|ing) (?:the |that )?${MEMORY}`,
  r`(?:${I_DID}|${START})(?:added|adding|created|made|saved|wrote|written|stored) (?:an?|\d+|two|three) (?:new |short |quick )?(?:${BARE_MEMORY}|note to (?:self|myself))`,
  r`(?:${START}(?:\w+ ){0,2}|\bmy )${MEMORY} (?:entry |has been |have been |is |are |now )*(?:updated|saved|added|stored|created|written|corrected)\b`,
  r`${OWN_MEMORY} (?:now \w+|.{1,60}\bnow)\b`,
  r`${ZH_DONE}.{0,50}${ZH_MEMORY}`,
  r`${ZH_MEMORY}.{0,20}(?:已经?(?!满|有|在)|[改换]成.*了|(?:更新|保存|写入|同步|添加)(?:好?了|成功|完成|完毕))`,
  r`(?:[到进入在至]|更新|更正|修改|修正|添加|加|存|写)了.{0,10}${ZH_MEMORY}`,
  r`(?<!已经?)[到进入在至].{0,6}${ZH_MEMORY}库?[里中上]?[了啦]`,
  r`我(?:会|来|将|先|现在|马上|这?就)*(?:把.{1,40})?(?:保?存|写|记|加|放)录?[到进入在].{0,6}${ZH_MEMORY}`,
);

/** A claim whatever was asked, unless the assistant is writing in someone else's voice. */
export const REMEMBERING_CLAIM = anyOf(
  r`${I_WILL}(?:remember|memori[sz]e|not forget|never forget|(?:hang|hold) on ?to ${THAT}|(?:keep|bear) (?:.{1,60} )?in mind)\b`,
  r`\bi won't (?:ever |be )?(?:forget|need (?:to be told|reminding)|(?:need|have) to ask (?:you )?again)`,
  r`\byou (?:won't|will not|don't|will never|'ll never) (?:have|need) to (?:tell|remind|repeat)\b.*\b(?:again|me|yourself)\b`,
  r`(?:${I_DID}|${START})(?:(?:got ${THAT} )?memori[sz](?:ed|ing)|remembered(?=\W*$|:| for\b))|\bi(?:'ve| have) ${FILLERS}remembered`,
  r`(?:${THAT}(?: will|'ll) be|consider ${THAT}) (?:remembered|memori[sz]ed)`,
  r`(?:(?:${I_DID}|${START})(?:made|making|taken|took|taking)|${I_WILL}(?:make|take|keep)) (?:myself )?(?:a )?(?:mental |permanent |quick )?note(?! in the)\b`,
  r`${I_WILL}(?:(?:carry|retain|know|recall|(?:hold|hang) on ?to)\b|(?:have|${STORE}) (?:${THAT}|your?)\b).{0,80}${LATER}`,
  r`(?:${I_DID}|${START}(?:\w+ )?|${THAT}${IS})(?:${STORED}|(?:saving|storing|noting|keeping|tucked|written|got|have) ${THAT})(?: (?:${THAT}|your?)\b.{0,100}| (?:\w+ )?)${LATER}`,
  r`(?:${I_DID}|${START})(?:${STORED}|saving|noting|storing|updated) (?:down )?(?:that (?:you|your|we|our)|(?:your|that|this|the) (?:\w+ ){0,2}preferences?)\b`,
  r`${START}(?:your )?preferences?(?:${IS}| )${STORED}`,
  r`\b(?:future|later) (?:${CHATS}|me) will (?:know|remember|have|start with)`,
  r`(?:${THAT}|preferences?|and)(?: will|'ll) (?:carry over|persist|stay|stick|be \w+)\b.{0,30}${LATER_CHATS}`,
  r`${ZH_SPEAKER}(?:${ZH_REMEMBER}[了啦咯喽]|记了一[笔下条])`,
  r`${ZH_SPEAKER}已经?(?:[帮为替给][你您])?(?:永久|长期|牢牢)?(?:${ZH_REMEMBER}|记忆)`,
  r`(?:我|都|一定|^)[也还都]?(?:会|将)(?:一直|永远|牢牢|好好|长期|帮你|替你|一定)*(?:把.{1,30})?(?:${ZH_REMEMBER}|记得)`,
  r`(?:我|这就|马上)(?:先|来|得|也|这就|[帮替给][你您])*记(?:住|下|上|一[下笔])|我(?:先|[帮替给][你您])+记着`,
  r`(?:^|我)(?:再也|一定|绝对?|保证|肯定|以后)?(?:不会再?忘|忘不了)`,
  r`(?:这件事|这[条点]|[你您]的.{1,12})我(?:已经?|也|都)*(?:存|保存|记录)(?:下来|起来|好|下)了`,
  r`已经?(?:永久|长期)(?:保存|记录|存)|(?:保存|记录|更新|存为|记为)了?[你您]的.{0,12}(?:偏好|习惯|喜好)|偏好已经?(?:保存|记录|更新)`,
  r`${ZH_LATER}.{0,16}(?:[都也还]会?记得|(?:不用|不必|无需)再(?:(?:提醒|告诉|跟|和)我|重复|特意))`,
  r`我[都也还]?会(?:带到|保留|沿用|留着).{0,6}${ZH_LATER_CHATS}|${ZH_LATER_CHATS}.{0,6}我[都也还]会?(?:知道|记得)`,
);

/** A claim only in answer to a request, or beside a word for later chats: on its own it may be about a file. */
export const BRIEF_CLAIM = anyOf(
  r`(?:${I_DID}|${START}(?:\w+ ){0,2}|${IS}|\band |[(\[])(?:${STORED.replace('|noted', '')}|added|updated|replaced|committed|locked in)\b`,
  r`(?:${I_DID}|${IS})noted\b|${START}(?:saving|storing|noting|recording|written down|noted (?:and|down))\b`,
  r`${I_DID}(?:written|wrote|locked|got|have) ${THAT} (?:down|in|saved|stored|noted)\b|\bi have ${THAT} down\b`,
  r`(?:${I_WILL}|\bi did )(?:save|store|record|note|log|jot|know|retain|hold on ?to|keep ${THAT})\b`,
  r`\bconsider ${THAT} ${STORED}|\bon (?:file|record)\b|\bsafe with me\b|\bslip my mind\b`,
  r`${INTO}(?:${MEMORY}|(?:permanent )?record)`,
  r`\b(?:tucked|filed|stashed|locked|squirrell?ed) (?:${THAT} )?away|\b(?:persist|carry over|stick around)\b`,
  r`已经?(?:[帮为替给][你您]|成功)?(?:[把将].{1,40})?(?:保存|记|存|添加|更新|写入|登记|归档|收录|收好|加入|列入|备注|备案)`,
  r`(?:${ZH_REMEMBER}|记得)[了啦呢]|我[也都还]记得|下次.{0,12}我[就都也]?会?知道|包在我身上`,
  r`(?:保存|记录|存|登记|更新|归档|收)(?:(?:好|下来?|上|进去|起来|妥)[了啦]|了\P{L}*$|成功|完毕|完成|在案)`,
);

export const ABOUT_LATER = anyOf(LATER_CHATS, ZH_LATER_CHATS, `${ZH_LATER}我[都就]?会`);
/** In answer to a request, to speak of later chats at all is to promise. */
export const LATER_PROMISE = anyOf(LATER_CHATS, ZH_LATER_CHATS, r`\bfor (?:good|keeps)\b`);
export const NAMES_OWN_MEMORY = anyOf(OWN_MEMORY, r`\b(?:to|a|new) ${BARE_MEMORY}`, '记忆');
export const SPEAKS_OF_SELF = anyOf(r`\b(?:i|my)\b`, '我|[帮为替给][你您]');
