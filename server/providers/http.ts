import { z } from 'zod';
import { AppError, hasCode, orNothing } from '@/server/rules/errors';
import type { ProviderName } from '@/server/rules/providers/names';
import { asList, isRecord } from '@/server/rules/text';
import { errnoOf } from '@/server/system/fs-errors';
import { parseEndpoint } from './endpoint';
import { failuresOf, type Failures } from './failures';
import { hideKeys, MAX_REPLY_BYTES } from './memories';
import type { Site } from './site';

const DEFAULT_SECONDS = 15;

interface ClientOptions {
  name: ProviderName;
  site: Site;
  endpoint: string | undefined;
  key: string | undefined;
  headers: Record<string, string | undefined>;
}

interface Call {
  query?: Record<string, string | number | boolean | undefined>;
  body?: unknown;
  seconds?: number;
}

type Method = 'GET' | 'POST' | 'PATCH' | 'DELETE';

/** One provider's JSON API. It never retries, follows no redirect, and lets no key into a result or an error. */
export class HttpClient {
  readonly fail: Failures;
  private readonly secrets: string[];

  constructor(private readonly options: ClientOptions) {
    this.secrets = [options.key, parseEndpoint(options.endpoint)?.password].flatMap((secret) => secret || []);
    this.fail = failuresOf(options.name, this.secrets);
  }

  async call<Schema extends z.ZodType>(method: Method, path: string, schema: Schema, call: Call = {}) {
    const { response, text } = await this.exchange(method, path, call);
    const body = this.parse(text);
    if (!response.ok) throw this.refusal(response, body);
    if (body === undefined) throw this.fail.badReply('it is not JSON');
    if (reportsFailure(body)) throw this.fail.reported(messageIn(body) || 'no reason was given');
    const result = schema.safeParse(body);
    if (result.success) return result.data;
    const [issue] = result.error.issues;
    throw this.fail.badReply(`${issue?.path.join('.') || 'the body'}: ${issue?.message}`);
  }

  /** Deletes or changes one memory. `path` must come from `segment`, or name no memory at all. */
  async remove(id: string, method: Method, path: string, call?: Call): Promise<unknown> {
    const reply = await unlessNotFound(this.call(method, path, z.unknown(), call));
    if (reply === undefined) throw this.fail.noSuchMemory(id);
    return reply;
  }

  /** An id as one part of a path. With an empty id, "." or "..", the path would name the whole collection. */
  segment(id: string): string {
    if (!isSegment(id)) throw this.fail.badId(id);
    return encodeURIComponent(id);
  }

  /** A configured name, such as a workspace, as one part of a path. */
  scope(setting: string, value = ''): string {
    if (!isSegment(value)) throw this.fail.badSetting(setting, 'it is blank, or has a slash or only dots');
    return encodeURIComponent(value);
  }

  private async exchange(method: Method, path: string, { query = {}, body, seconds = DEFAULT_SECONDS }: Call) {
    const base = parseEndpoint(this.options.endpoint);
    if (!base) throw this.fail.badSetting('endpoint', 'it is not an http or https address');
    const url = new URL(base.origin + base.pathname.replace(/\/+$/, '') + path);
    for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, `${value}`);
    const timeoutMs = this.options.site.timeoutMs(seconds);
    const signal = AbortSignal.timeout(timeoutMs);
    const headers = this.headers(base, body !== undefined);
    try {
      const response = await fetch(url, { method, headers, body: JSON.stringify(body), redirect: 'manual', signal });
      return { response, text: await this.read(response) };
    } catch (error) {
      if (error instanceof AppError) throw error;
      if (signal.aborted) throw this.fail.timeout(timeoutMs);
      const cause = error instanceof Error ? (error.cause ?? error) : error;
      throw this.fail.unreachable(base.origin, errnoOf(cause) ?? String(cause));
    }
  }

  private headers(base: URL, hasBody: boolean): Headers {
    const headers = new Headers({ Accept: 'application/json', ...(hasBody && { 'Content-Type': 'application/json' }) });
    for (const [name, value] of Object.entries(this.options.headers)) {
      if (value === undefined) continue;
      // Left to Headers, the complaint would quote the value.
      if (!/^[ -~]*$/.test(value)) throw this.fail.badSetting(name, 'it has a character that a header cannot carry');
      headers.set(name, value);
    }
    if (base.username) {
      const login = `${base.username}:${base.password}`;
      const bytes = login.replace(/%([0-9a-f]{2})/gi, (_escape, hex: string) => String.fromCharCode(parseInt(hex, 16)));
      headers.set('Authorization', `Basic ${btoa(bytes)}`);
    }
    return headers;
  }

  private async read(response: Response): Promise<string> {
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      size += chunk.length;
      if (size > MAX_REPLY_BYTES) throw this.fail.tooLarge(MAX_REPLY_BYTES);
      chunks.push(chunk);
    }
    return new TextDecoder().decode(Buffer.concat(chunks));
  }

  /** Null for an empty body, and undefined for one that is not JSON. */
  private parse(text: string): unknown {
    const hide = (_name: string, value: unknown) => (typeof value === 'string' ? hideKeys(value, this.secrets) : value);
    return orNothing((): unknown => JSON.parse(text.trim() || 'null', hide));
  }

  private refusal({ status, headers, url }: Response, body: unknown): AppError {
    if (status === 401 || status === 403) return this.fail.badKey(status);
    if (status === 429) return this.fail.rateLimited(Number(headers.get('Retry-After')) || undefined);
    if (status < 300 || status > 399) return this.fail.http(status, messageIn(body));
    const location = headers.get('Location');
    const target = location && URL.canParse(location, url) ? new URL(location, url) : undefined;
    return this.fail.redirect(target ? target.origin + target.pathname : 'another address');
  }
}

/** For a thing, such as a bank, that does not exist until something is stored in it. */
export function unlessNotFound<T>(request: Promise<T>): Promise<T | undefined> {
  return request.catch((error: unknown) => {
    if (hasCode(error, 'provider_http_error') && error.details.status === 404) return undefined;
    throw error;
  });
}

export function bearer(key: string | undefined): string | undefined {
  return key && `Bearer ${key}`;
}

/** Vendors send null and leave fields out interchangeably. */
export function maybe<Schema extends z.ZodType>(schema: Schema) {
  return schema.nullish().transform((value) => value ?? undefined);
}

export const maybeText = maybe(z.string());
export const maybeNumber = maybe(z.number());

function isSegment(text: string): boolean {
  return !/^[\s.]*$|[/\\\p{Cc}\p{Surrogate}]/u.test(text);
}

function reportsFailure(body: unknown): boolean {
  if (!isRecord(body)) return false;
  const failed = typeof body.status === 'string' && /^(error|failed)$/i.test(body.status);
  return failed || body.success === false || Boolean(body.error) || asList(body.errors).length > 0;
}

function messageIn(node: unknown, depth = 0): string {
  if (typeof node === 'string') return node;
  if (depth > 3) return '';
  if (Array.isArray(node)) return messageIn(node[0], depth + 1);
  if (!isRecord(node)) return '';
  const places = [node.error, node.errors, node.detail, node.message, node.msg];
  return places.map((place) => messageIn(place, depth + 1)).find(Boolean) ?? '';
}
