import { shellWord } from '@/server/rules/client-setup';
import { printable } from '../format';
import type { GlobalOptions } from '../invocation';

/** How a suggested command begins, so that pasting it acts on the same home and profile as this run. */
export function commandPrefix({ home, profile }: GlobalOptions): string {
  const flag = (name: string, value?: string) => (value === undefined ? '' : ` ${name} ${printable(shellWord(value))}`);
  return `memdesk${flag('--home', home)}${flag('-p', profile)}`;
}
