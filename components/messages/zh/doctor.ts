import type { doctorErrors as codes } from '@/server/rules/error-codes/doctor';
import type { doctor as english } from '../en/doctor';

export const doctor: typeof english = {};

export const doctorErrors: Record<keyof typeof codes, string> = {};
