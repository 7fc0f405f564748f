import fs from 'node:fs';
import path from 'node:path';
import type { Sandbox } from '../../support/sandbox';

export const PIN = 'a1'.repeat(20);
export const HOLOGRAPHIC_PLUGIN = pluginFiles('holographic');

/** What makes Hermes see a memory provider in a profile. */
export function pluginFiles(name: string, version = '1.0.0'): Record<string, string> {
  return {
    [`plugins/${name}/__init__.py`]: 'class Provider(MemoryProvider): pass\n',
    [`plugins/${name}/plugin.yaml`]: `name: ${name}\nversion: ${version}\n`,
  };
}

export function catalogEntry(name: string, extra: object = {}) {
  const description = `Memory by ${name}.\n\n## Disclosure\nEvery turn goes to the ${name} cloud.\n\n## Setup\nGet a key.`;
  return { name, repo: `https://example.invalid/${name}`, sha: PIN, category: 'memory', description, ...extra };
}

/** Puts a stand-in `brv` first on the sandbox's PATH. */
export function installBrv(sandbox: Sandbox): void {
  writeProgram(path.join(sandbox.root, 'bin', 'brv'), 'brv.cjs');
  sandbox.env.PATH = [path.join(sandbox.root, 'bin'), sandbox.env.PATH].join(path.delimiter);
}

/** Makes a checkout in the home, with a stand-in launcher and a cached catalog. */
export function installHermes(sandbox: Sandbox, catalog: object = { entries: [catalogEntry('honcho')] }): void {
  sandbox.write('hermes-agent/hermes_cli/main.py', '');
  sandbox.write('cache/plugin-catalog.json', JSON.stringify(catalog));
  for (const name of ['hermes', 'python']) writeProgram(sandbox.at(`hermes-agent/venv/bin/${name}`), 'hermes.cjs');
}

function writeProgram(file: string, script: string): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const source = path.join(import.meta.dirname, script);
  fs.writeFileSync(file, `#!/bin/sh\nexec "${process.execPath}" "${source}" "$@"\n`, { mode: 0o755 });
}
