import { readEntries } from '@/server/hermes/memory-file';
import { readMemorySettings } from '@/server/hermes/memory-settings';
import { findPlugin } from '@/server/hermes/plugins';
import { resolveProfile } from '@/server/hermes/profiles';
import { AppError, fromProblem, toProblem } from '@/server/rules/errors';
import { without } from '@/server/rules/memory/changes';
import { dedupe } from '@/server/rules/memory/entries';
import { locateEntry } from '@/server/rules/memory/operation';
import { truncate } from '@/server/rules/text';
import type { Context } from '../context';
import { writeStore } from '../memory/write-store';
import type { ProfileInput, StoreInput } from '../schemas';
import { announceChange } from '../watcher';
import { storeOnce } from './add-memory';
import { assertGatewayLooks, assertHermesLooks, confirmRecall } from './confirm-recall';
import { openProvider, operationOf, type OpenedProvider } from './open-provider';
import type { Moved, MoveInput, MoveOffer } from './schemas';

/** How long to wait for a provider that stores in the background. */
const PATIENCE_SECONDS = 15;

/** Whether entries can be moved to a provider here, and if not, why. From files alone. */
export function describeMove(ctx: Context, input: ProfileInput): MoveOffer {
  const { name: profile } = resolveProfile(ctx.home, input.profile);
  try {
    const { name, title, leavesMachine, notes, survey } = openDestination(ctx, profile);
    const missesChinese = survey.usedByHermes && notes.some((note) => note.startsWith('chinese_'));
    return { available: true, provider: name, title, leavesMachine, missesChinese };
  } catch (error) {
    return { available: false, reason: toProblem(error) };
  }
}

/** The first half of a move: returns only once Hermes would recall each text. No memory file is touched. */
export async function holdInProvider(ctx: Context, { profile, target, entries }: StoreInput & { entries: string[] }) {
  const opened = openDestination(ctx, profile);
  await assertGatewayLooks(opened);
  const moved: Moved['moved'] = [];
  for (const text of entries) {
    const { id } = await storeOnce(opened, text, target, PATIENCE_SECONDS);
    if (id === undefined) throw unconfirmed(opened, text);
    moved.push({ text, id });
  }
  // After all are stored, since a later one can be merged with an earlier one, or outrank it.
  for (const text of entries) await confirmRecall(opened, text);
  announceChange(ctx, 'providers');
  return { provider: opened.name, moved };
}

/** Stores before it removes, so a failure at any point leaves an entry in both places, never in neither. */
export async function moveToProvider(ctx: Context, input: MoveInput): Promise<Moved> {
  const { target, exact = true } = input;
  const profile = resolveProfile(ctx.home, input.profile);
  const settings = readMemorySettings(profile, ctx.env);
  if (settings.problem) throw fromProblem(settings.problem);
  const current = readEntries(profile, target);
  const naming = exact ? 'matched_entry' : 'old_text';
  const entries = dedupe(input.entries.map((text) => locateEntry(current, { action: 'remove', [naming]: text })));

  const held = await holdInProvider(ctx, { profile: profile.name, target, entries });
  try {
    const { outcome, revision } = await writeStore(ctx, {
      profile,
      target,
      cause: 'move_to_provider',
      change(state) {
        const before = state.entries();
        return { entries: without(before, entries), removed: entries.filter((entry) => before.includes(entry)).length };
      },
    });
    return { ...held, removed: outcome.removed, revision };
  } catch (error) {
    const reason = toProblem(error).message;
    const message = `The provider holds it now, but it is still in the file too. ${reason}`;
    throw new AppError('move_incomplete', message, { reason });
  }
}

/** An entry in a provider that Hermes does not load would be lost to the agent. */
function openDestination(ctx: Context, profile: string): OpenedProvider {
  const opened = openProvider(ctx, { profile });
  const { usedByHermes, plugins, disabled, active = '' } = opened.survey;
  const isLoaded = findPlugin(plugins, active)?.name === active && !disabled.includes(active);
  if (usedByHermes && !isLoaded) {
    const message =
      `Hermes cannot load ${opened.title} in profile '${profile}', so it would not find the entry there. ` +
      `Install it with "memdesk plugins install ${opened.name}", or activate it again if it is disabled.`;
    throw new AppError('provider_not_installed', message, { provider: opened.title, profile });
  }
  operationOf(opened, 'store');
  assertHermesLooks(opened);
  return opened;
}

function unconfirmed({ title }: OpenedProvider, text: string): AppError {
  const entry = truncate(text, 80);
  const message =
    `${title} took '${entry}' but does not give it back word for word, so it stays in the file. ` +
    'Try again in a while, or look at what the provider made of it and delete the entry yourself.';
  return new AppError('provider_unconfirmed', message, { provider: title, entry });
}
