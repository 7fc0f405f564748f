import { activateProvider, deactivateProvider } from '@/server/services/providers/activate-provider';
import { addMemory } from '@/server/services/providers/add-memory';
import { configureProvider } from '@/server/services/providers/configure-provider';
import {
  deleteMemory,
  listMemories,
  listUsers,
  reindexProvider,
  searchProvider,
} from '@/server/services/providers/memories';
import { describeMove, moveToProvider } from '@/server/services/providers/move-to-provider';
import { checkProvider, readProviderStatus } from '@/server/services/providers/provider-status';
import { previewRecall, recall, recallForAgent } from '@/server/services/providers/recall';
import * as schemas from '@/server/services/providers/schemas';
import { profileInput } from '@/server/services/schemas';
import { pluginsRouter } from './plugins';
import { spillRouter } from './spill';
import { call, DELETE, forAgents, GET, PATCH, POST, router } from '../../trpc';

export const providersRouter = router({
  status: GET('/profiles/{profile}/providers', 'List the providers and their state')
    .input(schemas.statusInput)
    .output(schemas.statusView)
    .query(call(readProviderStatus)),

  health: GET('/profiles/{profile}/providers/{provider}/health', 'Contact one provider')
    .input(schemas.providerInput)
    .output(schemas.healthView)
    .query(call(checkProvider)),

  activate: POST('/profiles/{profile}/providers/{provider}/activate', 'Make a provider the active one')
    .input(schemas.activateInput)
    .output(schemas.activation)
    .mutation(call(activateProvider)),

  deactivate: POST('/profiles/{profile}/providers/off', 'Turn the active provider off')
    .input(profileInput)
    .output(schemas.activation)
    .mutation(call(deactivateProvider)),

  configure: PATCH('/profiles/{profile}/providers/{provider}/settings', "Set a provider's key, endpoint or scope")
    .input(schemas.configureInput)
    .output(schemas.configured)
    .mutation(call(configureProvider)),

  moveOffer: GET('/profiles/{profile}/providers/move', 'Say whether entries can be moved to a provider')
    .input(profileInput)
    .output(schemas.moveOffer)
    .query(call(describeMove)),

  move: POST('/profiles/{profile}/providers/move', 'Move entries to the active provider')
    .input(schemas.moveInput)
    .output(schemas.moved)
    .mutation(call(moveToProvider)),

  preview: GET('/profiles/{profile}/providers/{provider}/recall', 'Preview what the model would get, and write nothing')
    .input(schemas.previewInput)
    .output(schemas.recallPreview)
    .query(call(previewRecall)),

  recall: POST('/profiles/{profile}/providers/{provider}/recall', 'Recall, and spill a long text to a file')
    .input(schemas.recallInput)
    .output(schemas.recalled)
    .mutation(call(recall)),

  recallTool: forAgents
    .POST('/profiles/{profile}/tools/recall', 'Recall from the active provider, as an agent')
    .input(schemas.recallToolInput)
    .output(schemas.recallToolResult)
    .mutation(call(recallForAgent)),

  memories: router({
    list: GET('/profiles/{profile}/providers/{provider}/memories', 'List what a provider holds')
      .input(schemas.listInput)
      .output(schemas.memoryList)
      .query(call(listMemories)),

    search: GET('/profiles/{profile}/providers/{provider}/search', 'Search a provider')
      .input(schemas.searchInput)
      .output(schemas.searchResults)
      .query(call(searchProvider)),

    users: GET('/profiles/{profile}/providers/{provider}/users', 'List the users that a provider knows')
      .input(schemas.providerInput)
      .output(schemas.userList)
      .query(call(listUsers)),

    add: POST('/profiles/{profile}/providers/{provider}/memories', 'Store a text in a provider')
      .input(schemas.addInput)
      .output(schemas.added)
      .mutation(call(addMemory)),

    delete: DELETE('/profiles/{profile}/providers/{provider}/memories/{id}', 'Delete one memory from a provider')
      .input(schemas.deleteInput)
      .output(schemas.deleted)
      .mutation(call(deleteMemory)),

    reindex: POST('/profiles/{profile}/providers/{provider}/reindex', 'Give Holographic facts their vectors')
      .input(schemas.providerInput)
      .output(schemas.reindexed)
      .mutation(call(reindexProvider)),
  }),
  plugins: pluginsRouter,
  spill: spillRouter,
});
