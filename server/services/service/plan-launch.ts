import path from 'node:path';
import type { Home } from '@/server/hermes/home';
import { DEFAULT_HOST, type Listening } from '@/server/rules/access/reach';
import { AppError } from '@/server/rules/errors';
import { resolveUserPath } from '@/server/system/environment';
import { packagePath } from '@/server/system/package-root';
import type { Desk } from '../access/desk';
import type { Launch } from './manager';

/** A service gets none of the shell's environment. These go into its unit; keys, tokens and proxy passwords do not. */
const KEPT_VARIABLES = ['LANG', 'MEMDESK_ALLOWED_HOSTS', 'MEMDESK_PROVIDER_TIMEOUT'];
const KEPT_PATHS = [
  'MEMDESK_INSTALL_DIR',
  'MEMDESK_MODELS',
  'HERMES_INSTALL_DIR',
  'HERMES_MANAGED_DIR',
  'NODE_EXTRA_CA_CERTS',
];

/** The server that this very Node and memdesk would start, with nothing left to depend on the current folder. */
export function planLaunch({ env, dataDirectory }: Desk, home: Home, { host, port, allowHost }: Listening): Launch {
  if (home.source === 'demo') throw new AppError('forbidden', 'The demo cannot be a service. Open a real home first.');
  if (port === 0) throw new AppError('invalid_input', 'A service needs a port that stays the same, and not 0.');
  const kept = (names: string[], settle: (value: string) => string) =>
    Object.fromEntries(names.flatMap((name) => (env[name] ? [[name, settle(env[name])] as const] : [])));
  // npm puts folders of its own first, for one script.
  const programs = (env.PATH ?? '')
    .split(path.delimiter)
    .filter((entry) => path.isAbsolute(entry) && !entry.includes('node_modules'));
  return {
    command: [
      ...[process.execPath, packagePath('dist', 'cli.cjs'), 'serve', '--service', '--port', String(port)],
      ...(host === DEFAULT_HOST ? [] : ['--host', host]),
      ...allowHost.flatMap((name) => ['--allow-host', name]),
      ...(home.source === 'flag' ? ['--home', home.root] : []),
      ...(home.pinnedProfile ? ['--profile', home.pinnedProfile] : []),
    ],
    env: {
      PATH: [...new Set(programs)].join(path.delimiter),
      MEMDESK_HOME: dataDirectory,
      // Named even if it is the default, so that a home which is not mounted yet does not start the demo.
      ...(home.source !== 'flag' && { HERMES_HOME: home.root }),
      ...kept(KEPT_VARIABLES, String),
      ...kept(KEPT_PATHS, (value) => resolveUserPath(value, env)),
    },
  };
}
