import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { writeSampleSessions, type SampleSession } from '@/server/services/demo/sample-state-db';
import { withLock } from '@/server/system/lock';
import { chooseNeedles, type Needle } from './queries';
import { loadPool, pick, seededRandom, type Pool } from './utterances';

/** Raise it when the generator changes, so that cached corpora are made again. */
const GENERATOR = 2;
const MESSAGES_PER_SESSION = 50;
const ENGLISH_SHARE = 0.6;
const BYTES_PER_MESSAGE = 213;
const FIRST_START = Date.UTC(2025, 0) / 1000;
const SPAN_SECONDS = 600 * 86_400;
const PATIENCE_MS = 1_800_000;

export interface Corpus {
  folder: string;
  /** A Hermes home whose default profile holds the messages. */
  home: string;
  /** A MEMDESK_HOME for it, where its index stays between runs. */
  dataDirectory: string;
  pool: Pool;
  needles: (Needle & { sessionId: string })[];
}

/** Generated once, and kept in the system's temporary folder for later runs. */
export async function cachedCorpus(messages: number, referenceDirectory?: string): Promise<Corpus> {
  const pool = loadPool(referenceDirectory);
  const folder = path.join(os.tmpdir(), 'memdesk-bench', `v${GENERATOR}-${pool.origin}-${messages}`);
  const home = path.join(folder, 'home');
  const count = messages / MESSAGES_PER_SESSION;
  const needles = chooseNeedles(pool).map((needle, place) => ({
    ...needle,
    sessionId: sessionId(needle.age === 'old' ? place : count - 1 - place),
  }));
  fs.mkdirSync(home, { recursive: true });
  await makeOnce(path.join(home, 'state.db'), (file) => writeSampleSessions(file, generate(count, pool, needles)));
  return { folder, home, dataDirectory: path.join(folder, 'data'), pool, needles };
}

/** Makes a file under another name first, so that an interrupted run leaves nothing that looks finished. */
export function makeOnce(file: string, make: (draft: string) => void): Promise<void> {
  const draft = `${file}.draft`;
  const work = () => {
    if (fs.existsSync(file)) return;
    for (const leftover of [draft, `${draft}-journal`]) fs.rmSync(leftover, { force: true });
    make(draft);
    fs.renameSync(draft, file);
  };
  return withLock(`${file}.lock`, work, PATIENCE_MS);
}

function* generate(count: number, pool: Pool, needles: Corpus['needles']): Generator<SampleSession> {
  const random = seededRandom(2);
  const languages = [pool.english, pool.chinese].map(({ utterances }, place) => {
    const averageBytes = Buffer.byteLength(utterances.join(' ')) / utterances.length;
    return { utterances, space: place === 0 ? ' ' : '', each: BYTES_PER_MESSAGE / averageBytes };
  });
  for (let number = 0; number < count; number++) {
    const id = sessionId(number);
    const { utterances = [], space = '', each = 1 } = languages[random() < ENGLISH_SHARE ? 0 : 1] ?? {};
    const text = () => {
      const length = Math.max(1, Math.round(each * (0.4 + 1.2 * random())));
      return Array.from({ length }, () => pick(utterances, random)).join(space);
    };
    const needle = needles.find((candidate) => candidate.sessionId === id);
    yield {
      id,
      source: number % 3 === 0 ? 'telegram' : 'cli',
      startedAt: FIRST_START + (number * SPAN_SECONDS) / count,
      messages: Array.from({ length: MESSAGES_PER_SESSION }, (_, turn) => ({
        role: turn % 2 === 0 ? 'user' : 'assistant',
        content: needle && turn === 20 ? needle.text : text(),
      })),
    };
  }
}

function sessionId(number: number): string {
  return `session_${String(number).padStart(6, '0')}`;
}
