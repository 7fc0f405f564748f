import { readChatModel } from '@/server/hermes/chat-model';
import { findProfile, resolveProfile } from '@/server/hermes/profiles';
import { askModel } from '@/server/models/endpoint-judge';
import * as files from '@/server/models/install-models';
import { AppError, toProblem, type Problem } from '@/server/rules/errors';
import type { Context, Resource } from '../context';
import { announceChange } from '../watcher';
import { changeChoice, endpointAddress, modelsFolder, readChoice } from './choice';
import { openEndpoint, openModels, running } from './open-judge';
import { endpointUrl, type ChooseInput, type InstallInput, type ModelsStatus, type StatusInput } from './schemas';

const PROBE = { note: 'The user has a bicycle.', statement: 'The user owns a bike.' };

interface Installing {
  job?: { bytes: number; stop: AbortController; finished: Promise<unknown> };
  problem?: Problem;
}

const installing: Resource<Installing> = { open: () => ({}), close: cancel };

export async function readModelsStatus(ctx: Context, input: StatusInput = {}): Promise<ModelsStatus> {
  const choice = await readChoice(ctx);
  const folder = modelsFolder(ctx, choice);
  const { job, problem } = ctx.use(installing);
  const own = readChatModel(resolveProfile(ctx.home, input.profile), ctx.env);
  const hideKey = <Address extends { key?: string }>({ key, ...rest }: Address) => ({ ...rest, hasKey: Boolean(key) });
  return {
    judge: choice.judge,
    problem: problem ?? ctx.use(running).failure?.problem,
    folder,
    installed: files.hasModels(folder),
    bytes: files.TOTAL_BYTES,
    installedBytes: job?.bytes,
    endpoint: choice.endpoint && hideKey(endpointAddress(ctx, choice)),
    offer: own && endpointUrl.safeParse(own.url).success ? hideKey(own) : undefined,
  };
}

/** Turns the local models on, once they have been seen to work. */
export async function installModels(
  ctx: Context,
  input: InstallInput,
  options: Omit<files.InstallOptions, 'env'> = {},
): Promise<ModelsStatus> {
  const chosen = input.folder === undefined ? (await readChoice(ctx)).folder : modelsFolder(ctx, input);
  const folder = modelsFolder(ctx, { folder: chosen });
  await files.fillFolder(folder, { ...options, env: ctx.env });
  const models = await openModels(ctx, folder);
  models.stop();
  try {
    await models.embed(PROBE.note);
    await models.infer(PROBE.note, PROBE.statement);
  } catch (error) {
    // The models were just checked, so the runtime is at fault, and the next try fetches it anew.
    if (toProblem(error).message.includes('onnxruntime')) files.removeRuntime(folder);
    throw error;
  }
  options.signal?.throwIfAborted();
  await turnOn(ctx, { judge: 'local', folder: chosen });
  return readModelsStatus(ctx);
}

/** Answers at once. The download goes on when the page is closed. */
export function startInstall(ctx: Context, input: InstallInput): Promise<ModelsStatus> {
  const state = ctx.use(installing);
  if (state.job) throw files.installRunning();
  const stop = new AbortController();
  const finished = installModels(ctx, input, { signal: stop.signal, onProgress: (bytes) => (job.bytes = bytes) })
    .catch((error: unknown) => (state.problem = stop.signal.aborted ? undefined : toProblem(error)))
    .finally(() => {
      state.job = undefined;
      announceChange(ctx, 'models');
    });
  const job = { bytes: 0, stop, finished };
  Object.assign(state, { job, problem: undefined });
  return readModelsStatus(ctx);
}

/** Also cancels an install. */
export async function removeModels(ctx: Context): Promise<ModelsStatus> {
  await cancel(ctx.use(installing));
  const choice = await readChoice(ctx);
  ctx.use(running).models?.stop();
  await turnOn(ctx, { judge: choice.judge === 'local' ? 'words' : choice.judge, folder: undefined });
  files.emptyFolder(modelsFolder(ctx, choice));
  return readModelsStatus(ctx);
}

/** An endpoint is first asked one question that holds nothing of the user's. */
export async function chooseJudge(ctx: Context, { judge, endpoint }: ChooseInput): Promise<ModelsStatus> {
  const choice = await readChoice(ctx);
  if (judge === 'local' && !files.hasModels(modelsFolder(ctx, choice))) {
    throw new AppError('models_not_installed', 'The local models are not installed. Run "memdesk models install".');
  }
  // A key that is left out stays, but never for another address.
  const kept = endpoint?.url === choice.endpoint?.url ? choice.endpoint : undefined;
  const keyFrom = endpoint?.keyFrom ?? kept?.keyFrom;
  const keyFromId = endpoint?.keyFrom === undefined ? kept?.keyFromId : findProfile(ctx.home, endpoint.keyFrom)?.key;
  const next = endpoint ? { ...endpoint, key: endpoint.key ?? kept?.key, keyFrom, keyFromId } : choice.endpoint;
  if (judge === 'endpoint') {
    await askModel(await openEndpoint(ctx, { endpoint: next }), [{ statement: PROBE.statement, texts: [PROBE.note] }]);
  }
  if (judge !== 'local') ctx.use(running).models?.stop();
  await turnOn(ctx, { judge, endpoint: next });
  return readModelsStatus(ctx);
}

function turnOn(ctx: Context, change: Parameters<typeof changeChoice>[1]): Promise<void> {
  ctx.use(running).failure = ctx.use(installing).problem = undefined;
  return changeChoice(ctx, change);
}

async function cancel({ job }: Installing): Promise<void> {
  job?.stop.abort();
  await job?.finished;
}
