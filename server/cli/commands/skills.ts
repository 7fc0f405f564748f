import type { Command } from 'commander';
import { SOUL_FILE } from '@/server/rules/skills/names';
import { groupDigits } from '@/server/rules/text';
import type { PromptParts, SkillHistory, SkillWritten } from '@/server/services/skills/schemas';
import { formatTime, paint, plural, printable, proposerName, table } from '../format';
import { fileDiffLines } from '../format-diff';
import { examples } from '../help';
import { textArgument } from '../input';
import { action } from '../invocation';
import { wholeNumber } from '../options';
import { commandPrefix } from '../suggest';

const loadSchemas = () => import('@/server/services/skills/schemas');

const CAUSES: Partial<Record<string, string>> = { outside: 'Hermes or an editor', make_room: 'Make room' };

const NOTES = {
  off: 'turned off',
  unreadable: 'cannot be read',
  blocked: "left out by Hermes's threat scan",
  long: 'so long that Hermes may cut it',
};

export function registerSkills(program: Command): void {
  const skills = program
    .command('skills')
    .description('see and undo changes to skills and SOUL.md')
    .addHelpText('after', examples(['memdesk skills history', 'memdesk skills undo 12']));

  skills
    .command('history')
    .description('list the changes with their diffs, newest first')
    .argument('[skill]', `only this skill, or ${SOUL_FILE}`)
    .option('-n, --limit <count>', 'how many to show', wholeNumber, 10)
    .addHelpText('after', examples(['memdesk skills history', `memdesk skills history ${SOUL_FILE}`]))
    .action(
      action<{ limit: number }>(async ({ ctx, options: { limit }, args: [skill], profile, parse, print }) => {
        const { listSkillHistory } = await import('@/server/services/skills/list-history');
        const input = await parse((await loadSchemas()).skillHistoryInput, { profile: profile(), skill, limit });
        print(await listSkillHistory(ctx, input), renderHistory);
      }),
    );

  skills
    .command('undo')
    .description('take back one change, and keep those after it')
    .argument('<change>', 'a number from "history"', wholeNumber)
    .option('--force', 'where a file has changed in the same place since, put it back whole')
    .addHelpText('after', examples(['memdesk skills undo 12']))
    .action(
      action<{ force?: boolean }>(async ({ ctx, options, args: [id], profile, parse, print }) => {
        const { undoSkillChange } = await import('@/server/services/skills/undo-change');
        const request = { profile: profile(), id: Number(id), force: options.force };
        const written = await undoSkillChange(ctx, await parse((await loadSchemas()).undoSkillInput, request));
        print(written, () => renderWritten(written, commandPrefix(options)));
      }),
    );

  program
    .command('soul')
    .description(`print ${SOUL_FILE}, or replace it`)
    .option('--set <text>', 'save this as the whole file; "-" reads it from standard input')
    .addHelpText('after', examples(['memdesk soul', 'memdesk soul --set "Answer briefly, and in Chinese."']))
    .action(
      action<{ set?: string }>(async ({ ctx, options, profile, parse, print }) => {
        const { readSoul, saveSoul } = await import('@/server/services/skills/soul');
        if (options.set === undefined) {
          return print(readSoul(ctx, { profile: profile() }), ({ text }) => printable(text).replace(/\n$/, ''));
        }
        const request = { profile: profile(), text: await textArgument(options.set) };
        const written = await saveSoul(ctx, await parse((await loadSchemas()).saveSoulInput, request));
        print(written, () => renderWritten(written, commandPrefix(options)));
      }),
    );

  program
    .command('prompt')
    .description(`show what ${SOUL_FILE}, the skills and both stores add to every prompt`)
    .option('--text', 'print the texts too')
    .addHelpText('after', examples(['memdesk prompt', 'memdesk prompt --text']))
    .action(
      action<{ text?: boolean }>(async ({ ctx, options, profile, print }) => {
        const { readPrompt } = await import('@/server/services/skills/read-prompt');
        print(readPrompt(ctx, { profile: profile() }), (prompt) => renderPrompt(prompt, options.text));
      }),
    );
}

function renderHistory({ changes }: SkillHistory): string {
  if (changes.length === 0) return 'No change has been recorded yet.';
  const blocks = changes.map(({ id, at, cause, proposedBy, undone, files }) => {
    const proposer = proposedBy && `proposed by ${proposerName(proposedBy)}`;
    const how = [CAUSES[cause] ?? cause, proposer, undone && 'undone'].filter(Boolean);
    return [`${paint('bold', `#${id}`)}  ${formatTime(at)}  ${printable(how.join(', '))}`, ...fileDiffLines(files)];
  });
  return blocks.map((lines) => lines.join('\n')).join('\n\n');
}

function renderWritten({ change, files }: SkillWritten, memdesk: string): string {
  if (change === undefined) return 'It is already so. Nothing was changed.';
  return [...fileDiffLines(files), `To take it back: ${memdesk} skills undo ${change}`].join('\n');
}

function renderPrompt({ parts, skillCount }: PromptParts, withTexts = false): string {
  const names = { soul: SOUL_FILE, memory: 'MEMORY.md', user: 'USER.md', skills: plural(skillCount, 'skill') };
  const rows = parts.map(({ part, chars, tokens, note }) => [names[part], chars, tokens, note ? NOTES[note] : '']);
  const total = groupDigits(parts.reduce((sum, { tokens }) => sum + tokens, 0));
  return [
    ...(withTexts ? parts.flatMap(({ text }) => printable(text) || []) : []),
    table(['PART', 'CHARS', '~TOKENS', ''], rows),
    `About ${total} tokens in every request, by a rough guess. Hermes's own instructions and tools come on top.`,
  ].join('\n\n');
}
