import path from 'node:path';
import { packagePath } from '@/server/system/package-root';

/** Each file's size and SHA-256, at the publisher's revision. The graphs in `graphs/` point into these very bytes. */
export const MODELS = {
  entailment: {
    repository: 'MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7',
    revision: 'b5113eb38ab63efdd7f280f8c144ea8b13f978ce',
    files: {
      'model.safetensors': [557_652_046, '7c8e29f1115986d032e92b0fbaa0bdef1062a46f658b08705f237c05014a8541'],
      'tokenizer.json': [16_316_151, 'e23095eb61ba944c7be3a5d3e8ec19e37ce7ced0daa03550bde03e83c21b3f8a'],
    },
  },
  embedding: {
    repository: 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2',
    revision: 'e8f8c211226b894fcb81acc59f3b34ba3efd5f42',
    files: {
      'model.safetensors': [470_641_600, 'eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b'],
      'tokenizer.json': [9_081_518, '2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8'],
    },
  },
} as const;

export type ModelName = keyof typeof MODELS;

/** About what ONNX Runtime takes on disk. It carries every platform, so a folder can be filled on one and used on another. */
export const RUNTIME_BYTES = 300_000_000;

export type ModelFile = ReturnType<typeof modelFiles>[number];

export function modelFiles(folder: string) {
  return Object.entries(MODELS).flatMap(([model, { repository, revision, files }]) =>
    Object.entries<readonly [number, string]>(files).map(([name, [bytes, sha256]]) => ({
      model,
      path: path.join(folder, model, name),
      /** Below the hub's address. */
      source: `${repository}/resolve/${revision}/${name}`,
      bytes,
      sha256,
    })),
  );
}

/** A graph must lie beside the weights that it points into. */
export function graphFiles(folder: string) {
  return Object.keys(MODELS).map((model) => ({
    model,
    source: packagePath('server', 'models', 'graphs', `${model}.onnx`),
    path: path.join(folder, model, 'graph.onnx'),
  }));
}

export function runtimeFolder(folder: string): string {
  return path.join(folder, 'memdesk-runtime');
}
