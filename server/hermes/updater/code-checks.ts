import fs from 'node:fs';
import path from 'node:path';
import { AppError } from '@/server/rules/errors';
import { describeFailure } from '@/server/system/run-process';
import { MINUTES, runTool, type Toolbox } from './toolbox';

/** Hermes cannot start, or update itself, without these. The older generation has only the first nine. */
const CRITICAL_FILES = [
  ...['main', 'config', '__init__', 'web_server'].map((name) => `hermes_cli/${name}.py`),
  ...['cli', 'run_agent', 'model_tools', 'toolsets', 'hermes_constants', 'hermes_bootstrap'].map(
    (name) => `${name}.py`,
  ),
  'pm/__init__.py',
  'pm/environments.py',
  ...['_parser', '_launchers', '_early_recovery', 'update_lock', 'update_custody', 'update_handoff', 'venv_sync'].map(
    (name) => `hermes_cli/${name}.py`,
  ),
];
const OPTIONAL_MODULES = ['run_agent', 'model_tools', 'toolsets'];

const SYNTAX_SCRIPT = `
import sys
for name in sys.argv[1:]:
    try:
        with open(name, "rb") as file:
            compile(file.read(), name, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        sys.exit(f"{name}, line {getattr(error, 'lineno', 1)}: {type(error).__name__}: {getattr(error, 'msg', error)}")
    print("ok", name)
`;

// The names come on standard input, because Hermes reads its arguments while it is being imported.
const PROBE_SCRIPT = `
import importlib, os, sys
sys.path.insert(0, os.getcwd())
for name in sys.stdin.read().split():
    importlib.import_module(name)
    print("imported", name)
`;

/** Compiles in memory, with the install's Python: another version may reject valid code. */
export async function checkSyntax(tools: Toolbox, python: string): Promise<void> {
  const files = CRITICAL_FILES.filter((name) => fs.existsSync(path.join(tools.directory, name)));
  const args = ['-I', '-S', '-B', '-c', SYNTAX_SCRIPT, ...files];
  const result = await runTool(tools, python, args, { timeoutMs: 2 * MINUTES, logged: true });
  if (!result.ok) throw syntaxCheckFailed(describeFailure(result));
}

export function syntaxCheckFailed(reason: string): AppError {
  return new AppError('syntax_check_failed', `The code does not compile: ${reason}.`, { reason });
}

export async function probeImports(tools: Toolbox, python: string): Promise<void> {
  const present = OPTIONAL_MODULES.filter((name) => fs.existsSync(path.join(tools.directory, `${name}.py`)));
  const input = ['hermes_cli.main', ...present].join(' ');
  const result = await runTool(tools, python, ['-B', '-c', PROBE_SCRIPT], {
    timeoutMs: 5 * MINUTES,
    input,
    logged: true,
  });
  if (result.ok) return;
  const reason = describeFailure(result);
  throw new AppError('import_probe_failed', `Hermes cannot be imported, so it would not start: ${reason}.`, { reason });
}
