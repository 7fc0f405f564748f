// The child process that runs the local models. Its argument is their folder.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import type * as Onnx from 'onnxruntime-common';
import { AppError, toProblem } from '@/server/rules/errors';
import { hashFile } from '@/server/system/disk';
import { graphFiles, modelFiles, runtimeFolder, type ModelName } from './catalog';
import type { ModelReply, ModelRequest } from './local-models';

/** Longer inputs are cut. Time grows with the square of the length. */
const MAX_TOKENS = 256;

const folder = process.argv[2] ?? '';
const loaded = new Map<ModelName, ReturnType<typeof load>>();

async function load(model: ModelName) {
  for (const file of [...modelFiles(folder), ...graphFiles(folder)].filter((each) => each.model === model)) {
    const expected = 'sha256' in file ? file.sha256 : await hashFile(file.source);
    if ((await hashFile(file.path).catch(() => '')) === expected) continue;
    const message = `The model file ${file.path} is missing or damaged. Install the models again.`;
    throw new AppError('models_damaged', message, { path: file.path });
  }
  const onnx = createRequire(path.join(runtimeFolder(folder), 'package.json'))('onnxruntime-node') as typeof Onnx;
  const tokenizer = new Tokenizer(
    JSON.parse(fs.readFileSync(path.join(folder, model, 'tokenizer.json'), 'utf8')) as object,
    {},
  );
  const session = await onnx.InferenceSession.create(path.join(folder, model, 'graph.onnx'), {
    // Threads that spin between runs would take the cores from Hermes.
    extra: { session: { intra_op: { allow_spinning: '0' } } },
  });
  return async ([text, pair]: readonly [string, string?]): Promise<number[]> => {
    const { ids } = tokenizer.encode(text, { text_pair: pair });
    const kept = ids.length > MAX_TOKENS ? [...ids.slice(0, MAX_TOKENS / 2), ...ids.slice(-MAX_TOKENS / 2)] : ids;
    const { output } = await session.run({
      ids: new onnx.Tensor('int64', BigInt64Array.from(kept, BigInt), [1, kept.length]),
    });
    return Array.from(output?.data as Float32Array);
  };
}

async function answer({ model, input }: ModelRequest): Promise<ModelReply> {
  try {
    const loading = loaded.get(model) ?? load(model);
    loaded.set(model, loading);
    return { output: await (await loading)(input), peakBytes: process.resourceUsage().maxRSS * 1024 };
  } catch (error) {
    return { problem: toProblem(error) };
  }
}

process.on('message', (request: ModelRequest) => void answer(request).then((reply) => process.send?.(reply)));
process.on('disconnect', () => process.exit());
