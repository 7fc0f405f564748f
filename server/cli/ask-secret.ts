import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { readText } from './input';

/** Asks at the terminal without showing what is typed, or reads standard input when that is piped. */
export async function askSecret(question: string): Promise<string> {
  if (!process.stdin.isTTY) return (await readText('-')).trim();
  const unseen = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output: unseen, terminal: true });
  terminal.once('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  process.stderr.write(`${question} `);
  try {
    return (await terminal.question('')).trim();
  } finally {
    terminal.close();
    process.stderr.write('\n');
  }
}
