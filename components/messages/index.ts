import type { ICUArgs } from 'next-intl';
import type { DetailsOf, ErrorCode } from '@/server/rules/errors';
import type { Preferences } from '../lib/preferences';
import { en } from './en';
import { zh, zhErrors } from './zh';

export type Messages = typeof en;

export const MESSAGES: Record<Preferences['locale'], Messages> = { en, zh };

/** English needs no such table: an error arrives with its English message. */
export const CHINESE_ERRORS: { [Code in ErrorCode]: Translation<Code, (typeof zhErrors)[Code]> } = zhErrors;

type RequiredKeys<T> = { [Key in keyof T]-?: undefined extends T[Key] ? never : Key }[keyof T];

/** A message may name only the details that its code always has, or in a `select`, may have. */
type Translation<Code extends ErrorCode, Message extends string> = keyof ICUArgs<Message, IcuTypes> extends
  'message' | (Message extends `${string}, select,${string}` ? keyof DetailsOf<Code> : RequiredKeys<DetailsOf<Code>>)
  ? string
  : never;

type IcuTypes = { ICUArgument: string; ICUNumberArgument: number; ICUDateArgument: Date };

declare module 'next-intl' {
  interface AppConfig {
    Locale: Preferences['locale'];
    Messages: Messages;
  }
}
