import type { sessionsErrors as codes } from '@/server/rules/error-codes/sessions';
import type { sessions as english } from '../en/sessions';

export const sessions: typeof english = {};

export const sessionsErrors: Record<keyof typeof codes, string> = {};
