import { router } from '../trpc';

export const updateRouter = router({});
