import { connectHermes, readHermesConnection } from '@/server/services/agents/connect-hermes';
import { describeLaunch } from '@/server/services/agents/describe-launch';
import { readLease, releaseLease } from '@/server/services/agents/lease';
import { callMemoryTool } from '@/server/services/agents/memory-tool';
import { changePolicy, readPolicy } from '@/server/services/agents/policy';
import * as schemas from '@/server/services/agents/schemas';
import { searchResult, searchToolInput } from '@/server/services/agents/search/schemas';
import { callSearchTool } from '@/server/services/agents/search/search-tool';
import { createToken, listTokens, revokeToken } from '@/server/services/agents/tokens';
import { listTools } from '@/server/services/agents/tool-definitions';
import { toolPayloadInput, toolResult } from '@/server/services/memory/schemas';
import { profileInput } from '@/server/services/schemas';
import { call, DELETE, forAgents, GET, LONG, PATCH, POST, router } from '../trpc';

export const agentsRouter = router({
  tools: router({
    list: forAgents
      .GET('/profiles/{profile}/tools', 'List the tools to offer a model, with their schemas')
      .input(profileInput)
      .output(schemas.toolList)
      .query(call(listTools)),

    memory: forAgents
      .POST('/profiles/{profile}/tools/memory', 'Call the memory tool, as an agent')
      .input(toolPayloadInput)
      .output(toolResult)
      .mutation(({ ctx, input }) => callMemoryTool(ctx, input.profile, input)),

    sessionSearch: forAgents
      .POST('/profiles/{profile}/tools/session_search', 'Call the session_search tool')
      .meta(LONG)
      .input(searchToolInput)
      .output(searchResult)
      .query(({ ctx, input }) =>
        callSearchTool(ctx, input.profile, { ...input, profile: input.search_profile ?? input.body_profile }),
      ),
  }),

  tokens: GET('/profiles/{profile}/agents/tokens', "List a profile's agent tokens")
    .input(profileInput)
    .output(schemas.tokenList)
    .query(call(listTokens)),

  createToken: POST('/profiles/{profile}/agents/tokens', 'Create an agent token, which is shown only once')
    .input(schemas.createTokenInput)
    .output(schemas.createdToken)
    .mutation(call(createToken)),

  revokeToken: DELETE('/profiles/{profile}/agents/tokens/{id}', 'Revoke an agent token')
    .input(schemas.revokeTokenInput)
    .output(schemas.tokenView)
    .mutation(call(revokeToken)),

  lease: GET('/profiles/{profile}/agents/lease', 'Say which agent holds the profile')
    .input(profileInput)
    .output(schemas.leaseView)
    .query(call(readLease)),

  releaseLease: DELETE('/profiles/{profile}/agents/lease', 'Release the lease, so that another agent may write')
    .input(profileInput)
    .output(schemas.leaseView)
    .mutation(call(releaseLease)),

  policy: GET('/profiles/{profile}/agents/policy', "Read what a profile's agents are allowed")
    .input(profileInput)
    .output(schemas.policyView)
    .query(call(readPolicy)),

  changePolicy: PATCH('/profiles/{profile}/agents/policy', 'Allow sharing, or searching other profiles')
    .input(schemas.policyInput)
    .output(schemas.policyView)
    .mutation(call(changePolicy)),

  launch: GET('/profiles/{profile}/agents/launch', 'Give the command that starts the MCP server')
    .input(profileInput)
    .output(schemas.launchView)
    .query(call(describeLaunch)),

  hermes: GET('/profiles/{profile}/agents/hermes', "Say whether Hermes's config starts the MCP server")
    .input(profileInput)
    .output(schemas.hermesConnection)
    .query(call(readHermesConnection)),

  connectHermes: POST('/profiles/{profile}/agents/hermes', "Add the MCP server to Hermes's config")
    .input(profileInput)
    .output(schemas.hermesConnected)
    .mutation(call(connectHermes)),
});
