import { AppError } from '@/server/rules/errors';
import { describeFailure } from '@/server/system/run-process';
import type { Toolbox, ToolOptions } from './toolbox';

/** Hermes cannot start, or update itself, without these. The older generation has only the first nine. */
const CRITICAL_FILES = [
  ...['hermes_cli/main', 'hermes_cli/config', 'hermes_cli/__init__', 'hermes_cli/web_server', 'cli', 'run_agent'],
  ...['model_tools', 'toolsets', 'hermes_constants', 'hermes_bootstrap', 'pm/__init__', 'pm/environments'],
  ...['hermes_cli/_parser', 'hermes_cli/_launchers', 'hermes_cli/_early_recovery', 'hermes_cli/update_lock'],
  ...['hermes_cli/update_custody', 'hermes_cli/update_handoff', 'hermes_cli/venv_sync'],
].map((name) => `${name}.py`);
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
  const args = ['-I', '-S', '-B', '-c', SYNTAX_SCRIPT, ...CRITICAL_FILES.filter((name) => tools.has(name))];
  const result = await tools.run(python, args, { minutes: 2, logged: true });
  if (!result.ok) throw syntaxCheckFailed(describeFailure(result));
}

export function syntaxCheckFailed(reason: string): AppError {
  return new AppError('syntax_check_failed', `The code does not compile: ${reason}.`, { reason });
}

export async function probeImports(tools: Toolbox, python: string, env?: ToolOptions['env']): Promise<void> {
  const input = ['hermes_cli.main', ...OPTIONAL_MODULES.filter((name) => tools.has(`${name}.py`))].join(' ');
  const result = await tools.run(python, ['-B', '-c', PROBE_SCRIPT], { minutes: 5, env, input, logged: true });
  if (result.ok) return;
  const reason = describeFailure(result);
  throw new AppError('import_probe_failed', `Hermes cannot be imported, so it would not start: ${reason}.`, { reason });
}
