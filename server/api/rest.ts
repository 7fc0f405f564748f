import { readFile } from 'node:fs/promises';
import { callTRPCProcedure } from '@trpc/server';
import { z } from 'zod';
import { decodeUtf8 } from '@/server/rules/encoding';
import { AppError } from '@/server/rules/errors';
import { isRecord, truncate } from '@/server/rules/text';
import { packagePath } from '@/server/system/package-root';
import { readBody } from './responses';
import { appRouter } from './router';
import { listRoutes, type Route } from './routes';
import type { RequestContext } from './trpc';

// trpc-to-openapi's own handler is not used: it makes every schema coerce, bodies too, so that a stray
// object would be saved as the text "[object Object]". Here only the URL's values are converted.

export const REST_PREFIX = '/api/v1';

// A fixed segment sorts before a parameter, and so wins over it.
const ROUTES = listRoutes()
  .flatMap((route) => (route.rest ? [{ ...route, ...route.rest }] : []))
  .sort((a, b) => (a.path < b.path ? -1 : 1))
  .map((route) => ({ ...route, pattern: new RegExp(`^${route.path.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}/?$`) }));

export function findRestRoute(request: Request) {
  const path = new URL(request.url).pathname.slice(REST_PREFIX.length);
  return ROUTES.find(({ method, pattern }) => method === request.method && pattern.test(path));
}

export async function handleRest(request: Request, ctx: RequestContext): Promise<Response> {
  const url = new URL(request.url);
  const path = url.pathname.slice(REST_PREFIX.length);
  // The tests keep this file fresh, which spares every server a megabyte of generator.
  if (path === '/openapi.json' && request.method === 'GET')
    return Response.json(JSON.parse(await readFile(packagePath('docs', 'openapi.json'), 'utf8')));

  const route = findRestRoute(request);
  if (!route) throw noRoute(request.method, url.pathname);
  const getRawInput = async () => {
    if (!route.input) return undefined;
    const fields = ['GET', 'DELETE'].includes(request.method)
      ? fromQuery(route, url.searchParams)
      : await fromBody(request);
    const inPath = fromPath(route, route.pattern.exec(path)?.groups ?? {});
    // The path always wins. session_search has a `profile` argument of its own, so that one is kept aside.
    const shadowed = 'profile' in inPath && 'profile' in fields && { body_profile: fields.profile };
    return { ...fields, ...shadowed, ...inPath };
  };
  const result: unknown = await callTRPCProcedure({
    router: appRouter,
    path: route.name,
    type: route.type,
    ctx,
    getRawInput: once(getRawInput),
    signal: request.signal,
    batchIndex: 0,
  });
  return Response.json(result ?? {});
}

export function noRoute(method: string, pathname: string): AppError {
  const subject = `${method} ${truncate(pathname, 200)}`;
  const path = pathname.startsWith(REST_PREFIX) ? pathname.slice(REST_PREFIX.length) : '';
  const allowed = [...new Set(ROUTES.flatMap((route) => (route.pattern.test(path) ? route.method : [])))].join(', ');
  return allowed
    ? new AppError('method_not_allowed', `There is no route ${subject}. That path takes ${allowed}.`, { allowed })
    : new AppError('not_found', `There is no route ${subject}. See ${REST_PREFIX}/openapi.json.`, { subject });
}

function once<T>(compute: () => Promise<T>): () => Promise<T> {
  let value: Promise<T> | undefined;
  return () => (value ??= compute());
}

async function fromBody(request: Request): Promise<Record<string, unknown>> {
  const text = decodeUtf8(await readBody(request))?.replace(/^\ufeff/, '');
  if (text === undefined) throw new AppError('invalid_input', 'The request body is not UTF-8.');
  let body: unknown;
  try {
    body = text.trim() === '' ? {} : JSON.parse(text);
  } catch {
    throw new AppError('invalid_input', 'The request body is not valid JSON.');
  }
  if (!isRecord(body)) throw new AppError('invalid_input', 'The request body must be a JSON object.');
  return body;
}

/** An empty parameter, as in "?profile=", counts as absent unless the route requires it. */
function fromQuery(route: Route, query: URLSearchParams): Record<string, unknown> {
  const fields = Object.entries<z.ZodType>(route.input?.shape ?? {}).flatMap(([name, schema]) => {
    const given = query.getAll(name);
    const values = schema.safeParse(undefined).success ? given.filter(Boolean) : given;
    return values.length === 0 ? [] : [[name, convert(schema, values)] as const];
  });
  return Object.fromEntries(fields);
}

function fromPath(route: Route, groups: Record<string, string>): Record<string, unknown> {
  const shape: Record<string, z.ZodType | undefined> = route.input?.shape ?? {};
  try {
    return Object.fromEntries(
      Object.entries(groups).map(([name, value]) => [name, convert(shape[name], [decodeURIComponent(value)])]),
    );
  } catch {
    throw new AppError('invalid_input', 'The path has a malformed % escape.');
  }
}

/** What cannot be converted stays text, for the schema to refuse by name. */
function convert(schema: unknown, values: string[]): unknown {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return convert(schema.unwrap(), values);
  if (schema instanceof z.ZodArray) return values.map((value) => convert(schema.element, [value]));
  const value = values.at(-1) ?? '';
  if (schema instanceof z.ZodNumber && /^-?\d+(\.\d+)?$/.test(value)) return Number(value);
  if (schema instanceof z.ZodBoolean && /^(true|false)$/.test(value)) return value === 'true';
  return value;
}
