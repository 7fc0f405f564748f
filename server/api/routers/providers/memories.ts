import { addMemory } from '@/server/services/providers/add-memory';
import {
  deleteMemory,
  listMemories,
  listUsers,
  reindexProvider,
  searchProvider,
} from '@/server/services/providers/memories';
import {
  added,
  addInput,
  deleted,
  deleteInput,
  listInput,
  memoryList,
  providerInput,
  reindexed,
  searchInput,
  searchResults,
  userList,
} from '@/server/services/providers/schemas';
import { ownerProcedure, rest, router } from '../../trpc';

export const providerMemoriesRouter = router({
  list: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/providers/{provider}/memories', 'List what a provider holds'))
    .input(listInput)
    .output(memoryList)
    .query(({ ctx, input }) => listMemories(ctx, input)),

  search: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/providers/{provider}/search', 'Search a provider'))
    .input(searchInput)
    .output(searchResults)
    .query(({ ctx, input }) => searchProvider(ctx, input)),

  users: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/providers/{provider}/users', 'List the users that a provider knows'))
    .input(providerInput)
    .output(userList)
    .query(({ ctx, input }) => listUsers(ctx, input)),

  add: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/providers/{provider}/memories', 'Store a text in a provider'))
    .input(addInput)
    .output(added)
    .mutation(({ ctx, input }) => addMemory(ctx, input)),

  delete: ownerProcedure
    .meta(rest('DELETE', '/profiles/{profile}/providers/{provider}/memories/{id}', 'Delete one memory from a provider'))
    .input(deleteInput)
    .output(deleted)
    .mutation(({ ctx, input }) => deleteMemory(ctx, input)),

  reindex: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/providers/{provider}/reindex', 'Give Holographic facts their vectors'))
    .input(providerInput)
    .output(reindexed)
    .mutation(({ ctx, input }) => reindexProvider(ctx, input)),
});
