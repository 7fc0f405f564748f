import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { z } from 'zod';
import { launcherEnvironment } from '@/server/hermes/install';
import { decodeLeniently } from '@/server/rules/encoding';
import { MAX_MEMORY_FILE_BYTES } from '@/server/rules/limits';
import { countChars, normalizeNewlines, parseJson, truncate } from '@/server/rules/text';
import { findPrograms, isProgram, searchPath } from '@/server/system/find-program';
import { withFileErrors } from '@/server/system/fs-errors';
import { isDirectory, readBytes, statOf } from '@/server/system/read-file';
import { describeFailure, runProcess } from '@/server/system/run-process';
import { ensureDirectory } from '@/server/system/write-file';
import { failuresOf } from './failures';
import { maybeNumber, maybeText } from './http';
import { hideKeys, MAX_REPLY_BYTES, pageOf, section } from './memories';
import { firstOf, type Site } from './site';
import type { Adapter, Provider } from './types';

const SECONDS = { status: 15, query: 10, search: 15, curate: 120 };
const MAX_RESULTS = 50;
/** Hermes's own bounds on what it asks, and on what counts as an answer. */
const RECALL = { shortestQuery: 10, longestQuery: 5000, longestNonAnswer: 20 };
/** The text travels as one argument, which the system limits to 128 KiB. */
const MAX_TEXT_CHARS = 30_000;

/** Left on, even a look at its status starts an update of brv in the background. */
const NO_UPDATES = { BRV_DISABLE_AUTOUPDATE: '1', NO_UPDATE_NOTIFIER: '1' };

const line = z.object({ success: z.boolean(), data: z.looseObject({ error: maybeText, message: maybeText }) });
const statusData = z.object({ cliVersion: maybeText });
const completed = z.object({ status: z.literal('completed'), result: maybeText });
const hit = z.object({ path: z.string(), title: maybeText, excerpt: maybeText, score: maybeNumber });
const searchData = z.object({ results: z.array(hit) });

export function openByteRover(site: Site): Provider {
  const program = findBrv(site);
  const key = firstOf([site.variable('BRV_API_KEY')]);
  const secrets = key.value ? [key.value] : [];
  const fail = failuresOf('byterover', secrets);
  const folder = site.inProfile('byterover');
  const tree = path.join(folder, '.brv', 'context-tree');
  const readNote = (name: string) =>
    normalizeNewlines(decodeLeniently(readBytes(path.join(tree, name), MAX_MEMORY_FILE_BYTES) ?? new Uint8Array()));

  /** brv exits with 0 after an error too, so only the last line of its JSON tells what happened. */
  async function brv<Data>(command: keyof typeof SECONDS, schema: z.ZodType<Data>, ...args: string[]): Promise<Data> {
    if (!program) throw fail.command('brv is not installed');
    const { profile, env } = site.options;
    const PATH = [path.dirname(program), searchPath(env)].filter(Boolean).join(path.delimiter);
    const timeoutMs = site.timeoutMs(SECONDS[command]);
    // brv keeps its state in the folder that it runs in. Only storing may create the one that Hermes uses.
    if (command === 'curate') ensureDirectory(folder);
    const scratch = isDirectory(folder) ? undefined : fs.mkdtempSync(path.join(os.tmpdir(), 'memdesk-brv-'));
    const argv = [command, '--format', 'json', ...args.map((arg) => arg.replaceAll('\0', ' '))];
    const result = await runProcess(program, argv, {
      cwd: scratch ?? folder,
      env: { ...launcherEnvironment(profile, env), ...NO_UPDATES, PATH, BRV_API_KEY: key.value },
      timeoutMs,
      secrets,
    });
    if (scratch) fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
    if (result.timedOut) throw fail.timeout(timeoutMs);
    if (Buffer.byteLength(result.stdout) > MAX_REPLY_BYTES) throw fail.tooLarge(MAX_REPLY_BYTES);
    // Notices in plain text come on the same stream.
    const lines = hideKeys(result.stdout, secrets).split('\n');
    const reply = lines.flatMap((text) => line.safeParse(parseJson(text)).data ?? []).at(-1);
    if (reply?.success === false) throw fail.reported(reply.data.error ?? reply.data.message ?? 'no reason was given');
    if (!result.ok) throw fail.command(describeFailure(result));
    const { data } = schema.safeParse(reply?.data);
    if (data === undefined) throw fail.badReply(reply ? `it does not say that ${command} finished` : 'it is not JSON');
    return data;
  }

  const ask = async (query: string) =>
    (await brv('query', completed, '--', truncate(query, RECALL.longestQuery, ''))).result?.trim() ?? '';

  const adapter: Adapter = {
    health: async () => ({ version: (await brv('status', statusData)).cliVersion }),
    list(page) {
      const { items, ...paging } = pageOf(listNotes(tree), page);
      const notes = items.map((id) => {
        const createdAt = statOf(path.join(tree, id))?.mtime.toISOString();
        return { id, text: hideKeys(readNote(id), secrets).trim(), createdAt, deletable: false };
      });
      return Promise.resolve({ ...paging, items: notes });
    },
    async search(query, limit) {
      const { results } = await brv('search', searchData, '--limit', `${Math.min(limit, MAX_RESULTS)}`, '--', query);
      return results.map(({ path: id, title = '', excerpt: text = title, score }) => ({
        id,
        text,
        score,
        deletable: false,
      }));
    },
    store: (text) => brv('curate', completed, '--', text),
    // A language model files the text away, so only whole lines that came through unchanged count.
    find: (text) => Promise.resolve(listNotes(tree).find((name) => asLines(readNote(name)).includes(asLines(text)))),
    async recall(query) {
      if (countChars(query.trim()) < RECALL.shortestQuery) return '';
      const answer = await ask(query.trim());
      return section('## ByteRover Context', countChars(answer) > RECALL.longestNonAnswer ? answer : '');
    },
    // An answer quotes the question, even to say that nothing was found.
    recallStored: async (text) => (await ask(text)).replace(`"${truncate(text, RECALL.longestQuery, '')}"`, ''),
  };
  return {
    settings: { key, program: { value: program } },
    missing: program ? [] : ['program'],
    leavesMachine: key.value ? 'yes' : 'depends',
    notes: ['rewrites'],
    maxTextChars: MAX_TEXT_CHARS,
    adapter,
  };
}

function findBrv(site: Site): string | undefined {
  if (site.options.home.source === 'demo') return undefined;
  const usual = [site.inUserHome('.brv-cli/bin/brv'), '/usr/local/bin/brv', site.inUserHome('.npm-global/bin/brv')];
  return findPrograms('brv', site.options.env)[0] ?? usual.find(isProgram);
}

function listNotes(tree: string): string[] {
  if (!isDirectory(tree)) return [];
  return withFileErrors(tree, () => fs.readdirSync(tree, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile() && entry.name.endsWith('.md'))
    .map((entry) => path.relative(tree, path.join(entry.parentPath, entry.name)))
    .sort();
}

function asLines(text: string): string {
  const lines = text.split('\n').map((line) => line.replace(/^\s*[-*]\s+/, '').trim());
  return `\n${lines.filter(Boolean).join('\n')}\n`;
}
