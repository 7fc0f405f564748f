import { command, type Command } from '../../command';
import { registerSessionsArchive } from './archive';
import { registerSessionsOpen } from './open';
import { registerSessionsRead } from './read';
import { registerRecordedSessions } from './recorded';
import { registerSessionsSearch } from './search';

export function registerSessions(program: Command): void {
  const sessions = command(program, 'sessions', 'search, read and export past conversations').examples(
    'sessions search why was the report slow',
    'sessions list --source telegram',
    'sessions open',
  );
  registerSessionsSearch(sessions);
  registerSessionsRead(sessions);
  registerSessionsOpen(sessions);
  registerSessionsArchive(sessions);
  registerRecordedSessions(sessions);
}
