import fs from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { turns, writeSampleSessions, type SampleSession } from '@/server/services/demo/sample-state-db';
import type { Sandbox } from './sandbox';

export { memoryCall, toolCall, turns, type SampleSession } from '@/server/services/demo/sample-state-db';

type Home = Pick<Sandbox, 'at'>;

/** 2026-03-02, 09:00 UTC. */
export const STARTED_AT = 1_772_442_000;
export const DAY = 86_400;

export function stateDbFile(home: Home, profile = 'default'): string {
  return home.at(profile === 'default' ? 'state.db' : `profiles/${profile}/state.db`);
}

/** A session whose turns alternate, beginning with the user's. Spread it to set anything else. */
export function chat(id: string, ...texts: string[]): SampleSession {
  return { id, startedAt: STARTED_AT, messages: turns(...texts) };
}

/** Creates the profile and its state.db if need be. A session that is there already gets the messages appended. */
export function addSessions(home: Home, sessions: Iterable<SampleSession>, profile = 'default'): void {
  const file = stateDbFile(home, profile);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  writeSampleSessions(file, sessions);
}

/** Changes a state.db as Hermes, or damage, might. */
export function runSql(home: Home, sql: string, profile = 'default'): void {
  const database = new Sqlite(stateDbFile(home, profile));
  try {
    database.exec(sql);
  } finally {
    database.close();
  }
}
