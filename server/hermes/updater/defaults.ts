import path from 'node:path';
import { isRecord } from '@/server/rules/text';
import { findPrograms } from '@/server/system/find-program';
import { readStatusText } from '../status-file';
import { askGit } from './git';
import { currentInstall, MINUTES, runTool, type Toolbox } from './toolbox';

const DEFAULTS_FILE = 'hermes_cli/config_defaults.py';
/** Where older releases keep the defaults. Loading it would make folders in the home, so only the literal is read. */
const OLD_DEFAULTS_FILE = 'hermes_cli/config.py';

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
  for (const file of [DEFAULTS_FILE, OLD_DEFAULTS_FILE]) {
    const found = /["']_config_version["']\s*:\s*(\d+)/.exec(readStatusText(path.join(directory, file)) ?? '');
    if (found) return Number(found[1]);
  }
  return undefined;
}

/** Hermes's DEFAULT_CONFIG, of the checkout or of an earlier commit. Undefined if it cannot be had. */
export async function readDefaults(tools: Toolbox, commit?: string): Promise<Defaults | undefined> {
  const python = currentInstall(tools).python ?? findPrograms('python3', tools.env)[0];
  if (!python) return undefined;
  for (const file of [DEFAULTS_FILE, OLD_DEFAULTS_FILE]) {
    const input = commit
      ? await askGit(tools, ['cat-file', 'blob', `${commit}:${file}`])
      : readStatusText(path.join(tools.directory, file));
    if (input === undefined) continue;
    const result = await runTool(tools, python, ['-I', '-S', '-B', '-c', SCRIPT, file], { timeoutMs: MINUTES, input });
    return result.ok ? parseLastLine(result.stdout) : undefined;
  }
  return undefined;
}

function parseLastLine(output: string): Defaults | undefined {
  try {
    const data: unknown = JSON.parse(output.trimEnd().split('\n').at(-1) ?? '');
    return isRecord(data) ? data : undefined;
  } catch {
    return undefined;
  }
}
