import { formatBytes } from '@/server/rules/limits';
import { JUDGES, SENT_TO_ENDPOINT, type JudgeName } from '@/server/rules/meaning/judge';
import type { ModelsStatus } from '@/server/services/meaning/schemas';
import { command, wholeNumber, wrongUsage, type Command } from '../command';
import { lines, note, paint, printable, problemLine } from '../format';
import { passingNote, throttled } from '../progress';
import { askSecret, Cancelled, confirm, mayAsk } from '../prompt';

interface UseOptions {
  url?: string;
  model?: string;
  key?: boolean;
  fromHermes?: boolean;
  timeout?: number;
}

const BAR_CELLS = 30;
const loadModels = () => import('@/server/services/meaning/manage-models');
const schemas = () => import('@/server/services/meaning/schemas');

export function registerModels(program: Command): void {
  const models = command(
    program,
    'models',
    'choose what compares statements: words, local models, or a model of your own',
  ).examples('models install', 'models use endpoint --from-hermes', 'models use words');

  command(models, 'status', 'say which judge is turned on', { isDefault: true }).run(async ({ ctx, profile, print }) =>
    print(await (await loadModels()).readModelsStatus(ctx, { profile }), renderStatus),
  );

  command(models, 'install', 'download the local models, and turn them on')
    .option('--folder <path>', 'keep them here; a folder that was filled on another machine needs no network')
    .yes('do not ask')
    .examples('install', 'install --folder /media/disk/models')
    .run<{ folder?: string }>(async ({ ctx, options, parse, print }) => {
      const { installModels, readModelsStatus } = await loadModels();
      const input = await parse((await schemas()).installInput, options);
      const { bytes, folder } = await readModelsStatus(ctx);
      const place = printable(options.folder ?? folder);
      note(`The local models take ${formatBytes(bytes)} in ${place}, and up to 2 GB of memory while they run.`);
      if (mayAsk(options) && !(await confirm('Install them?'))) throw new Cancelled();
      const onProgress = throttled((done: number) => {
        const bar = '█'.repeat(Math.round((done / bytes) * BAR_CELLS)).padEnd(BAR_CELLS, '░');
        passingNote(`${bar} ${formatBytes(done)}   `);
      });
      print(await installModels(ctx, input, { onProgress }), renderStatus);
    });

  command(models, 'remove', 'delete the local models').run(async ({ ctx, print }) =>
    print(await (await loadModels()).removeModels(ctx), renderStatus),
  );

  command(models, 'use', 'choose the judge')
    .choice('<judge>', '', JUDGES)
    .option('--url <address>', 'an OpenAI-compatible API, such as http://localhost:11434/v1')
    .option('--model <name>', 'the model to ask there')
    .option('--key', 'ask for its key, or read it from standard input')
    .option('--from-hermes', "take the address, the model and the key from the profile's config")
    .option('--timeout <seconds>', 'how long to wait for an answer', wholeNumber)
    .examples('use endpoint --url http://localhost:11434/v1 --model qwen3:8b')
    .run<UseOptions>(async ({ ctx, options, profile, parse, print }, judge: JudgeName) => {
      const { chooseJudge, readModelsStatus } = await loadModels();
      const { offer, endpoint: last } = await readModelsStatus(ctx, { profile });
      if (options.fromHermes && !offer) {
        throw wrongUsage("The profile's config has no model.base_url and model.default. Give --url and --model.");
      }
      const base = options.fromHermes ? offer : last;
      const { url = base?.url ?? '', model = base?.model ?? '' } = options;
      const timeoutSeconds = options.timeout ?? last?.timeoutSeconds;
      const key = options.key ? await askSecret('Key:') : undefined;
      const endpoint = { url, model, timeoutSeconds, key, keyFrom: options.fromHermes ? profile : undefined };
      const input = await parse((await schemas()).chooseInput, {
        judge,
        endpoint: judge === 'endpoint' ? endpoint : undefined,
      });
      print(await chooseJudge(ctx, input), renderStatus);
    });
}

function renderStatus({ judge, problem, folder, installed, bytes, endpoint }: ModelsStatus): string {
  const local = installed
    ? `are installed in ${printable(folder)}`
    : `are not installed. "memdesk models install" fetches ${formatBytes(bytes)}`;
  return lines(
    `Judge: ${paint('bold', judge)}`,
    `The local models ${local}.`,
    judge === 'endpoint' && endpoint && printable(`Sent to ${endpoint.model} at ${endpoint.url}: ${SENT_TO_ENDPOINT}`),
    problemLine(problem, 'yellow'),
  );
}
