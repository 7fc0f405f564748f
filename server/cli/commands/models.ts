import { Argument, type Command } from 'commander';
import { AppError } from '@/server/rules/errors';
import { formatBytes } from '@/server/rules/limits';
import { JUDGES, SENT_TO_ENDPOINT, type JudgeName } from '@/server/rules/meaning/judge';
import type { ModelsStatus } from '@/server/services/meaning/schemas';
import { paint, printable } from '../format';
import { examples } from '../help';
import { action, note } from '../invocation';
import { wholeNumber } from '../options';
import { askSecret, Cancelled, confirm, hasTerminal } from '../prompt';
import { throttled } from '../throttle';

interface UseOptions {
  url?: string;
  model?: string;
  key?: boolean;
  fromHermes?: boolean;
  timeout?: number;
}

const BAR_CELLS = 30;
const loadModels = () => import('@/server/services/meaning/manage-models');
const loadSchemas = () => import('@/server/services/meaning/schemas');

export function registerModels(program: Command): void {
  const models = program
    .command('models')
    .description('choose what compares statements: words, local models, or a model of your own')
    .addHelpText(
      'after',
      examples(['memdesk models install', 'memdesk models use endpoint --from-hermes', 'memdesk models use words']),
    );

  models
    .command('status', { isDefault: true })
    .description('say which judge is turned on')
    .action(
      action(async ({ ctx, profile, print }) =>
        print(await (await loadModels()).readModelsStatus(ctx, { profile: profile() }), renderStatus),
      ),
    );

  models
    .command('install')
    .description('download the local models, and turn them on')
    .option('--folder <path>', 'keep them here; a folder that was filled on another machine needs no network')
    .option('-y, --yes', 'do not ask')
    .addHelpText('after', examples(['memdesk models install', 'memdesk models install --folder /media/disk/models']))
    .action(
      action<{ folder?: string; yes?: boolean }>(async ({ ctx, options: { folder, yes, json }, parse, print }) => {
        const { installModels, readModelsStatus } = await loadModels();
        const input = await parse((await loadSchemas()).installInput, { folder });
        const { bytes, ...status } = await readModelsStatus(ctx);
        note(
          `The local models take ${formatBytes(bytes)} in ${printable(folder ?? status.folder)}, and up to 2 GB of memory while they run.`,
        );
        if (!yes && !json && hasTerminal() && !(await confirm('Install them?'))) throw new Cancelled();
        const onProgress = throttled((done: number) => {
          const cells = Math.round((done / bytes) * BAR_CELLS);
          process.stderr.write(
            `${'█'.repeat(cells).padEnd(BAR_CELLS, '░')} ${formatBytes(done)}   ${process.stderr.isTTY ? '\r' : '\n'}`,
          );
        });
        print(await installModels(ctx, input, { onProgress }), renderStatus);
      }),
    );

  models
    .command('remove')
    .description('delete the local models')
    .action(action(async ({ ctx, print }) => print(await (await loadModels()).removeModels(ctx), renderStatus)));

  models
    .command('use')
    .description('choose the judge')
    .addArgument(new Argument('<judge>').choices(JUDGES))
    .option('--url <address>', 'an OpenAI-compatible API, such as http://localhost:11434/v1')
    .option('--model <name>', 'the model to ask there')
    .option('--key', 'ask for its key, or read it from standard input')
    .option('--from-hermes', "take the address, the model and the key from the profile's config")
    .option('--timeout <seconds>', 'how long to wait for an answer', wholeNumber)
    .addHelpText('after', examples(['memdesk models use endpoint --url http://localhost:11434/v1 --model qwen3:8b']))
    .action(
      action<UseOptions>(async ({ ctx, options, args: [judge], profile, parse, print }) => {
        const { chooseJudge, readModelsStatus } = await loadModels();
        const { offer, endpoint: last } = await readModelsStatus(ctx, { profile: profile() });
        if (options.fromHermes && !offer) {
          throw new AppError(
            'invalid_input',
            "The profile's config has no model.base_url and model.default. Give --url and --model.",
          );
        }
        const base = options.fromHermes ? offer : last;
        const {
          url = base?.url ?? '',
          model = base?.model ?? '',
          timeout: timeoutSeconds = last?.timeoutSeconds,
        } = options;
        const key = options.key ? await askSecret('Key:') : undefined;
        const endpoint = { url, model, timeoutSeconds, key, keyFrom: options.fromHermes ? profile() : undefined };
        const input = await parse((await loadSchemas()).chooseInput, {
          judge: judge as JudgeName,
          endpoint: judge === 'endpoint' ? endpoint : undefined,
        });
        print(await chooseJudge(ctx, input), renderStatus);
      }),
    );
}

function renderStatus({ judge, problem, folder, installed, bytes, endpoint }: ModelsStatus): string {
  const local = installed
    ? `are installed in ${printable(folder)}`
    : `are not installed. "memdesk models install" fetches ${formatBytes(bytes)}`;
  return [
    `Judge: ${paint('bold', judge)}`,
    `The local models ${local}.`,
    ...(judge === 'endpoint' && endpoint
      ? [printable(`Sent to ${endpoint.model} at ${endpoint.url}: ${SENT_TO_ENDPOINT}`)]
      : []),
    ...(problem ? [paint('yellow', printable(problem.message))] : []),
  ].join('\n');
}
