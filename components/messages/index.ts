import type { ErrorCode } from '@/server/rules/errors';
import type { Preferences } from '../lib/preferences';
import { en } from './en';
import { zh, zhErrors } from './zh';

export type Messages = typeof en;

export const MESSAGES: Record<Preferences['locale'], Messages> = { en, zh };

/** English needs no such table: an error arrives with its English message. */
export const CHINESE_ERRORS: Record<ErrorCode, string> = zhErrors;

declare module 'next-intl' {
  interface AppConfig {
    Locale: Preferences['locale'];
    Messages: Messages;
  }
}
