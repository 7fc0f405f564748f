import { spawn } from 'node:child_process';

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

/** Best effort: on a machine with no browser, the printed link is enough. */
export function openBrowser(url: string): void {
  const chosen = process.env.BROWSER ? [process.env.BROWSER] : OPENERS[process.platform];
  const [command = 'xdg-open', ...args] = chosen ?? [];
  spawn(command, [...args, url], { stdio: 'ignore', detached: true })
    .on('error', () => undefined)
    .unref();
}
