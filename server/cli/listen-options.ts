import { isIP } from 'node:net';
import { InvalidArgumentError } from 'commander';
import { checkAllowedHost, DEFAULT_HOST, type Listening } from '@/server/rules/access/reach';
import { resolveUserPath } from '@/server/system/environment';
import { wholeNumber, type Command } from './command';

export const DEFAULT_PORT = 4747;

/** What `serve` and `service install` both take. */
export interface ListenOptions extends Partial<Listening> {
  installDir?: string;
}

export function addListenOptions(command: Command): Command {
  return command
    .option('--port <number>', `the port, or 0 for any free one (default: ${DEFAULT_PORT})`, parsePort)
    .option('--host <address>', `the IP address to listen on (default: ${DEFAULT_HOST}, this machine alone)`, parseHost)
    .option(
      '--allow-host <name>',
      'a name or https:// address by which a proxy or another device reaches it; may be repeated',
      (value, earlier: string[] = []) => [...earlier, checkAllowedHost(value)],
    )
    .option(
      '--install-dir <dir>',
      "Hermes's checkout, when it is outside the home",
      (value) => value && resolveUserPath(value, process.env),
    );
}

export function listeningOf({ host = DEFAULT_HOST, port = DEFAULT_PORT, allowHost = [] }: ListenOptions): Listening {
  return { host, port, allowHost };
}

export function parsePort(value: string): number {
  const port = wholeNumber(value);
  if (port > 65_535) throw new InvalidArgumentError('It must be between 0 and 65535.');
  return port;
}

function parseHost(value: string): string {
  const address = value === 'localhost' ? DEFAULT_HOST : value.replace(/^\[(.*)\]$/, '$1');
  if (isIP(address) && !address.includes('%')) return address;
  throw new InvalidArgumentError('It must be an IP address of this machine, or 0.0.0.0. A name goes in --allow-host.');
}
