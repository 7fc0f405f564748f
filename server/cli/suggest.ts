import { shellWord } from '@/server/rules/agents/client-setup';
import type { GlobalOptions, SharedOptions } from './command';
import { printable } from './format';

// A suggested command keeps this run's options. Pasted without them, it would change another home or profile.

const QUOTED_COMMAND = /"memdesk (?!serve|-)([^"\n]+)"/g;
const SPANS_PROFILES = /^(update|rollback|restore-points|profile)\b/;
const TAKES_INSTALL = /^(update|rollback|restore-points|config)\b/;

export function commandPrefix({ home, profile }: GlobalOptions): string {
  return `memdesk${flag('--home', home)}${flag('-p', profile)}`;
}

/** For a text that was written without knowing the options, with its commands in double quotes. */
export function withScope(text: string, { home, profile, installDir }: SharedOptions): string {
  return text.replace(QUOTED_COMMAND, (_quoted, command: string) => {
    const prefix = commandPrefix({ home, profile: SPANS_PROFILES.test(command) ? undefined : profile });
    return `"${prefix} ${command}${TAKES_INSTALL.test(command) ? flag('--install-dir', installDir) : ''}"`;
  });
}

function flag(name: string, value?: string): string {
  return value === undefined ? '' : ` ${name} ${printable(shellWord(value))}`;
}
