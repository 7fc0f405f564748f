'use client';

export { CrashPage as default } from '@/components/shell/fallback-pages';
