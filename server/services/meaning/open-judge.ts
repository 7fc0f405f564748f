import type { Endpoint } from '@/server/models/endpoint';
import type { LocalModels } from '@/server/models/local-models';
import { toProblem, type Problem } from '@/server/rules/errors';
import type { Judge, Question } from '@/server/rules/meaning/judge';
import { wordsJudge } from '@/server/rules/meaning/words';
import type { Context, Resource } from '../context';
import { endpointAddress, modelsFolder, readChoice } from './choice';
import type { Choice } from './schemas';

/** After a failure, words answer for this long, so that an endpoint which hangs does not hold up every request. */
const REST_MS = 60_000;

interface Running {
  models?: LocalModels;
  endpoint?: Endpoint;
  failure?: { problem: Problem; choice: string; at: number };
}

export const running: Resource<Running> = { open: () => ({}), close: ({ models }) => models?.stop() };

export type OpenJudge = Awaited<ReturnType<typeof openJudge>>;

/** The judge for one request. If the one that is turned on fails, words take over, and `report` says why. */
export async function openJudge(ctx: Context) {
  const choice = await readChoice(ctx);
  const state = ctx.use(running);
  const isResting = state.failure?.choice === JSON.stringify(choice) && performance.now() - state.failure.at < REST_MS;
  let judgeProblem = isResting ? state.failure?.problem : undefined;
  const name = () => (judgeProblem ? 'words' : choice.judge);

  async function orElse<Result>(byModel: () => Promise<Result>): Promise<Result | undefined> {
    try {
      const result = await byModel();
      state.failure = undefined;
      return result;
    } catch (error) {
      judgeProblem = toProblem(error);
      state.failure = { problem: judgeProblem, choice: JSON.stringify(choice), at: performance.now() };
      return undefined;
    }
  }

  return {
    async ask(questions: readonly Question[]) {
      const isForModel = name() !== 'words' && questions.length > 0;
      const answers = isForModel ? await orElse(async () => (await modelJudge(ctx, choice)).ask(questions)) : undefined;
      return answers ?? wordsJudge.ask(questions);
    },
    /** Only the user's own model has wordings to offer. */
    async tighten(entries: readonly string[]) {
      if (name() !== 'endpoint' || entries.length === 0) return [];
      const { tighten } = await import('@/server/models/endpoint-judge');
      return (await orElse(async () => tighten(await openEndpoint(ctx, choice), entries))) ?? [];
    },
    report: () => ({ judge: name(), judgeProblem }),
  };
}

export async function openModels(ctx: Context, folder: string): Promise<LocalModels> {
  const { LocalModels } = await import('@/server/models/local-models');
  const state = ctx.use(running);
  if (state.models?.folder === folder) return state.models;
  state.models?.stop();
  return (state.models = new LocalModels(folder, ctx.env));
}

export async function openEndpoint(ctx: Context, choice: Pick<Choice, 'endpoint'>): Promise<Endpoint> {
  const { Endpoint } = await import('@/server/models/endpoint');
  const [state, address] = [ctx.use(running), endpointAddress(ctx, choice)];
  if (state.endpoint && JSON.stringify(state.endpoint.address) === JSON.stringify(address)) return state.endpoint;
  return (state.endpoint = new Endpoint(address));
}

async function modelJudge(ctx: Context, choice: Choice): Promise<Judge> {
  if (choice.judge === 'endpoint')
    return (await import('@/server/models/endpoint-judge')).endpointJudge(await openEndpoint(ctx, choice));
  return (await import('@/server/models/local-judge')).localJudge(await openModels(ctx, modelsFolder(ctx, choice)));
}
