import { AppError } from '@/server/rules/errors';
import type { SharedOptions } from './command';
import { readText } from './input';

/** The user left a question with Ctrl-C or Ctrl-D. */
export class Cancelled extends Error {}

export function hasTerminal(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** The typed answer, or undefined when there is no terminal to ask at. */
export async function ask(question: string): Promise<string | undefined> {
  if (!hasTerminal()) return undefined;
  return readAnswer(`${question} `, process.stderr);
}

export async function confirm(question: string): Promise<boolean> {
  return /^y(es)?$/i.test((await ask(`${question} [y/N]`)) ?? '');
}

/** Whether to put a question that the command can also do without. */
export function mayAsk({ yes, json }: SharedOptions): boolean {
  return !yes && !json && hasTerminal();
}

export async function requireConsent({ yes }: SharedOptions, question: string): Promise<void> {
  if (yes || (await confirm(question))) return;
  const message = hasTerminal()
    ? 'Nothing was changed.'
    : 'Nothing was changed: there is no terminal to ask at. Add --yes to go on.';
  throw new AppError('confirmation_required', message, { phrase: '--yes' });
}

/** Asks at the terminal without showing what is typed, or reads standard input when that is piped. */
export async function askSecret(question: string): Promise<string> {
  if (!process.stdin.isTTY) return (await readText('-')).trim();
  const { Writable } = await import('node:stream');
  process.stderr.write(`${question} `);
  const secret = await readAnswer('', new Writable({ write: (_chunk, _encoding, done) => done() }));
  process.stderr.write('\n');
  return secret;
}

async function readAnswer(question: string, output: NodeJS.WritableStream): Promise<string> {
  const { createInterface } = await import('node:readline');
  const terminal = createInterface({ input: process.stdin, output, terminal: true });
  return new Promise<string>((resolve, reject) => {
    terminal.once('close', () => reject(new Cancelled()));
    terminal.question(question, (answer) => resolve(answer.trim()));
  }).finally(() => terminal.close());
}
