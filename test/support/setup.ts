import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';

// Nothing that a test runs can find the real ~/.hermes or ~/.memdesk, even by mistake.
const home = fs.mkdtempSync(path.join(os.tmpdir(), 'memdesk-no-home-'));
Object.assign(process.env, { HOME: home, USERPROFILE: home, MEMDESK_HOME: path.join(home, '.memdesk') });
delete process.env.HERMES_HOME;
afterAll(() => fs.rmSync(home, { recursive: true, force: true }));

fc.configureGlobal({ seed: Number(process.env.FUZZ_SEED ?? 2200), numRuns: Number(process.env.FUZZ_RUNS ?? 300) });
