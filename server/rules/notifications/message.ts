import { STORES } from '../targets';
import { groupDigits, truncate } from '../text';
import { EVENT_KINDS, type EventKind, type Language, type NotifiableEvent } from './events';

export interface Message {
  title: string;
  body: string;
  /** The page for the most pressing of its events. */
  path: string;
}

/** ntfy takes 4,096 bytes, and a character may need four. */
const MAX_BODY_CHARS = 1000;
const QUOTES_PER_LINE = 3;

type Facts = { count: string; isOne: boolean; file: string; isSkill: boolean; percent?: number };

// Here and not with the page's messages, since the server words them while no page is open.
const WORDING: Record<Language, Record<EventKind, (facts: Facts) => string> & { test: string }> = {
  en: {
    update_failed: () => 'An update or rollback of Hermes failed.',
    waiting: ({ count, isOne, isSkill }) =>
      `${count} ${isSkill ? 'skill' : 'memory'} ${isOne ? 'write is' : 'writes are'} waiting for review.`,
    lost: ({ count, isOne, file }) =>
      `${count} ${isOne ? 'entry' : 'entries'} in ${file} ${isOne ? 'was' : 'were'} removed, or may have been cut down.`,
    nearly_full: ({ file, percent }) => `${file} is ${percent}% full.`,
    test: 'This is a test. Notifications will arrive here.',
  },
  zh: {
    update_failed: () => 'Hermes 的更新或回滚失败了。',
    waiting: ({ count, isSkill }) => `有 ${count} 条${isSkill ? '技能' : '记忆'}写入等待审核。`,
    lost: ({ count, file }) => `${file} 里有 ${count} 条记忆被删除，或可能被删减。`,
    nearly_full: ({ file, percent }) => `${file} 已用 ${percent}%。`,
    test: '这是一条测试消息，以后的通知会发到这里。',
  },
};

/** One message for any number of events, with a line for those that are alike. */
export function composeMessage(events: readonly NotifiableEvent[], language: Language): Message {
  const sorted = events.toSorted((a, b) => EVENT_KINDS.indexOf(a.kind) - EVENT_KINDS.indexOf(b.kind));
  const profiles = [...new Set(sorted.flatMap(({ profile }) => profile ?? []))];
  const groups = new Map<string, [NotifiableEvent, ...NotifiableEvent[]]>();
  for (const event of sorted) {
    const key = [event.kind, event.profile, event.subject].join();
    if (!groups.get(key)?.push(event)) groups.set(key, [event]);
  }
  const lines = [...groups.values()].flatMap((group) => {
    const [{ kind, profile, subject = 'memory', percent }] = group;
    const sentence = WORDING[language][kind]({
      count: groupDigits(group.length),
      isOne: group.length === 1,
      file: subject === 'skills' ? '' : STORES[subject].fileName,
      isSkill: subject === 'skills',
      percent,
    });
    const quotes = group.flatMap(({ text }) => (text ? `“${text}”` : [])).slice(0, QUOTES_PER_LINE);
    return [profile && profiles.length > 1 ? `[${profile}] ${sentence}` : sentence, ...quotes];
  });
  return {
    title: profiles.length === 1 ? `memdesk · ${profiles[0]}` : 'memdesk',
    body: truncate(lines.join('\n'), MAX_BODY_CHARS),
    path: sorted[0]?.path ?? '/',
  };
}

export function testMessage(language: Language): Message {
  return { title: 'memdesk', body: WORDING[language].test, path: '/' };
}
