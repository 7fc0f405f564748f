import { clausesOf } from '../meaning/clauses';
import { leaving, type Entry, type Finding } from './finding';

const TECHNICAL =
  /(?:^|[\s(（\P{ASCII}])~?\/[\w.~-]+|\b[a-z]:\\|\b[\w-]+(?:\.[\w-]+)*\.[a-z]{2,6}\b|\d+(?:\.\d+){3}|:\d{4,5}\b|\bport \d|端口|`[^`]+`|\s--[a-z]/giu;
const PERSONAL =
  /\b(?:user|he|she|his|her|their|prefers?|likes?|dislikes?|wants?|born|e-?mail|reach|contact|never|always)\b|用户|[他她我]|喜欢|希望|习惯|偏好|邮箱/i;
const CHINESE_TITLE = '老师|先生|女士|小姐|医生|律师|教授|经理|师傅|[总姐哥工叔姨]';

/** Gives a test for whether a text opens with the user, by that word or by the names in USER.md's first entry. */
export function userTest(entries: readonly Entry[]): (text: string) => boolean {
  const intro = entries.find(({ target }) => target === 'user')?.text ?? '';
  const named =
    /^(?:(?:the )?user(?:['’]s name)?(?: is|:)? |name: )?(?:(?:Dr|Prof|Mrs?|Ms)\.? )?(\p{Lu}\p{Ll}+)(?=[,(]| [(\p{Lu}]| is\b)/u.exec(
      intro.replace(/^(?:The )?User|^Name/, (word) => word.toLowerCase()),
    );
  const called = Array.from(
    intro.matchAll(
      /(?:goes by|called|call (?:him|her|them)) ["'“]?(\p{Lu}\p{Ll}+)|[叫称][作呼为]?[「“](\p{L}{1,6})[」”]/gu,
    ),
    ([, english, chinese]) => english ?? chinese,
  );
  const [, chinese] = /^(?:用户[叫是：]?|姓名：)?(\p{Script=Han}{2,4})(?= ?[，（(,])/u.exec(intro) ?? [];
  const inChinese = chinese ? [chinese, chinese.slice(-2), `${chinese[0]}(?:${CHINESE_TITLE})`] : [];
  const names = ['(?:the )?user', '用户', named?.[1], ...called, ...inChinese];
  const opening = new RegExp(`^(?:${names.filter(Boolean).join('|')})(?![a-z'’的-])`, 'i');
  return (text) => opening.test(text);
}

export function findMisfiled(entry: Entry, isUser: (text: string) => boolean): Finding | undefined {
  const technical = entry.text.match(TECHNICAL)?.length ?? 0;
  const isPersonal =
    isUser(entry.text) || clausesOf(entry.text).some(({ relative }) => relative) || PERSONAL.test(entry.text);
  const isAstray = entry.target === 'memory' ? isUser(entry.text) && technical === 0 : technical > 0 && !isPersonal;
  if (!isAstray) return undefined;
  const isSure = entry.target === 'memory' || technical > 1 || clausesOf(entry.text).length < 5;
  return { kind: 'misfiled', entries: [entry], fixes: [{ ...leaving(entry), action: 'move' }], isSure };
}
