import fs from 'node:fs';
import { decodeLeniently } from '@/server/rules/encoding';
import { AppError } from '@/server/rules/errors';
import { MAX_REQUEST_BYTES } from '@/server/rules/limits';
import { explainFileError } from '@/server/system/fs-errors';
import { tooLarge } from '@/server/system/read-file';

/** A file's text in whatever encoding it was saved, or standard input for "-". */
export async function readText(file: string): Promise<string> {
  if (file !== '-' && !fs.existsSync(file))
    throw new AppError('not_found', `There is no file ${file}.`, { subject: file });
  const name = file === '-' ? 'Standard input' : file;
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of (file === '-' ? process.stdin : fs.createReadStream(file)) as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > MAX_REQUEST_BYTES) throw tooLarge(name, MAX_REQUEST_BYTES);
      chunks.push(chunk);
    }
  } catch (error) {
    throw explainFileError(error, name);
  }
  return decodeLeniently(Buffer.concat(chunks));
}

/** An argument as it was typed, or standard input for "-". */
export async function textArgument(value = ''): Promise<string> {
  return value === '-' ? readText('-') : value;
}

/** The typed answer, or undefined when there is no terminal to ask at. */
export async function ask(question: string): Promise<string | undefined> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return undefined;
  const { createInterface } = await import('node:readline/promises');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return (await terminal.question(`${question} `)).trim();
  } finally {
    terminal.close();
  }
}

export async function confirm(question: string): Promise<boolean> {
  return /^y(es)?$/i.test((await ask(`${question} [y/N]`)) ?? '');
}
