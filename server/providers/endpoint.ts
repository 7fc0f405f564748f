export function parseEndpoint(endpoint = ''): URL | undefined {
  const url = URL.canParse(endpoint) ? new URL(endpoint) : undefined;
  return url && ['http:', 'https:'].includes(url.protocol) ? url : undefined;
}

/** Without a password or query, either of which can be a secret. */
export function displayEndpoint(endpoint: string): string {
  const url = parseEndpoint(endpoint);
  return url ? url.origin + url.pathname.replace(/\/+$/, '') : '(not a valid address)';
}

export function isLoopback(endpoint: string | undefined): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/.test(parseEndpoint(endpoint)?.hostname ?? '');
}
