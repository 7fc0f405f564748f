import { AppError, toProblem } from '@/server/rules/errors';
import { printable } from './format';
import { readText } from './input';

/** The JSON in the file that an option names, or on standard input for "-". */
export async function readJson(file: string, option: string): Promise<unknown> {
  const text = await readText(file);
  try {
    return JSON.parse(text);
  } catch (error) {
    const cause = text.trim() === '' ? 'it is empty' : printable(toProblem(error).message);
    throw new AppError('invalid_input', `What ${option} names is not JSON: ${cause}.`);
  }
}
