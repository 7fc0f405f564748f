import fs from 'node:fs';
import path from 'node:path';

/** One profile's conversations, and questions with the sessions that answer them. */
export interface RecallSet {
  name: string;
  sessions: { id: string; startedAt: number; messages: { role: string; text: string }[] }[];
  questions: { query: string; sessions: string[] }[];
}

export function readRecallSets(dataDirectory: string | undefined, file: string): RecallSet[] | undefined {
  const location = dataDirectory && path.join(dataDirectory, 'search', file);
  if (!location || !fs.existsSync(location)) return undefined;
  return JSON.parse(fs.readFileSync(location, 'utf8')) as RecallSet[];
}
