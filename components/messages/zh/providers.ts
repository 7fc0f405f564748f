import type { providersErrors as codes } from '@/server/rules/error-codes/providers';
import type { providers as english } from '../en/providers';

export const providers: typeof english = {};

export const providersErrors: Record<keyof typeof codes, string> = {};
