import { ERROR_STATUS, hasCode, type ErrorCode } from '@/server/rules/errors';
import { MAX_REQUEST_BYTES } from '@/server/rules/limits';
import { tooLarge } from '@/server/system/read-file';
import { problemOf } from './trpc';

const HEADERS: Partial<Record<ErrorCode, HeadersInit>> = {
  unauthorized: { 'WWW-Authenticate': 'Bearer' },
  too_many_attempts: { 'Retry-After': '5' },
  // The rest of the body is never read, so the connection cannot be used again.
  too_large: { Connection: 'close' },
};

export function errorResponse(error: unknown): Response {
  const problem = problemOf(error);
  const headers = hasCode(error, 'method_not_allowed') ? { Allow: error.details.allowed } : HEADERS[problem.code];
  return Response.json({ error: problem }, { status: ERROR_STATUS[problem.code], headers });
}

/** Reads a body, and stops as soon as it is past the limit, whatever its declared length. */
export async function readBody(request: Request): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const reader = request.body?.getReader();
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    size += chunk.value.length;
    if (size > MAX_REQUEST_BYTES) throw tooLarge('The request', MAX_REQUEST_BYTES);
    chunks.push(chunk.value);
  }
  return Buffer.concat(chunks);
}
