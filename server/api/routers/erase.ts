import { inBackground } from '@/server/services/background/jobs';
import { eraseInput, eraseReport } from '@/server/services/erase/schemas';
import { POST, router } from '../trpc';

export const eraseRouter = router({
  erase: POST('/erase', 'Erase a text from all that memdesk stores')
    .input(eraseInput)
    .output(eraseReport)
    .mutation(({ ctx, input }) => inBackground(ctx, 'erase', 'eraseText', input)),
});
