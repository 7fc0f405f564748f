import type { Outputs } from '@/server/api/types';
import { MAX_REQUEST_BYTES } from '@/server/rules/limits';
import { splitExport } from '@/server/rules/sessions/session-export';

export type ImportReport = Outputs['agents']['sessions']['import'];

/** Leaves room for the request's envelope. */
const PART_BYTES = MAX_REQUEST_BYTES - 4096;
const COUNTS = ['added', 'extended', 'unchanged', 'inHermes', 'messages', 'failed'] as const;

interface Options {
  partBytes?: number;
  onProgress?: (share: number) => void;
  /** Stops it before the next part. What was sent stays imported. */
  signal?: AbortSignal;
}

/** Sends an export in requests that the server accepts, and numbers bad lines as they are in the file. */
export async function importInParts(
  text: string,
  send: (content: string) => Promise<ImportReport>,
  { partBytes = PART_BYTES, onProgress, signal }: Options = {},
): Promise<ImportReport> {
  const total: ImportReport = { added: 0, extended: 0, unchanged: 0, inHermes: 0, messages: 0, failed: 0, errors: [] };
  let linesBefore = 0;
  const parts = splitIntoParts(splitExport(text), partBytes);
  for (const [place, { lines, bytes }] of parts.entries()) {
    if (signal?.aborted) break;
    onProgress?.(place / parts.length);
    if (bytes > partBytes) {
      total.failed++;
      total.errors.push({ line: linesBefore + 1, code: 'too_long', message: 'It is too long for one request.' });
    } else {
      const report = await send(lines.join('\n'));
      for (const count of COUNTS) total[count] += report[count];
      total.errors.push(...report.errors.map((error) => ({ ...error, line: linesBefore + error.line })));
    }
    linesBefore += lines.length;
  }
  return total;
}

/** A line that is too long on its own becomes a part of its own. */
function splitIntoParts(lines: readonly string[], partBytes: number): { lines: string[]; bytes: number }[] {
  const parts: { lines: string[]; bytes: number }[] = [];
  for (const line of lines) {
    const bytes = new TextEncoder().encode(JSON.stringify(line)).length;
    const last = parts.at(-1);
    if (last && last.bytes + bytes <= partBytes) {
      last.lines.push(line);
      last.bytes += bytes;
    } else {
      parts.push({ lines: [line], bytes });
    }
  }
  return parts;
}
