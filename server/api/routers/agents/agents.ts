import { connectHermes, readHermesConnection } from '@/server/services/agents/connect-hermes';
import { describeLaunch } from '@/server/services/agents/describe-launch';
import { readLease, releaseLease } from '@/server/services/agents/lease';
import { changePolicy, readPolicy } from '@/server/services/agents/policy';
import {
  createdToken,
  createTokenInput,
  hermesConnected,
  hermesConnection,
  launchView,
  leaseView,
  policyInput,
  policyView,
  revokeTokenInput,
  tokenList,
  tokenView,
} from '@/server/services/agents/schemas';
import { createToken, listTokens, revokeToken } from '@/server/services/agents/tokens';
import { profileInput } from '@/server/services/schemas';
import { ownerProcedure, rest, router } from '../../trpc';
import { agentToolsRouter } from './tools';

export const agentsRouter = router({
  tools: agentToolsRouter,

  tokens: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/agents/tokens', "List a profile's agent tokens"))
    .input(profileInput)
    .output(tokenList)
    .query(({ ctx, input }) => listTokens(ctx, input)),

  createToken: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/agents/tokens', 'Create an agent token, which is shown only once'))
    .input(createTokenInput)
    .output(createdToken)
    .mutation(({ ctx, input }) => createToken(ctx, input)),

  revokeToken: ownerProcedure
    .meta(rest('DELETE', '/profiles/{profile}/agents/tokens/{id}', 'Revoke an agent token'))
    .input(revokeTokenInput)
    .output(tokenView)
    .mutation(({ ctx, input }) => revokeToken(ctx, input)),

  lease: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/agents/lease', 'Say which agent holds the profile'))
    .input(profileInput)
    .output(leaseView)
    .query(({ ctx, input }) => readLease(ctx, input)),

  releaseLease: ownerProcedure
    .meta(rest('DELETE', '/profiles/{profile}/agents/lease', 'Release the lease, so that another agent may write'))
    .input(profileInput)
    .output(leaseView)
    .mutation(({ ctx, input }) => releaseLease(ctx, input)),

  policy: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/agents/policy', "Read what a profile's agents are allowed"))
    .input(profileInput)
    .output(policyView)
    .query(({ ctx, input }) => readPolicy(ctx, input)),

  changePolicy: ownerProcedure
    .meta(rest('PATCH', '/profiles/{profile}/agents/policy', 'Allow sharing, or searching other profiles'))
    .input(policyInput)
    .output(policyView)
    .mutation(({ ctx, input }) => changePolicy(ctx, input)),

  launch: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/agents/launch', 'Give the command that starts the MCP server'))
    .input(profileInput)
    .output(launchView)
    .query(({ ctx, input }) => describeLaunch(ctx, input)),

  hermes: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/agents/hermes', "Say whether Hermes's config starts the MCP server"))
    .input(profileInput)
    .output(hermesConnection)
    .query(({ ctx, input }) => readHermesConnection(ctx, input)),

  connectHermes: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/agents/hermes', "Add the MCP server to Hermes's config"))
    .input(profileInput)
    .output(hermesConnected)
    .mutation(({ ctx, input }) => connectHermes(ctx, input)),
});
