import path from 'node:path';
import { Option } from 'commander';
import { AppError } from '@/server/rules/errors';
import { paint, printable } from '../../format';
import { action, note, type Invocation } from '../../invocation';
import { confirm, hasTerminal } from '../../prompt';

export interface InstallOptions {
  installDir?: string;
  yes?: boolean;
}

export function installDirOption(): Option {
  return new Option('--install-dir <dir>', "Hermes's checkout, when it is outside the home");
}

export function yesOption(): Option {
  return new Option('-y, --yes', 'do not ask; required where there is no terminal');
}

/** An action whose context knows of --install-dir, in the same way as a server's does. */
export function installAction<Options = unknown>(
  run: (invocation: Invocation<Options & InstallOptions>) => void | Promise<void>,
) {
  return action<Options & InstallOptions>((invocation) => {
    const { ctx, options } = invocation;
    const named = options.installDir;
    if (named?.trim() === '') throw new AppError('invalid_input', '--install-dir must name a folder, but it is empty.');
    if (named !== undefined)
      ctx.env = { ...ctx.env, MEMDESK_INSTALL_DIR: named.startsWith('~') ? named : path.resolve(named) };
    return run(invocation);
  });
}

export async function requireConsent({ yes }: InstallOptions, question: string): Promise<void> {
  if (yes || (await confirm(question))) return;
  const message = hasTerminal()
    ? 'Nothing was changed.'
    : 'Nothing was changed: there is no terminal to ask at. Add --yes to go on.';
  throw new AppError('confirmation_required', message, { phrase: '--yes' });
}

/** Tells someone at a terminal what the wait is for. */
export function progress(line: string): void {
  if (process.stderr.isTTY) note(paint('dim', printable(line), process.stderr));
}
