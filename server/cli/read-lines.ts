import fs from 'node:fs';
import { AppError } from '@/server/rules/errors';
import { explainFileError } from '@/server/system/fs-errors';

/**
 * The lines of a file of any size, or of standard input for "-". UTF-16 is known by its mark, as PowerShell writes
 * it. A line over `maxChars` is cut just past that length, so that it can be refused without being held.
 */
export async function* readLines(file: string, maxChars: number): AsyncGenerator<string> {
  if (file !== '-' && !fs.existsSync(file))
    throw new AppError('not_found', `There is no file ${file}.`, { subject: file });
  let decoder: TextDecoder | undefined;
  let line = '';
  try {
    for await (const chunk of (file === '-' ? process.stdin : fs.createReadStream(file)) as AsyncIterable<Buffer>) {
      decoder ??= new TextDecoder(encodingOf(chunk));
      // Not readline, which also breaks at U+2028, a character that JSON may hold.
      const [rest = '', ...following] = decoder.decode(chunk, { stream: true }).split('\n');
      if (line.length <= maxChars) line += rest;
      for (const next of following) {
        yield line;
        line = next;
      }
    }
  } catch (error) {
    throw explainFileError(error, file === '-' ? 'Standard input' : file);
  }
  yield line + (decoder?.decode() ?? '');
}

function encodingOf([first, second]: Buffer): string {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  return first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8';
}
