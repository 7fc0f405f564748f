import { readGatewayUsers } from '@/server/hermes/state-db/gateway-users';
import { TERMINAL_CHAT } from '@/server/providers/types';
import { AppError } from '@/server/rules/errors';
import { missingFrom, parse } from '@/server/rules/meaning/fact';
import { splitSentences } from '@/server/rules/meaning/sentences';
import { relateByWords } from '@/server/rules/meaning/words';
import { countChars, truncate } from '@/server/rules/text';
import { operationOf, waitFor, type OpenedProvider } from './open-provider';

/** A provider may index a text, or have a model digest it, well after storing it. */
const PATIENCE_SECONDS = 30;
/** Some plugins skip a message shorter than this. */
const SHORTEST_MESSAGE = 10;

/** Refuses settings with which Hermes looks elsewhere, or nowhere. From files alone. */
export function assertHermesLooks({ hiddenBy, survey, title: provider }: OpenedProvider): void {
  const setting = survey.usedByHermes ? hiddenBy?.(TERMINAL_CHAT) : undefined;
  if (setting === undefined) return;
  const message = `Because of ${provider}'s setting ${setting}, Hermes would not recall a moved entry in every chat. It stays in the file.`;
  throw new AppError('provider_hidden', message, { provider, setting });
}

/** The memory files serve every chat, but a provider may keep a gateway's users apart. */
export async function assertGatewayLooks({ hiddenBy, survey, title: provider }: OpenedProvider): Promise<void> {
  if (!hiddenBy) return;
  for (const chat of await readGatewayUsers(survey.profile)) {
    const setting = hiddenBy(chat);
    if (setting === undefined) continue;
    const advice = setting === 'user' ? '' : ` If those chats are all yours, change its setting ${setting}.`;
    const message =
      `${provider} keeps separate memories for each user on ${chat.platform}, so Hermes would not recall a moved ` +
      `entry in those chats. It stays in the file.${advice}`;
    throw new AppError('provider_per_user', message, { provider, setting, platform: chat.platform });
  }
}

/** Returns only once the recall that Hermes would make, asked in the entry's own words, gives all of it. */
export async function confirmRecall(opened: OpenedProvider, text: string): Promise<void> {
  const [recall, { recallStored }] = [operationOf(opened, 'recall'), opened.adapter];
  const query = countChars(text) < SHORTEST_MESSAGE ? `${text} ${'?'.repeat(SHORTEST_MESSAGE)}` : text;
  const isRecalled = await waitFor(opened, PATIENCE_SECONDS, async () => {
    const recalled = await (recallStored ? recallStored(text) : recall(query));
    const isWhole = inOneLine(recalled).includes(inOneLine(text));
    return isWhole || (opened.notes.includes('rewrites') && retells(recalled, text)) || undefined;
  });
  if (isRecalled) return;
  const entry = truncate(text, 80);
  const message =
    `${opened.title} holds '${entry}', but the recall that Hermes would make does not give all of it, so it stays ` +
    'in the file. It may need more time: try again in a while, or preview the recall to see what the agent gets.';
  throw new AppError('provider_not_recalled', message, { provider: opened.title, entry });
}

/** By words alone, whichever judge is chosen: no model's guess may remove an entry. */
function retells(recalled: string, text: string): boolean {
  const isHeld = (sentence: string) =>
    recalled.split('\n').some((line) => relateByWords(line, sentence).relation === 'holds');
  const hasEveryWord = missingFrom(parse(recalled), parse(text)).length === 0;
  return hasEveryWord && splitSentences(text).every(isHeld);
}

function inOneLine(text: string): string {
  return text
    .replace(/^\s*[-*]\s+/gm, '')
    .replace(/\s+/g, ' ')
    .trim();
}
