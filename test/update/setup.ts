import Sqlite from 'better-sqlite3';
import { addInstall } from '../support/hermes-install';
import { MEMORY, store, testHome } from '../support/home';

export const CONFIG = '# Mine. Keep this note.\n_config_version: 37\nmodel:\n  default: small  # cheap\n';
export const API_KEY = 'hunter2-not-a-real-key';
export const JOBS = JSON.stringify({ jobs: [{ id: 'digest' }, { id: 'backup' }] });

export const HOME_FILES = {
  'config.yaml': CONFIG,
  '.env': `OPENROUTER_API_KEY=${API_KEY}\n`,
  'cron/jobs.json': JOBS,
  [MEMORY]: store('Backups run at 02:00.', '用户喜欢简短的回答。'),
  'profiles/work/config.yaml': '_config_version: 37\n',
};

/** A home with two profiles, a conversation database and a stand-in install. */
export async function installedHome(options = {}) {
  const home = testHome({ ...HOME_FILES, ...options.home });
  addMessage(home.at('state.db'), 'before the update');
  const install = await addInstall(home, { ...options, directory: options.directory?.(home) });
  const json = async (args, runOptions) => {
    const result = await home.cli([...args, '--json'], runOptions);
    return { ...result.json(), exit: result.code, printed: result.stdout + result.stderr };
  };
  return {
    ...home,
    ...install,
    json,
    update: (args = [], runOptions = {}) => json(['update', '--yes', ...args], runOptions),
    rollback: (args = [], runOptions = {}) => json(['rollback', '--yes', ...args], runOptions),
    points: async () => (await json(['restore-points', 'list'])).points,
  };
}

export function addMessage(file, text) {
  const database = new Sqlite(file);
  database.pragma('journal_mode = WAL');
  database.exec('CREATE TABLE IF NOT EXISTS messages (id INTEGER PRIMARY KEY, content TEXT)');
  database.prepare('INSERT INTO messages (content) VALUES (?)').run(text);
  database.close();
}

export function readMessages(file) {
  const database = new Sqlite(file);
  const messages = database.prepare('SELECT content FROM messages ORDER BY id').pluck().all();
  database.close();
  return messages;
}

export const statuses = (steps) => Object.fromEntries(steps.map(({ name, status }) => [name, status]));
export const codes = (notices) => notices.map(({ code }) => code);
