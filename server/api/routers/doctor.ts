import { router } from '../trpc';

export const doctorRouter = router({});
