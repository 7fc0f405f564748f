import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { unescape } from 'node:querystring';
import { parseEndpoint } from '@/server/providers/endpoint';
import { AppError } from '@/server/rules/errors';
import type { NotifiableEvent } from '@/server/rules/notifications/events';
import type { Message } from '@/server/rules/notifications/message';
import { errnoOf } from '@/server/system/fs-errors';

const TIMEOUT_SECONDS = 15;
const MAX_LISTED_EVENTS = 100;
const NTFY_TOPIC = /^(?<base>.*\/)(?<topic>[\w-]{1,64})\/?$/;

interface Destination {
  kind: string;
  url: string;
  token?: string | null;
}

interface Post {
  message: Message;
  events: readonly NotifiableEvent[];
  /** Where the reader reaches memdesk. Without it the message has no link. */
  origin?: string;
  signal?: AbortSignal;
}

/** The address in its usual form. No error quotes it, since it may be a secret. */
export function checkAddress({ kind, url }: Destination): string {
  const parsed = parseEndpoint(url);
  if (!parsed) {
    const message = 'That is no web address. Give the whole of it, from http:// or https:// on.';
    throw new AppError('channel_address_invalid', message, { fault: 'malformed' });
  }
  if (kind === 'ntfy' && !NTFY_TOPIC.test(parsed.pathname)) {
    const message =
      'An ntfy address ends in its topic, of up to 64 letters, digits, - and _: https://ntfy.sh/my-topic.';
    throw new AppError('channel_address_invalid', message, { fault: 'no_topic' });
  }
  return parsed.href;
}

/** One try. It follows no redirect, which could take the text and the token to another server. */
export async function postMessage(destination: Destination, post: Post): Promise<void> {
  const url = new URL(destination.url);
  const headers: Record<string, string> = { 'Content-Type': 'application/json', 'User-Agent': 'memdesk' };
  const login = Buffer.from(`${unescape(url.username)}:${unescape(url.password)}`).toString('base64');
  if (destination.token) headers.Authorization = `Bearer ${destination.token}`;
  else if (url.username || url.password) headers.Authorization = `Basic ${login}`;
  url.username = url.password = '';

  const { title, body: text, path } = post.message;
  const linkTo = (page: string) => post.origin && post.origin + page;
  let body: object;
  if (destination.kind === 'ntfy') {
    // As JSON to the server's root, since a header cannot carry a Chinese title.
    const { base = '/', topic } = NTFY_TOPIC.exec(url.pathname)?.groups ?? {};
    url.pathname = base;
    body = { topic, title, message: text, click: linkTo(path) };
  } else {
    const listed = post.events.slice(0, MAX_LISTED_EVENTS);
    const events = listed.map(({ path, ...event }) => ({ ...event, url: linkTo(path) }));
    body = { title, text, url: linkTo(path), count: post.events.length, events };
  }

  const response = await send(url, headers, JSON.stringify(body), post.signal);
  if ((response.statusCode ?? 0) >= 300) throw refusal(url.host, response);
}

/** Not fetch, whose own HTTP client would stay in an idle server's memory. */
async function send(url: URL, headers: Record<string, string>, body: string, stop?: AbortSignal) {
  const timeout = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  const signal = AbortSignal.any(stop ? [timeout, stop] : [timeout]);
  const client = url.protocol === 'https:' ? https : http;
  const request = client.request(url, { method: 'POST', headers, signal, agent: false });
  try {
    const [response] = (await once(request.end(body), 'response')) as [IncomingMessage];
    return response;
  } catch (error) {
    const cause = timeout.aborted ? 'ETIMEDOUT' : (errnoOf(error) ?? 'EIO');
    const message = `${url.host} could not be reached (${cause}). Check the address and the network.`;
    throw new AppError('channel_unreachable', message, { host: url.host, cause });
  } finally {
    // Only the status counts. Whatever goes wrong after it must not end the process.
    request.on('error', () => undefined).destroy();
  }
}

function refusal(host: string, { statusCode: status = 0, headers }: IncomingMessage): AppError {
  const fault = status === 401 || status === 403 ? 'credentials' : status < 400 ? 'redirect' : 'other';
  const advice = {
    credentials: ' Check the token or the password.',
    redirect: ' It redirects: give the address that it leads to.',
    other: '',
  }[fault];
  const seconds = Number(headers['retry-after']) || undefined;
  const message = `${host} refused the message with HTTP ${status}.${advice}`;
  return new AppError('channel_refused', message, { host, status, fault, seconds });
}
