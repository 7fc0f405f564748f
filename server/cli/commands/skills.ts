import { SOUL_FILE } from '@/server/rules/skills/names';
import { groupDigits } from '@/server/rules/text';
import type { PromptParts, SkillHistory, SkillWritten } from '@/server/services/skills/schemas';
import { command, wholeNumber, type Command } from '../command';
import { fileDiffLines, formatTime, lines, paint, paragraphs, plural, printable, proposerName, table } from '../format';
import { textArgument } from '../input';

const schemas = () => import('@/server/services/skills/schemas');

const CAUSES: Partial<Record<string, string>> = { outside: 'Hermes or an editor', make_room: 'Make room' };

const NOTES = {
  off: 'turned off',
  unreadable: 'cannot be read',
  blocked: "left out by Hermes's threat scan",
  long: 'so long that Hermes may cut it',
};

export function registerSkills(program: Command): void {
  const skills = command(program, 'skills', 'see and undo changes to skills and SOUL.md').examples(
    'skills history',
    'skills undo 12',
  );

  command(skills, 'history', 'list the changes with their diffs, newest first')
    .argument('[skill]', `only this skill, or ${SOUL_FILE}`)
    .option('-n, --limit <count>', 'how many to show', wholeNumber, 10)
    .examples('history', `history ${SOUL_FILE}`)
    .run<{ limit: number }>(async ({ ctx, options: { limit }, profile, parse, print }, skill?: string) => {
      const { listSkillHistory } = await import('@/server/services/skills/list-history');
      const input = await parse((await schemas()).skillHistoryInput, { profile, skill, limit });
      print(await listSkillHistory(ctx, input), renderHistory);
    });

  command(skills, 'undo', 'take back one change, and keep those after it')
    .argument('<change>', 'a number from "history"', wholeNumber)
    .option('--force', 'where a file has changed in the same place since, put it back whole')
    .examples('undo 12')
    .run(async ({ ctx, options, profile, parse, print }, id: number) => {
      const { undoSkillChange } = await import('@/server/services/skills/undo-change');
      const input = await parse((await schemas()).undoSkillInput, { ...options, profile, id });
      print(await undoSkillChange(ctx, input), renderWritten);
    });

  command(program, 'soul', `print ${SOUL_FILE}, or replace it`)
    .option('--set <text>', 'save this as the whole file; "-" reads it from standard input')
    .examples('soul', 'soul --set "Answer briefly, and in Chinese."')
    .run<{ set?: string }>(async ({ ctx, options, profile, parse, print }) => {
      const { readSoul, saveSoul } = await import('@/server/services/skills/soul');
      if (options.set === undefined) {
        return print(readSoul(ctx, { profile }), ({ text }) => printable(text).replace(/\n$/, ''));
      }
      const input = await parse((await schemas()).saveSoulInput, { profile, text: await textArgument(options.set) });
      print(await saveSoul(ctx, input), renderWritten);
    });

  command(program, 'prompt', `show what ${SOUL_FILE}, the skills and both stores add to every prompt`)
    .option('--text', 'print the texts too')
    .examples('prompt', 'prompt --text')
    .run<{ text?: boolean }>(async ({ ctx, options, profile, print }) => {
      const { readPrompt } = await import('@/server/services/skills/read-prompt');
      print(readPrompt(ctx, { profile }), (prompt) => renderPrompt(prompt, options.text));
    });
}

function renderHistory({ changes }: SkillHistory): string {
  if (changes.length === 0) return 'No change has been recorded yet.';
  const blocks = changes.map(({ id, at, cause, proposedBy, undone, files }) => {
    const proposer = proposedBy && `proposed by ${proposerName(proposedBy)}`;
    const how = [CAUSES[cause] ?? cause, proposer, undone && 'undone'].filter(Boolean);
    return lines(`${paint('bold', `#${id}`)}  ${formatTime(at)}  ${printable(how.join(', '))}`, fileDiffLines(files));
  });
  return paragraphs(blocks);
}

function renderWritten({ change, files }: SkillWritten, memdesk: string): string {
  if (change === undefined) return 'It is already so. Nothing was changed.';
  return lines(fileDiffLines(files), `To take it back: ${memdesk} skills undo ${change}`);
}

function renderPrompt({ parts, skillCount }: PromptParts, withTexts = false): string {
  const names = { soul: SOUL_FILE, memory: 'MEMORY.md', user: 'USER.md', skills: plural(skillCount, 'skill') };
  const rows = parts.map(({ part, chars, tokens, note }) => [names[part], chars, tokens, note ? NOTES[note] : '']);
  const total = groupDigits(parts.reduce((sum, { tokens }) => sum + tokens, 0));
  return paragraphs(
    withTexts && parts.map(({ text }) => printable(text)),
    table(['PART', 'CHARS', '~TOKENS', ''], rows),
    `About ${total} tokens in every request, by a rough guess. Hermes's own instructions and tools come on top.`,
  );
}
