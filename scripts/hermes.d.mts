export const HERMES_VERSION: string;
export const EARLIER_VERSION: string;
export const HERMES_PYTHON: string;
export const HERMES_LAUNCHER: string;
export const UV: string;
export const UV_CACHE: string;
export const HERMES_HISTORY: string;
export function ensureHermes(): Promise<void>;
