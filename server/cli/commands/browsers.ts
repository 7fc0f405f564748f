import type { Command } from 'commander';
import { formatTime, plural, printable, table } from '../format';
import { examples } from '../help';
import { deskAction, note } from '../invocation';

const loadBrowsers = () => import('@/server/services/access/browsers');

export function registerBrowsers(program: Command): void {
  const browsers = program.command('browsers').description('sign a phone in, and sign browsers out');

  browsers
    .command('list')
    .description('list the browsers that are signed in')
    .action(
      deskAction(async ({ desk, print }) => {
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
      }),
    );

  browsers
    .command('pair [address]')
    .description('show a QR code that signs one browser in, once, within five minutes')
    .addHelpText('after', examples(['memdesk browsers pair', 'memdesk browsers pair https://desk.example']))
    .action(
      deskAction(async ({ desk, options, args: [address], print }) => {
        const { listServers } = await import('@/server/services/access/running-servers');
        const { createCode } = await import('@/server/services/access/sign-in-codes');
        const code = createCode(
          desk,
          listServers(desk).flatMap(({ addresses }) => addresses),
          { address },
        );
        if (!options.json) note(`${await drawQrCode(code.url)}\nIt works once, until ${formatTime(code.expiresAt)}.`);
        print(code, ({ url }) => url);
      }),
    );

  browsers
    .command('revoke <id>')
    .description('sign a browser out at once, or "all" of them')
    .addHelpText('after', examples(['memdesk browsers revoke 3fa9c1d2', 'memdesk browsers revoke all']))
    .action(
      deskAction(async ({ desk, args: [id = ''], print }) => {
        print(
          (await loadBrowsers()).revokeBrowsers(desk, { id }),
          ({ revoked }) => `Signed out ${plural(revoked, 'browser')}.`,
        );
      }),
    );
}

/** White on black whatever the terminal's theme, since not every camera reads an inverted code. */
async function drawQrCode(text: string): Promise<string> {
  const drawn = (await import('uqr')).renderUnicodeCompact(text, { border: 2 });
  return process.stderr.isTTY && !process.env.NO_COLOR ? drawn.replace(/^.+$/gm, '\x1b[97;40m$&\x1b[0m') : drawn;
}
