import { AppError } from '@/server/rules/errors';
import { truncate } from '@/server/rules/text';
import type { Environment } from '@/server/system/environment';

const LOOPBACK_NAMES = ['127.0.0.1', 'localhost', '[::1]'];

/** Refuses a request that came by a foreign name (DNS rebinding) or from another site's page. */
export function checkOrigin(headers: Headers, env: Environment): void {
  const extraNames = (env.MEMDESK_ALLOWED_HOSTS ?? '').split(',').map((name) => name.trim().toLowerCase());
  const isAllowed = (name: string) => LOOPBACK_NAMES.includes(name) || (name !== '' && extraNames.includes(name));

  const host = headers.get('host') ?? '';
  const [, hostName = '', hostPort = ''] = /^([^:[\]]+|\[[^\]]+\])(?::(\d+))?$/.exec(host.toLowerCase()) ?? [];
  if (!isAllowed(hostName)) {
    const shown = truncate(host, 100);
    const message = `The host '${shown}' is not allowed. Use 127.0.0.1, or add its name to MEMDESK_ALLOWED_HOSTS.`;
    throw new AppError('foreign_host', message, { host: shown });
  }

  const origin = headers.get('origin');
  if (origin === null ? isEmbeddedElsewhere(headers) : !isSameServer(origin, hostPort, isAllowed)) {
    throw new AppError('foreign_origin', 'Requests from other sites are refused. Use the memdesk page itself.');
  }
}

/** The port counts: another program on this machine is another site. */
function isSameServer(origin: string, port: string, isAllowed: (name: string) => boolean): boolean {
  if (!URL.canParse(origin)) return false;
  const url = new URL(origin);
  return /^https?:$/.test(url.protocol) && isAllowed(url.hostname) && url.port === port;
}

/** Images and scripts send no Origin, but the browser still says where they were requested from. */
function isEmbeddedElsewhere(headers: Headers): boolean {
  return (
    /^(cross|same)-site$/.test(headers.get('sec-fetch-site') ?? '') && headers.get('sec-fetch-dest') !== 'document'
  );
}
