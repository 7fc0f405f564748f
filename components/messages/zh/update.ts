import type { updateErrors as codes } from '@/server/rules/error-codes/update';
import type { update as english } from '../en/update';

export const update: typeof english = {};

export const updateErrors: Record<keyof typeof codes, string> = {
  install_not_found: '{message}',
  not_an_install: '{message}',
  install_not_named: '{message}',
};
