// `npm run bench -- [DIR] [--only NAME]`. DIR holds the reference data for the search benchmarks.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import type { Bench } from './harness';

const { values, positionals } = parseArgs({
  options: { only: { type: 'string', multiple: true } },
  allowPositionals: true,
});
const dataDirectory = positionals[0] && path.resolve(process.env.INIT_CWD ?? '.', positionals[0]);
const all = fs.readdirSync(import.meta.dirname).flatMap((file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? []);
const unknown = values.only?.find((name) => !all.includes(name));
if (unknown !== undefined) {
  console.error(`There is no benchmark '${unknown}'. Choose from: ${all.join(', ')}.`);
  process.exit(2);
}

execFileSync(process.execPath, ['scripts/build.mjs'], { stdio: 'inherit' });
console.log(`Node ${process.versions.node}, ${os.availableParallelism()} cores, ${os.cpus()[0]?.model ?? os.arch()}`);
for (const name of values.only ?? all) {
  console.log(`\n${name}`);
  const { run } = (await import(`./${name}.bench.ts`)) as { run: Bench };
  await run({ dataDirectory });
  console.log(`  Load average: ${os.loadavg()[0]?.toFixed(1)}`);
}
