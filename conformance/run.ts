// `npm run conformance -- DIR` replays answers recorded from a real Hermes through the services, on real files.
import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { ruleIds, scanText } from '@/server/rules/memory/scan';
import { STORES, type Target } from '@/server/rules/targets';
import { openContext } from '@/server/services/context';
import { applyToolPayload } from '@/server/services/memory/apply-operations';
import { readMemory } from '@/server/services/memory/read-memory';
import { createSandbox, filesOfRelease } from '@/test/support/sandbox';

interface Vectors {
  reads: { target: Target; file: string; entries: string[]; used: number; block: string }[];
  writes: {
    limit: number;
    before: string;
    call: { target: Target };
    success: boolean;
    after: string;
    usage?: string;
  }[];
  scans: { text: string; rules: string[] }[];
}

const file = path.resolve(process.env.INIT_CWD ?? '.', process.argv[2] ?? '', 'memory-vectors.json');
if (!fs.existsSync(file)) {
  console.error('Usage: npm run conformance -- DIR, where DIR holds memory-vectors.json');
  process.exit(2);
}
const vectors = JSON.parse(fs.readFileSync(file, 'utf8')) as Vectors;
const RECORDED_ON = '0.20.3';
const sandbox = createSandbox(filesOfRelease(RECORDED_ON));
const ctx = openContext(undefined, sandbox.env);
const fileOf = (target: Target) => `memories/${STORES[target].fileName}`;

async function replay<Vector extends object>(
  name: string,
  list: Vector[],
  answer: (vector: Vector) => Partial<Vector> | Promise<Partial<Vector>>,
) {
  let agreed = 0;
  for (const [index, vector] of list.entries()) {
    const ours = await answer(vector);
    const differing = Object.entries(ours).filter(
      ([key, value]) => !isDeepStrictEqual(value, vector[key as keyof Vector]),
    );
    if (differing.length === 0) agreed++;
    else
      console.log(
        `${name}[${index}]\n  Hermes: ${JSON.stringify(vector)}\n  ours:   ${JSON.stringify(Object.fromEntries(differing))}`,
      );
  }
  console.log(`${name}: ${agreed} of ${list.length} agree`);
  if (agreed < list.length) process.exitCode = 1;
}

await replay('reads', vectors.reads, ({ target, file: text }) => {
  sandbox.write(fileOf(target), text);
  const { entries, used, block } = readMemory(ctx, { profile: 'default', target });
  return { entries: entries.map((entry) => entry.text), used, block };
});

await replay('writes', vectors.writes, async ({ limit, before, call }) => {
  sandbox.write('config.yaml', `memory:\n  memory_char_limit: ${limit}\n  user_char_limit: ${limit}\n`);
  sandbox.write(fileOf(call.target), before);
  const { success, usage } = await applyToolPayload(ctx, 'default', call);
  return { success, after: sandbox.read(fileOf(call.target)), ...(success && { usage }) };
});

await replay('scans', vectors.scans, ({ text }) => ({ rules: ruleIds(scanText(text, RECORDED_ON)) }));

await ctx.close();
await sandbox.remove();
