import fs from 'node:fs';
import { decodeLeniently } from '@/server/rules/encoding';
import { AppError, toProblem } from '@/server/rules/errors';
import { MAX_REQUEST_BYTES } from '@/server/rules/limits';
import { explainFileError } from '@/server/system/fs-errors';
import { tooLarge } from '@/server/system/read-file';
import { wrongUsage } from './command';
import { printable } from './format';

/** A file's text in whatever encoding it was saved, or standard input for "-". */
export async function readText(file: string): Promise<string> {
  return decodeLeniently(await readAll(file));
}

export async function readAll(file: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of readChunks(file)) {
    size += chunk.length;
    if (size > MAX_REQUEST_BYTES) throw tooLarge(nameOf(file), MAX_REQUEST_BYTES);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** An argument as it was typed, or standard input for "-". */
export async function textArgument(value = ''): Promise<string> {
  return value === '-' ? readText('-') : value;
}

/** The JSON in the file that an option names, or on standard input for "-". */
export async function readJson(file: string, option: string): Promise<unknown> {
  const text = await readText(file);
  try {
    return JSON.parse(text);
  } catch (error) {
    const cause = text.trim() === '' ? 'it is empty' : printable(toProblem(error).message);
    throw wrongUsage(`What ${option} names is not JSON: ${cause}.`);
  }
}

export async function* readChunks(file: string): AsyncGenerator<Buffer> {
  if (file !== '-' && !fs.existsSync(file))
    throw new AppError('not_found', `There is no file ${file}.`, { subject: file });
  try {
    yield* (file === '-' ? process.stdin : fs.createReadStream(file)) as AsyncIterable<Buffer>;
  } catch (error) {
    throw explainFileError(error, nameOf(file));
  }
}

function nameOf(file: string): string {
  return file === '-' ? 'Standard input' : file;
}
