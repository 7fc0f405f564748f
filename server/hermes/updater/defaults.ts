import fs from 'node:fs';
import path from 'node:path';
import { VERSION_KEY } from '@/server/rules/install/config-options';
import { isRecord, parseJson } from '@/server/rules/text';
import { findPrograms } from '@/server/system/find-program';
import { configPath, parseConfigText, readConfigText } from '../config';
import type { Profile } from '../profiles';
import { readStatusText } from '../status-file';
import { lastLine, type Toolbox } from './toolbox';

/** Older releases keep the defaults in the second. Loading that would make folders in the home, so only the literal is read. */
const DEFAULTS_FILES = ['hermes_cli/config_defaults.py', 'hermes_cli/config.py'];

const SCRIPT = `
import ast, json, os, sys
sys.path.insert(0, os.getcwd())
source = sys.stdin.buffer.read()
scope = {"__name__": "hermes_cli.config_defaults", "__package__": "hermes_cli", "__file__": os.path.abspath(sys.argv[1])}
if sys.argv[1].endswith("config_defaults.py"):
    exec(compile(source, sys.argv[1], "exec"), scope)
else:
    for node in ast.parse(source).body:
        names = getattr(node, "targets", [getattr(node, "target", None)])
        if any(getattr(name, "id", None) == "DEFAULT_CONFIG" for name in names):
            scope["DEFAULT_CONFIG"] = eval(compile(ast.Expression(node.value), sys.argv[1], "eval"), {"__builtins__": {}})
print()
print(json.dumps(scope["DEFAULT_CONFIG"], default=str))
`;

export type Defaults = Record<string, unknown>;

/** The config version that the code migrates to. Needs no Python. */
export function readLatestConfigVersion(directory: string): number | undefined {
  for (const file of DEFAULTS_FILES) {
    const found = /["']_config_version["']\s*:\s*(\d+)/.exec(readStatusText(path.join(directory, file)) ?? '');
    if (found) return Number(found[1]);
  }
  return undefined;
}

/** No file counts as current, and no version as 0. Throws for a file that does not parse, which Hermes may call current. */
export function readVersionGap(profile: Profile, directory: string) {
  const file = configPath(profile);
  const latest = readLatestConfigVersion(directory);
  if (!fs.existsSync(file)) return { latest, behind: false };
  const version = Math.trunc(Number(parseConfigText(readConfigText(file), file)[VERSION_KEY])) || 0;
  return { version, latest, behind: latest === undefined ? undefined : version < latest };
}

/** Hermes's DEFAULT_CONFIG, of the checkout or of an earlier commit. Undefined if it cannot be had. */
export async function readDefaults(tools: Toolbox, commit?: string): Promise<Defaults | undefined> {
  const python = tools.install().python ?? findPrograms('python3', tools.env)[0];
  if (!python) return undefined;
  for (const file of DEFAULTS_FILES) {
    const input = commit
      ? await tools.git.ask('cat-file', 'blob', `${commit}:${file}`)
      : readStatusText(tools.at(file));
    if (input === undefined) continue;
    const result = await tools.run(python, ['-I', '-S', '-B', '-c', SCRIPT, file], { input });
    const defaults = result.ok && parseJson(lastLine(result));
    return isRecord(defaults) ? defaults : undefined;
  }
  return undefined;
}
