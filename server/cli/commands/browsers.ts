import { command, type Command } from '../command';
import { formatTime, note, plural, printable, table } from '../format';

const loadBrowsers = () => import('@/server/services/access/browsers');

export function registerBrowsers(program: Command): void {
  const browsers = command(program, 'browsers', 'sign a phone in, and sign browsers out');

  command(browsers, 'list', 'list the browsers that are signed in').runOnDesk(async ({ desk, print }) => {
    print((await loadBrowsers()).listBrowsers(desk), (list) => {
      if (list.browsers.length === 0) return 'No browser is signed in.';
      const rows = list.browsers.map(({ id, name, host, createdAt, lastUsedAt }) => [
        id,
        printable(name),
        printable(host),
        formatTime(createdAt),
        formatTime(lastUsedAt),
      ]);
      return table(['ID', 'BROWSER', 'AT', 'SIGNED IN', 'LAST USED'], rows);
    });
  });

  command(browsers, 'pair [address]', 'show a QR code that signs one browser in, once, within five minutes')
    .examples('pair', 'pair https://desk.example')
    .runOnDesk(async ({ desk, options, print }, address?: string) => {
      const { listServers } = await import('@/server/services/access/running-servers');
      const { createCode } = await import('@/server/services/access/sign-in-codes');
      const addresses = listServers(desk).flatMap((server) => server.addresses);
      const code = createCode(desk, addresses, { address });
      if (!options.json) note(`${await drawQrCode(code.url)}\nIt works once, until ${formatTime(code.expiresAt)}.`);
      print(code, ({ url }) => url);
    });

  command(browsers, 'revoke <id>', 'sign a browser out at once, or "all" of them')
    .examples('revoke 3fa9c1d2', 'revoke all')
    .runOnDesk(async ({ desk, print }, id: string) => {
      const result = (await loadBrowsers()).revokeBrowsers(desk, { id });
      print(result, ({ revoked }) => `Signed out ${plural(revoked, 'browser')}.`);
    });
}

/** White on black whatever the terminal's theme, since not every camera reads an inverted code. */
async function drawQrCode(text: string): Promise<string> {
  const drawn = (await import('uqr')).renderUnicodeCompact(text, { border: 2 });
  return process.stderr.isTTY && !process.env.NO_COLOR ? drawn.replace(/^.+$/gm, '\x1b[97;40m$&\x1b[0m') : drawn;
}
