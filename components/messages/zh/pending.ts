import type { pendingErrors as codes } from '@/server/rules/error-codes/pending';
import type { pending as english } from '../en/pending';

export const pending: typeof english = {};

export const pendingErrors: Record<keyof typeof codes, string> = {};
