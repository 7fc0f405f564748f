import { callMemoryTool } from '@/server/services/agents/memory-tool';
import { toolList } from '@/server/services/agents/schemas';
import { searchResult, searchToolInput } from '@/server/services/agents/search/schemas';
import { callSearchTool } from '@/server/services/agents/search/search-tool';
import { listTools } from '@/server/services/agents/tool-definitions';
import { toolPayloadInput, toolResult } from '@/server/services/memory/schemas';
import { profileInput } from '@/server/services/schemas';
import { agentProcedure, LONG, rest, router } from '../../trpc';

export const agentToolsRouter = router({
  list: agentProcedure
    .meta(rest('GET', '/profiles/{profile}/tools', 'List the tools to offer a model, with their schemas'))
    .input(profileInput)
    .output(toolList)
    .query(({ ctx, input }) => listTools(ctx, input)),

  memory: agentProcedure
    .meta(rest('POST', '/profiles/{profile}/tools/memory', 'Call the memory tool, as an agent'))
    .input(toolPayloadInput)
    .output(toolResult)
    .mutation(({ ctx, input }) => callMemoryTool(ctx, input.profile, input)),

  sessionSearch: agentProcedure
    .meta(LONG)
    .meta(rest('POST', '/profiles/{profile}/tools/session_search', 'Call the session_search tool'))
    .input(searchToolInput)
    .output(searchResult)
    .query(({ ctx, input }) =>
      callSearchTool(ctx, input.profile, { ...input, profile: input.search_profile ?? input.body_profile }),
    ),
});
