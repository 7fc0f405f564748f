import { reloadQueries as reload } from './api';

export const reloadQueries: (unused?: unknown) => Promise<void> = () => reload();
