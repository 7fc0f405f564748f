import { AppError } from '@/server/rules/errors';
import type { Target } from '@/server/rules/targets';
import { groupDigits, isRecord } from '@/server/rules/text';
import type { RoomInput, RoomPlan, RoomResult, RoomUndone } from '@/server/services/checkup/room/schemas';
import { command, wholeNumber, wrongUsage, type Command } from '../../command';
import { changeLines, judgeLine, lines, note, paint, plural, printable, storeMeter } from '../../format';
import { readJson, textArgument } from '../../input';

interface RoomOptions {
  target: Target;
  add?: string;
  limit?: number;
  toProvider?: string[];
  file?: string;
}

const schemas = () => import('@/server/services/checkup/room/schemas');
const loadPlanner = () => import('@/server/services/checkup/room/plan-room');
const REASONS: Record<string, string> = {
  duplicate: 'take out a duplicate',
  expired: 'take out what has expired',
  task_log: 'take out a log of finished work',
  rewrite: 'use a tighter wording from your model',
  procedure: 'move a procedure to the skill',
  location: 'move a location to the skill',
};

export function registerRoom(program: Command): void {
  const room = command(
    program,
    'room',
    'make room in a full store by merging entries, moving them out or raising the limit',
  ).examples('room', 'room apply m3f9a1 s07c2e --add "The wiki runs on port 8090."', 'room undo');
  const subcommand = (name: string, description: string) =>
    command(room, name, description, { isDefault: name === 'plan' })
      .target()
      .option('--add <text>', 'an entry that did not fit; "-" reads it from standard input');

  subcommand('plan', 'list the proposals; changes nothing')
    .examples('plan --target user', 'plan --add "The wiki runs on port 8090."')
    .run<RoomOptions>(async ({ ctx, options, profile, print }) => {
      const input = { profile, target: options.target, operations: await additions(options) };
      print(await (await loadPlanner()).planRoom(ctx, input), renderPlan);
    });

  subcommand('apply', 'apply proposals, and the entry that did not fit, as one batch')
    .argument('[ids...]', 'from "plan", or "merges" for every duplicate that loses no word')
    .option('--limit <chars>', 'raise the limit to this', wholeNumber)
    .option('--to-provider <text...>', 'move the entries with these words to the active provider')
    .option('--file <path>', 'your own merges, skills and removals as JSON; "-" reads standard input')
    .examples('apply merges --add "The wiki runs on port 8090."', 'apply --limit 3000', 'apply --file choices.json')
    .run<RoomOptions>(async ({ ctx, options, profile, parse, print }, ids: string[]) => {
      const { makeRoom } = await import('@/server/services/checkup/room/make-room');
      const { readMemory } = await import('@/server/services/memory/read-memory');
      const { locateEntry } = await import('@/server/rules/memory/operation');
      const store = { profile, target: options.target };
      const { roomInput } = await schemas();
      const own = await parse(roomInput, { ...(await readChoices(options, Object.keys(roomInput.shape))), ...store });
      const operations = [...own.operations, ...(await additions(options))];
      // Planning compares every entry with every other, and only proposals need it.
      const chosen =
        ids.length > 0
          ? choose(await (await loadPlanner()).planRoom(ctx, { ...store, operations }), ids)
          : { merges: [], skills: [], remove: [] };
      const entries = readMemory(ctx, store).entries.map(({ text }) => text);
      const named = (options.toProvider ?? []).map((old_text) => locateEntry(entries, { action: 'remove', old_text }));
      const input = await parse(roomInput, {
        ...own,
        operations,
        merges: [...own.merges, ...chosen.merges],
        skills: [...own.skills, ...chosen.skills],
        remove: [...own.remove, ...chosen.remove],
        toProvider: [...own.toProvider, ...named],
        limit: options.limit ?? own.limit,
      });
      print(await makeRoom(ctx, input), renderResult);
    });

  command(room, 'undo', 'undo a batch: its entries, its limit, and its skills if they are unchanged')
    .argument('[id]', 'by default, the latest', wholeNumber)
    .option('--force', 'undo even if the store then exceeds its limit')
    .examples('undo', 'undo 3')
    .run<{ force?: boolean }>(async ({ ctx, options: { force }, profile, parse, print }, id?: number) => {
      const { undoRoom } = await import('@/server/services/checkup/room/undo-room');
      print(await undoRoom(ctx, await parse((await schemas()).undoRoomInput, { profile, id, force })), renderUndone);
    });
}

async function additions({ add }: RoomOptions): Promise<RoomInput['operations']> {
  return add === undefined ? [] : [{ action: 'add', content: await textArgument(add) }];
}

