import fs from 'node:fs';
import { AppError, hasCode, toProblem, type Problem } from '@/server/rules/errors';
import { withFileErrors } from '@/server/system/fs-errors';
import { fingerprint, statOf } from '@/server/system/read-file';
import { rename } from '@/server/system/rename';
import { databasePath } from './data-directory';
import { openDatabase, sidecarsOf, type Database } from './database';

export interface DatabaseStatus {
  path: string;
  damage?: Problem;
  /** When the file was found to be gone, or to be another one. */
  replacedAt?: string;
}

interface Connection {
  database: Database;
  /** Of the file and of its log. */
  inodes: (number | undefined)[];
  /** The file's metadata when it was last found sound. */
  checked: string;
}

/**
 * Holds the connection to whichever file has our database's name now. Left to itself, SQLite would go on writing
 * to a file that was deleted, and answering from its cache for one that was overwritten.
 */
export class DatabaseKeeper {
  private readonly file: string;
  private connection?: Connection;
  private queue: Promise<unknown> = Promise.resolve();
  private damage?: Problem;
  private replacedAt?: string;

  constructor(
    private readonly dataDirectory: string,
    private readonly now: () => Date,
  ) {
    this.file = databasePath(dataDirectory);
  }

  /** A failure is not remembered, since its cause may be mended while a server runs. */
  open(): Promise<Database> {
    return this.inTurn(async () => {
      if (this.connection?.inodes.some((inode, index) => inode !== this.inodes()[index])) await this.letGo();
      const connection = (this.connection ??= await this.connect());
      const metadata = fingerprint(this.file);
      if (metadata !== connection.checked) {
        await readEveryTable(connection.database);
        connection.checked = metadata;
        this.damage = undefined;
      }
      return connection.database;
    });
  }

  async status(): Promise<DatabaseStatus> {
    await this.open().catch((error: unknown) => {
      if (!hasCode(error, 'data_unreadable')) throw error;
    });
    return { path: this.file, damage: this.damage, replacedAt: this.replacedAt };
  }

  /** Renames a damaged file, so that a new one is started. Gives its new path. */
  async setAside(): Promise<string> {
    await this.status();
    return this.inTurn(async () => {
      if (!this.damage) throw new AppError('nothing_to_repair', `${this.file} is fine as it is.`, { file: this.file });
      const aside = `${this.file}.damaged-${this.now().getTime()}`;
      withFileErrors(this.file, () => {
        rename(this.file, aside);
        if (statOf(sidecarsOf(this.file)[0])) rename(sidecarsOf(this.file)[0], sidecarsOf(aside)[0]);
      });
      await this.letGo();
      return aside;
    });
  }

  close(): Promise<void> {
    return this.inTurn(() => this.disconnect());
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => undefined);
    return result;
  }

  private async connect(): Promise<Connection> {
    const database = await openDatabase(this.dataDirectory, (error) => (this.damage = toProblem(error)));
    this.damage = undefined;
    return { database, inodes: this.inodes(), checked: fingerprint(this.file) };
  }

  private async disconnect(): Promise<void> {
    const { connection } = this;
    this.connection = undefined;
    await connection?.database.$disconnect();
  }

  private async letGo(): Promise<void> {
    const [[file, log], [ownFile, ownLog] = []] = [this.inodes(), this.connection?.inodes];
    // A file that was moved is whole only with its log, which SQLite does not write back once the name has changed.
    if (this.connection && !this.damage)
      await this.connection.database.$queryRaw`PRAGMA wal_checkpoint(PASSIVE)`.catch(() => undefined);
    await this.disconnect();
    if (file === ownFile && file !== undefined) return;
    // Our log would corrupt a file that was put in our file's place.
    if (log === ownLog) for (const sidecar of sidecarsOf(this.file)) fs.rmSync(sidecar, { force: true });
    this.replacedAt = this.now().toISOString();
    console.error(`${this.file} was deleted, moved or replaced. What it held is no longer in memdesk.`);
  }

  private inodes(): (number | undefined)[] {
    return [this.file, sidecarsOf(this.file)[0]].map((file) => statOf(file)?.ino);
  }
}

/** From the disk, and a row of each. A full check would take seconds after every checkpoint. */
async function readEveryTable(database: Database): Promise<void> {
  await database.$queryRaw`PRAGMA shrink_memory`;
  const tables = await database.$queryRaw<{ name: string }[]>`SELECT name FROM sqlite_master WHERE type = 'table'`;
  const rows = tables.map(({ name }) => `(SELECT 1 FROM "${name}" NOT INDEXED LIMIT 1)`);
  await database.$queryRawUnsafe(`SELECT ${['1', ...rows].join(' + ')}`);
}
