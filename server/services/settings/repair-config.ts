import { configPath, parseConfigExactly } from '@/server/hermes/config';
import { editConfigValue } from '@/server/hermes/config-edit';
import { resolveProfile } from '@/server/hermes/profiles';
import { valueIn } from '@/server/hermes/yaml';
import { AppError } from '@/server/rules/errors';
import { truncate } from '@/server/rules/text';
import type { Context } from '../context';
import { findDamage } from './find-damage';
import type { ConfigRepair, RepairConfigInput } from './schemas';
import { writeConfig } from './write-config';

/** Puts damaged values back as a backup shows them, and nothing else of that backup. It never guesses one. */
export async function repairConfig(ctx: Context, input: RepairConfigInput): Promise<ConfigRepair> {
  const profile = resolveProfile(ctx.home, input.profile);
  const file = configPath(profile);
  const damaged = (await findDamage(ctx, profile)).filter(({ key }) => key === (input.key ?? key));
  const known = damaged.flatMap(({ original, ...damage }) => (original ? [{ ...damage, original }] : []));
  const unknown = damaged.filter(({ original }) => !original).map(({ key }) => key);
  const wanted = input.key ?? unknown[0];
  if (known.length === 0 && wanted !== undefined) {
    const key = truncate(wanted, 100);
    const message = `No backup shows an undamaged value of ${key}, so nothing was changed. Set it in an editor.`;
    throw new AppError('config_value_unknown', message, { key });
  }

  function change(current: string) {
    const data = parseConfigExactly(current, file);
    if (known.some(({ path, value }) => !Object.is(valueIn(data, path), value))) {
      throw new AppError('file_changed', `${file} has just changed. Check it again.`, { path: file });
    }
    let text = current;
    for (const { path, original } of known) text = editConfigValue(text, path, original.value, file);
    return { text, keys: known.map(({ key }) => key) };
  }
  const { backup } = await writeConfig(ctx, profile, { cause: 'edit', change });
  return { repaired: known.map(({ key, original }) => ({ key, value: original.shown })), unknown, backup };
}
