import path from 'node:path';
import { configPath, readConfigText } from '@/server/hermes/config';
import { editConfigText } from '@/server/hermes/config-edit';
import { catalogCachePath } from '@/server/hermes/plugin-catalog';
import { pluginsPath } from '@/server/hermes/plugins';
import { listProfiles, resolveProfile } from '@/server/hermes/profiles';
import { newSpillPath, writeSpillFile } from '@/server/hermes/spill-files';
import { PROVIDER_NAMES, PROVIDER_TITLES } from '@/server/rules/providers/names';
import { SPILL_KEYS } from '@/server/rules/providers/spill';
import { sha256 } from '@/server/system/hash';
import type { Context } from '../context';
import { PROVIDER_KEY } from '../providers/active-provider';
import { openProvider, operationOf } from '../providers/open-provider';
import { writeSample } from './seeding';

const FACTS = [
  'The orchard staging database is restored from production every Monday, with e-mail addresses scrambled.',
  'Orchard once lost an afternoon to a migration that locked the trees table; add indexes concurrently.',
  'The bicycle takes 28 mm tyres at 5 bar, and its chain was last changed in September.',
  '书房的打印机型号是 HL-2260，硒鼓在储物柜第二层。',
  '去青城山坐犀浦站的城际列车最快，周末的票要提前三天买。',
  'The pottery class meets on Wednesday evenings; the glaze firing is on the last Friday of the month.',
];
const LONG_FACT = [
  'Orchard incident log, oldest first.',
  ...Array.from(
    { length: 24 },
    (_, index) =>
      `Week ${index + 1}: the nightly import took ${12 + ((index * 7) % 19)} minutes and skipped ${2 + ((index * 3) % 5)} rows.`,
  ),
  'Conclusion: the import slows down whenever the preview server is rebuilt at the same time.',
].join('\n');

/** Holographic is installed in both profiles and active in one, where a low threshold lets a recall spill. */
export async function seedProviders(ctx: Context): Promise<void> {
  for (const profile of listProfiles(ctx.home)) {
    const plugin = path.join(pluginsPath(profile), 'holographic');
    writeSample(path.join(plugin, '__init__.py'), '# Stands in for a MemoryProvider. The demo runs no Python.\n');
    writeSample(path.join(plugin, 'plugin.yaml'), 'name: holographic\nversion: 1.0.0\n');
    writeSample(catalogCachePath(profile), JSON.stringify({ entries: PROVIDER_NAMES.map(sampleEntry) }));
  }
  const profile = resolveProfile(ctx.home, 'default');
  const file = configPath(profile);
  const settings = {
    [PROVIDER_KEY]: 'holographic',
    [SPILL_KEYS.prefetchSpill]: true,
    [SPILL_KEYS.maxChars]: 1000,
    [SPILL_KEYS.previewHead]: 200,
    [SPILL_KEYS.previewTail]: 200,
  };
  writeSample(file, editConfigText(readConfigText(file), settings, file));

  const opened = openProvider(ctx, { profile: profile.name });
  for (const fact of [LONG_FACT, ...FACTS]) await operationOf(opened, 'store')(fact, 'memory');
  const recalled = await operationOf(opened, 'recall')('orchard incident log');
  writeSpillFile(newSpillPath(path.join(profile.path, 'hook_outputs'), 'demo-session'), recalled);
}

function sampleEntry(name: (typeof PROVIDER_NAMES)[number]) {
  return {
    name,
    category: 'memory',
    repo: `https://example.invalid/${name}`,
    sha: sha256(name).slice(0, 40),
    description:
      `A made-up catalog entry for ${PROVIDER_TITLES[name]}.\n\n## Disclosure\n` +
      "In your own catalog, the plugin's maintainer says here what it sends, and to whom.",
  };
}
