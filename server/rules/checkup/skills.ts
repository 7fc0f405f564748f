import { anyOf, isChinese } from '../meaning/sentences';
import { tokenize } from '../meaning/tokens';
import { DELIMITER } from '../memory/entries';
import { blockingRules } from '../memory/scan';
import type { Release } from '../release';
import { countChars, truncate } from '../text';
import { isStandingRule } from './standing-rule';

/** Hermes refuses a longer description for a new skill. */
export const MAX_DESCRIPTION_CHARS = 60;

const STEP = /(?:^|[\s:：;；。])(?:\(?\d{1,2}[.)）、](?!\d)|step \d|第[一二三四五六七八九\d]步)|[①-⑨]/gi;
const SEQUENCE = /\b(?:first|then|next|after that|afterwards|finally)\b|->|→|首先|先|然后|接着|再|最后/gi;
const HOW_TO =
  /^(?:to \w+|how to|steps|when \w+ing)\b|^.{0,30}(?:步骤|流程|方法|\b(?:steps|procedure|workflow|checklist))/i;
const PLACE = /(?:^|[\s(（\P{ASCII}])(?:~?\/[\w.~-]+|[a-z]:\\\S|https?:\/\/\S)/iu;
const PLACE_VERB = anyOf(
  String.raw`\b(?:(?:is|are) (?:at|in|under)|lives?|kept|stored|located|mounted|saved|scanned|go(?:es)? (?:to|in)|path|folder|directory)\b`,
  '放在|位于|存在|存放|保存在|路径|目录|地址|在',
);
const TOPIC_END = /[:：\n,，;；。]|\.\s|\.$|\s(?:is|are|lives?|go(?:es)?)\s|放在|位于|存放|保存在|在|是/;

function isProcedure(entry: string): boolean {
  const count = (pattern: RegExp) => entry.match(pattern)?.length ?? 0;
  const steps = Math.max(count(STEP), count(SEQUENCE));
  return steps >= 3 || (HOW_TO.test(entry) && Math.max(steps, count(/^\s*[-*•] /gm)) >= 2);
}

/** Procedures and locations, which the agent needs only now and then. No name in `takenNames` is proposed. */
export function proposeSkills(entries: readonly string[], takenNames: readonly string[], release: Release) {
  const taken = [...takenNames];
  const proposals = entries.flatMap((entry) => {
    const reason = isProcedure(entry) ? 'procedure' : 'location';
    if (reason === 'location' && !(PLACE.test(entry) && PLACE_VERB.test(entry))) return [];
    // Moving a blocked entry would carry its text past the scan.
    if (isStandingRule(entry) || blockingRules(entry, release).length > 0) return [];
    const draft = draftSkill(entry, taken);
    taken.push(draft.name);
    const saved = countChars(entry) + (entries.length > 1 ? DELIMITER.length : 0);
    return { reason, entry, saved, ...draft } as const;
  });
  return proposals.sort((a, b) => b.saved - a.saved);
}

export function draftSkill(entry: string, takenNames: readonly string[]) {
  const parts = entry.split(TOPIC_END).map((part) => part.trim());
  const topic = parts.find(Boolean) ?? entry;
  const words = tokenize(topic)
    .filter(({ kind }) => kind !== 'stop')
    .map(({ text }) => text.toLowerCase().replace(/[^a-z0-9]/g, ''))
    .filter(Boolean);
  const base = words.slice(0, 4).join('-').slice(0, 56) || (isProcedure(entry) ? 'procedure' : 'note');
  let name = base;
  for (let number = 2; takenNames.includes(name); number++) name = `${base}-${number}`;
  return { name, description: describe(topic, isProcedure(entry)) };
}

function describe(topic: string, procedure: boolean): string {
  const subject = topic.replace(/^(?:The|An?|To|How)\b/, (word) => word.toLowerCase());
  let description = procedure ? `Use for ${subject}.` : `Use when working with ${subject}.`;
  if (/^(?:how )?to /.test(subject)) description = `Use when you need ${subject.replace(/^how /, '')}.`;
  if (isChinese(topic)) description = `涉及“${topic}”时使用。`;
  return countChars(description) > MAX_DESCRIPTION_CHARS
    ? truncate(description, MAX_DESCRIPTION_CHARS - 1)
    : description;
}
