import { listProfiles, type Profile } from '@/server/hermes/profiles';
import { listSpillFiles } from '@/server/hermes/spill-files';
import { factFileOf, factsHold } from '@/server/providers/holographic';
import { Site } from '@/server/providers/site';
import { readBytes } from '@/server/system/read-file';
import type { Context } from '../context';
import type { Holder } from '../feature';
import { readSpillSettings } from './spill/spill-settings';
import { MAX_SPILL_BYTES } from './spill/spilled-files';

/** Spill files and Holographic stores. No remote provider is asked: that would send it the secret. */
export async function findProviderHolders(ctx: Context, text: string): Promise<Holder[]> {
  const holders: Holder[] = [];
  for (const profile of listProfiles(ctx.home)) {
    for (const [kind, find] of Object.entries({ spill: inSpillFiles, provider: inHolographic })) {
      try {
        for (const location of await find(ctx, profile, text)) holders.push({ kind, profile: profile.name, location });
      } catch {
        // A store that cannot be read must not stop the erasing.
      }
    }
  }
  return holders;
}

function inSpillFiles(ctx: Context, profile: Profile, text: string): string[] {
  return listSpillFiles(readSpillSettings(ctx, { profile: profile.name }).directory)
    .filter((file) => file.bytes <= MAX_SPILL_BYTES && readBytes(file.path, MAX_SPILL_BYTES)?.includes(text))
    .map((file) => file.path);
}

async function inHolographic(ctx: Context, profile: Profile, text: string): Promise<string[]> {
  const facts = factFileOf(new Site({ home: ctx.home, env: ctx.env, profile }));
  return (await factsHold(facts, text)) ? [facts.file] : [];
}