async function readChoices({ file, target }: RoomOptions, fields: readonly string[]): Promise<object> {
  if (file === undefined) return {};
  const choices = await readJson(file, '--file');
  const refuse = (fault: string) => wrongUsage(`--file ${fault}`);
  if (!isRecord(choices)) throw refuse('must hold a JSON object with "merges", "skills" or "remove".');
  const stem = (name: string) => name.toLowerCase().replace(/[_-]|s$/g, '');
  for (const stray of Object.keys(choices).filter((key) => !fields.includes(key))) {
    const meant = fields.find((field) => stem(field) === stem(stray));
    // With a misspelt "merges" passed over, the removals beside it would be made alone.
    if (meant) throw refuse(`has the field "${printable(stray)}". It is spelt "${meant}".`);
    note(`Warning: the field "${printable(stray)}" of --file is ignored.`);
  }
  if ((choices.target ?? target) !== target)
    throw refuse(`is for another store than ${target}. Name it with --target.`);
  return choices;
}

function choose({ merges, removals, skills }: RoomPlan, ids: readonly string[]) {
  const stray = ids.find(
    (id) => id !== 'merges' && ![...merges, ...removals, ...skills].some((proposal) => proposal.id === id),
  );
  if (stray !== undefined) {
    const message = `There is no proposal '${printable(stray)}'. Its entries may have changed; see "memdesk room" again.`;
    throw new AppError('not_found', message, { subject: stray });
  }
  // Several entries may repeat the same one, which can be in only one merge of a batch.
  const isFirstWith = (id: string, [fuller]: string[]) =>
    merges.find(({ entries }) => entries[0] === fuller)?.id === id;
  return {
    merges: merges.filter(
      ({ id, entries, drops }) =>
        ids.includes(id) ||
        (ids.includes('merges') && entries.length > 1 && drops.length === 0 && isFirstWith(id, entries)),
    ),
    remove: removals.filter(({ id }) => ids.includes(id)).map(({ entry }) => entry),
    skills: skills.filter(({ id }) => ids.includes(id)),
  };
}

function renderPlan(plan: RoomPlan, memdesk: string): string {
  const { target, used, usedAfter, limit, merges, removals, skills, raise, otherFindings } = plan;
  const flags = `${target === 'memory' ? '' : ` --target ${target}`}${usedAfter === used ? '' : ' --add TEXT'}`;
  const apply = `${memdesk} room apply${flags}`;
  const heading = (id: string, what: string | undefined, saved: number) =>
    `\n${paint('bold', id)}  ${what}, saving ${plural(saved, 'character')}`;
  return lines(
    storeMeter(target, usedAfter, limit),
    merges.flatMap(({ id, reason, entries, text, saved, drops }) => [
      heading(id, REASONS[reason], saved),
      ...changeLines([...entries.map((before) => ({ before })), { after: text }]),
      ...drops.map((part) => paint('yellow', `Not in the new text word for word: ${printable(part)}`)),
    ]),
    removals.flatMap(({ id, reason, entry, heldBy, saved }) => [
      heading(id, REASONS[reason], saved),
      ...changeLines([{ before: entry }]),
      heldBy && `The other file has: ${printable(heldBy)}`,
    ]),
    skills.flatMap(({ id, reason, name, entry, saved }) => [
      heading(id, `${REASONS[reason]} ${name}`, saved),
      ...changeLines([{ before: entry }]),
    ]),
    merges.length + removals.length + skills.length > 0
      ? `\nApply some with "${apply} ID…".`
      : '\nThere is nothing to merge or move.',
    `"${apply} --limit ${raise.limit}" adds up to ${groupDigits(raise.addedChars)} characters, ` +
      `about ${groupDigits(raise.addedTokens)} tokens, to every prompt.`,
    otherFindings > 0 && `"${memdesk} checkup" has ${plural(otherFindings, 'other finding')}.`,
    judgeLine(plan),
  );
}

function renderResult({ id, target, changes, used, limit, skills }: RoomResult, memdesk: string): string {
  return lines(
    changeLines(changes),
    skills.map(({ path }) => `Wrote ${printable(path)}`),
    skills.length > 0 && 'A running gateway lists a new skill only after a restart.',
    storeMeter(target, used, limit),
    `Undo all of it with "${memdesk} room undo ${id}".`,
  );
}

function renderUndone({ target, changes, used, limit, removedSkills, keptSkills }: RoomUndone): string {
  return lines(
    changeLines(changes),
    removedSkills.map((name) => `Removed the skill ${name}.`),
    keptSkills.map((name) => `Kept the skill ${name}, which has changed since.`),
    storeMeter(target, used, limit),
  );
}
