import { listBrowsers, revokeBrowsers } from '@/server/services/access/browsers';
import { browserList, codeInput, revocation, revokeInput, signInCode } from '@/server/services/access/schemas';
import { createCode } from '@/server/services/access/sign-in-codes';
import { announceChange } from '@/server/services/watcher';
import { DELETE, GET, POST, router } from '../trpc';

export const browsersRouter = router({
  list: GET('/browsers', 'List the browsers that are signed in')
    .output(browserList)
    .query(({ ctx: { workspace, principal } }) => ({
      ...listBrowsers(workspace.desk, principal.kind === 'owner' ? principal.browser : undefined),
      addresses: workspace.reach.addresses,
    })),

  pair: POST('/browsers/pair', 'Make a link that signs one browser in, once, within five minutes')
    .input(codeInput)
    .output(signInCode)
    .mutation(({ ctx: { workspace }, input }) => createCode(workspace.desk, workspace.reach.addresses, input)),

  revoke: DELETE('/browsers/{id}', 'Sign a browser out')
    .input(revokeInput)
    .output(revocation)
    .mutation(({ ctx, input }) => {
      const result = revokeBrowsers(ctx.workspace.desk, input);
      announceChange(ctx, 'browsers');
      return result;
    }),
});
