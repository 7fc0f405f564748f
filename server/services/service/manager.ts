import { AppError } from '@/server/rules/errors';
import { describeFailure, runProcess, type RunResult } from '@/server/system/run-process';
import type { Desk } from '../access/desk';

/** In every unit that we write. One without it is someone else's, and is left alone. */
export const MARK = 'Written by "memdesk service install", which overwrites it.';
const MANAGER_TIMEOUT_MS = 60_000;

/** What the service runs. */
export interface Launch {
  command: string[];
  env: Record<string, string>;
}

/** The system's own keeper of a user's programs. */
export interface Manager {
  name: 'systemd' | 'launchd';
  unitPath: string;
  /** The command that shows its output. */
  logs: string;
  render(launch: Launch): string;
  /** Starts the unit as it is on disk, now and at each login, in place of one that runs. */
  start(): Promise<void>;
  /** Stops it for good. The caller removes the file. */
  stop(): Promise<void>;
  isActive(): Promise<boolean>;
  /** What to run so that it outlives the user's session, unless it does already. */
  lingerCommand(): string | undefined;
}

export function ask({ env }: Desk, [program = '', ...args]: readonly string[]): Promise<RunResult> {
  return runProcess(program, args, { env, timeoutMs: MANAGER_TIMEOUT_MS });
}

export async function order(desk: Desk, words: readonly string[]): Promise<void> {
  const result = await ask(desk, words);
  if (result.ok) return;
  const [command, cause] = [words.join(' '), describeFailure(result)];
  const message = `${command} failed: ${cause}. Run this in a login session of your own, and not under sudo or in a container.`;
  throw new AppError('service_failed', message, { command, cause });
}
