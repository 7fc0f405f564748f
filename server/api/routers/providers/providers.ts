import { activateProvider, deactivateProvider } from '@/server/services/providers/activate-provider';
import { configureProvider } from '@/server/services/providers/configure-provider';
import { describeMove, moveToProvider } from '@/server/services/providers/move-to-provider';
import { checkProvider, readProviderStatus } from '@/server/services/providers/provider-status';
import { previewRecall, recall, recallForAgent } from '@/server/services/providers/recall';
import {
  activateInput,
  activation,
  configured,
  configureInput,
  healthView,
  moved,
  moveInput,
  moveOffer,
  previewInput,
  providerInput,
  recalled,
  recallInput,
  recallPreview,
  recallToolInput,
  recallToolResult,
  statusInput,
  statusView,
} from '@/server/services/providers/schemas';
import { profileInput } from '@/server/services/schemas';
import { agentProcedure, ownerProcedure, rest, router } from '../../trpc';
import { pluginsRouter } from './plugins';
import { providerMemoriesRouter } from './memories';
import { spillRouter } from './spill';

export const providersRouter = router({
  status: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/providers', 'List the providers and their state'))
    .input(statusInput)
    .output(statusView)
    .query(({ ctx, input }) => readProviderStatus(ctx, input)),

  health: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/providers/{provider}/health', 'Contact one provider'))
    .input(providerInput)
    .output(healthView)
    .query(({ ctx, input }) => checkProvider(ctx, input)),

  activate: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/providers/{provider}/activate', 'Make a provider the active one'))
    .input(activateInput)
    .output(activation)
    .mutation(({ ctx, input }) => activateProvider(ctx, input)),

  deactivate: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/providers/off', 'Turn the active provider off'))
    .input(profileInput)
    .output(activation)
    .mutation(({ ctx, input }) => deactivateProvider(ctx, input)),

  configure: ownerProcedure
    .meta(rest('PATCH', '/profiles/{profile}/providers/{provider}/settings', "Set a provider's key, endpoint or scope"))
    .input(configureInput)
    .output(configured)
    .mutation(({ ctx, input }) => configureProvider(ctx, input)),

  moveOffer: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/providers/move', 'Say whether entries can be moved to a provider'))
    .input(profileInput)
    .output(moveOffer)
    .query(({ ctx, input }) => describeMove(ctx, input)),

  move: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/providers/move', 'Move entries to the active provider'))
    .input(moveInput)
    .output(moved)
    .mutation(({ ctx, input }) => moveToProvider(ctx, input)),

  preview: ownerProcedure
    .meta(
      rest(
        'GET',
        '/profiles/{profile}/providers/{provider}/recall',
        'Preview what the model would get, and write nothing',
      ),
    )
    .input(previewInput)
    .output(recallPreview)
    .query(({ ctx, input }) => previewRecall(ctx, input)),

  recall: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/providers/{provider}/recall', 'Recall, and spill a long text to a file'))
    .input(recallInput)
    .output(recalled)
    .mutation(({ ctx, input }) => recall(ctx, input)),

  recallTool: agentProcedure
    .meta(rest('POST', '/profiles/{profile}/tools/recall', 'Recall from the active provider, as an agent'))
    .input(recallToolInput)
    .output(recallToolResult)
    .mutation(({ ctx, input }) => recallForAgent(ctx, input)),

  memories: providerMemoriesRouter,
  plugins: pluginsRouter,
  spill: spillRouter,
});
