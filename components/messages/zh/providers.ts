import type { providers as english } from '../en/providers';

export { providersErrors } from './providers-errors';

export const providers: typeof english = {};
