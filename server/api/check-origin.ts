import { splitHost, type Reach } from '@/server/rules/access/reach';
import { AppError } from '@/server/rules/errors';
import { truncate } from '@/server/rules/text';

/** Refuses a request that came by a foreign name (DNS rebinding) or from another site's page. */
export function checkOrigin(headers: Headers, reach: Reach): void {
  const { name, port } = splitHost(headers.get('host'));
  if (!reach.names.includes(name)) {
    const shown = truncate(headers.get('host') ?? '', 100);
    const message = `The host '${shown}' is not allowed. Use 127.0.0.1, or allow its name with --allow-host or MEMDESK_ALLOWED_HOSTS.`;
    throw new AppError('foreign_host', message, { host: shown });
  }

  const origin = headers.get('origin');
  if (origin === null ? isEmbeddedElsewhere(headers) : !isSameServer(origin, port, reach)) {
    const message =
      'Requests from other sites are refused. Use the memdesk page itself. Behind a proxy, give --allow-host its whole address.';
    throw new AppError('foreign_origin', message);
  }
}

/** The port counts: another program on this machine is another site. A proxy may rewrite the Host, but not the Origin. */
function isSameServer(origin: string, port: string, { addresses, names }: Reach): boolean {
  if (addresses.includes(origin)) return true;
  if (!URL.canParse(origin)) return false;
  const url = new URL(origin);
  return /^https?:$/.test(url.protocol) && names.includes(url.hostname) && url.port === port;
}

/** Images and scripts send no Origin, but the browser still says where they were requested from. */
function isEmbeddedElsewhere(headers: Headers): boolean {
  return (
    /^(cross|same)-site$/.test(headers.get('sec-fetch-site') ?? '') && headers.get('sec-fetch-dest') !== 'document'
  );
}
