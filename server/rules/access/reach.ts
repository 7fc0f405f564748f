import { AppError } from '../errors';
import { truncate } from '../text';

export const DEFAULT_HOST = '127.0.0.1';
/** How long a code can sign a browser in. */
export const CODE_LIFE_MS = 5 * 60_000;
const LOOPBACK_NAMES = ['127.0.0.1', 'localhost', '[::1]'];
const EVERY_ADDRESS = ['0.0.0.0', '::'];
const ALLOWED_HOST = /^(?:(https?):\/\/)?((?:[\p{L}\p{N}_.-]+|\[[\da-f:.]+\])(?::\d+)?)\/?$/iu;

/** What `serve` was told about where to listen, and by which names. */
export interface Listening {
  host: string;
  port: number;
  allowHost: string[];
}

/** How browsers get to a server. */
export interface Reach {
  /** For a browser on this machine. */
  origin: string;
  /** For other devices, the best first. Empty on loopback alone. */
  addresses: string[];
  /** What a Host header may name. */
  names: string[];
  /** The names that the owner said are served over HTTPS. */
  secureNames: string[];
}

/** Takes NAME, NAME:PORT or an http(s) origin. */
export function checkAllowedHost(value: string): string {
  if (readAllowedHost(value, 'http')) return value;
  const message = `'${truncate(value, 100)}' is no host to allow. Give a name, or an address with no path, such as https://desk.example:8443.`;
  throw new AppError('invalid_input', message);
}

/** `ownAddresses` are the machine's, which count when the server listens on all of them. */
export function planReach({ host, port, allowHost }: Listening, ownAddresses: readonly string[]): Reach {
  const isEverywhere = EVERY_ADDRESS.includes(host);
  const urlOf = (address: string) => new URL(`http://${address.includes(':') ? `[${address}]` : address}:${port}`);
  const own = urlOf(isEverywhere ? DEFAULT_HOST : host);
  const others = ownAddresses.filter((address) => host === '::' || !address.includes(':'));
  const direct = isEverywhere ? others.map(urlOf) : isLoopbackName(own.hostname) ? [] : [own];
  // Nothing reaches loopback by another name but through a proxy, and most of those speak HTTPS on its usual port.
  const isProxied = !isEverywhere && direct.length === 0;
  const allowed = allowHost.flatMap((value) => {
    const url = readAllowedHost(value, isProxied ? 'https' : 'http');
    if (url && !isProxied && !/:\d+\/?$|:\/\//.test(value)) url.port = String(port);
    return url ? [{ url, isSecure: /^https:/i.test(value) }] : [];
  });
  const outside = [...allowed.map(({ url }) => url), ...direct];
  return {
    origin: own.origin,
    addresses: [...new Set(outside.map(({ origin }) => origin))],
    names: [...LOOPBACK_NAMES, ...[own, ...outside].map(({ hostname }) => hostname)],
    secureNames: allowed.flatMap(({ url, isSecure }) => (isSecure ? url.hostname : [])),
  };
}

/** For a link that may be opened on any device. */
export function linkOrigin({ origin, addresses }: Pick<Reach, 'origin' | 'addresses'>): string {
  return addresses[0] ?? origin;
}

export function isLoopbackName(name: string): boolean {
  return LOOPBACK_NAMES.includes(name) || /^127(\.\d+){3}$/.test(name);
}

/** The two parts of a Host header. Both are empty if it is malformed. */
export function splitHost(header: string | null): { name: string; port: string } {
  const [, name = '', port = ''] = /^([^:[\]]+|\[[^\]]+\])(?::(\d+))?$/.exec(header?.toLowerCase() ?? '') ?? [];
  return { name, port };
}

function readAllowedHost(value: string, usualScheme: string): URL | undefined {
  const [, scheme = usualScheme, host] = ALLOWED_HOST.exec(value) ?? [];
  return host && URL.canParse(`${scheme}://${host}`) ? new URL(`${scheme}://${host}`) : undefined;
}
