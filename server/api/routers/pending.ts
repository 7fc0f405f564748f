import { router } from '../trpc';

export const pendingRouter = router({});
