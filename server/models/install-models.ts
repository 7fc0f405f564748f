import fs from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { AppError } from '@/server/rules/errors';
import { formatBytes } from '@/server/rules/limits';
import { freeBytes, hashFile } from '@/server/system/disk';
import type { Environment } from '@/server/system/environment';
import { errnoOf, explainFileError, withFileErrors } from '@/server/system/fs-errors';
import { takeLock } from '@/server/system/lock';
import { packagePath } from '@/server/system/package-root';
import { listNames, statOf } from '@/server/system/read-file';
import { rename } from '@/server/system/rename';
import { describeFailure, killGroup, runProcess } from '@/server/system/run-process';
import { ensureDirectory } from '@/server/system/write-file';
import { graphFiles, modelFiles, MODELS, RUNTIME_BYTES, runtimeFolder, type ModelFile } from './catalog';

const HUB = 'https://huggingface.co';
const RUNTIME_TIMEOUT_MS = 30 * 60_000;
/** npm writes it last. */
const RUNTIME_STAMP = 'node_modules/.package-lock.json';

export const TOTAL_BYTES = modelFiles('').reduce((sum, { bytes }) => sum + bytes, RUNTIME_BYTES);

export interface InstallOptions {
  env: Environment;
  signal?: AbortSignal;
  onProgress?: (bytes: number) => void;
}

/** By their sizes alone. The checksums are checked each time that a model is loaded. */
export function hasModels(folder: string): boolean {
  return hasRuntime(folder) && modelFiles(folder).every((file) => statOf(file.path)?.size === file.bytes);
}

/** Fetches what the folder lacks. A folder that is complete needs no network, and is not written to. */
export async function fillFolder(folder: string, options: InstallOptions): Promise<void> {
  const missing: ModelFile[] = [];
  for (const file of modelFiles(folder))
    if ((await hashFile(file.path).catch(() => '')) !== file.sha256) missing.push(file);
  for (const { source, path: copy } of graphFiles(folder)) {
    if ((await hashFile(copy).catch(() => '')) === (await hashFile(source))) continue;
    ensureDirectory(path.dirname(copy));
    withFileErrors(copy, () => fs.copyFileSync(source, copy));
  }
  const needed = missing.reduce((sum, { bytes }) => sum + bytes, hasRuntime(folder) ? 0 : RUNTIME_BYTES);
  if (needed === 0) return;
  using _lock = await takeLock(path.join(folder, 'memdesk-install.lock'), 0).catch(() => {
    throw installRunning();
  });
  if (freeBytes(folder) < needed) {
    const details = { path: folder, needed: formatBytes(needed) };
    throw new AppError('models_no_space', `The models need ${details.needed} of free space in ${folder}.`, details);
  }
  let done = TOTAL_BYTES - needed;
  for (const file of missing) {
    await download(file, { ...options, onProgress: (bytes) => options.onProgress?.(done + bytes) });
    done += file.bytes;
  }
  if (!hasRuntime(folder)) await installRuntime(folder, options);
  options.onProgress?.(TOTAL_BYTES);
}

/** Deletes only what `fillFolder` wrote, since the folder may be one of the user's own. */
export function emptyFolder(folder: string): void {
  const files = [...modelFiles(folder), ...graphFiles(folder)].flatMap((file) => [file.path, `${file.path}.part`]);
  for (const file of [...files, path.join(folder, 'memdesk-install.lock')])
    withFileErrors(file, () => fs.rmSync(file, { force: true }));
  removeRuntime(folder);
  for (const inner of Object.keys(MODELS).map((model) => path.join(folder, model))) {
    if (statOf(inner) && listNames(inner).length === 0) fs.rmdirSync(inner);
  }
}

export function removeRuntime(folder: string): void {
  withFileErrors(folder, () => fs.rmSync(runtimeFolder(folder), { recursive: true, force: true }));
}

export function installRunning(): AppError {
  return new AppError('models_install_running', 'The models are being installed already.');
}

function hasRuntime(folder: string): boolean {
  return statOf(path.join(runtimeFolder(folder), RUNTIME_STAMP)) !== undefined;
}

/** Goes on where an earlier try broke off. */
async function download(file: ModelFile, { env, signal, onProgress }: InstallOptions): Promise<void> {
  const source = `${(env.HF_ENDPOINT || HUB).replace(/\/+$/, '')}/${file.source}`;
  const part = `${file.path}.part`;
  let size = statOf(part)?.size ?? 0;
  try {
    if (size < file.bytes) {
      const response = await fetch(source, { signal, headers: size > 0 ? { Range: `bytes=${size}-` } : {} });
      if (!response.ok) throw downloadFailed(source, `HTTP status ${response.status}`);
      if (response.status !== 206) size = 0;
      const counted = async function* () {
        for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
          yield chunk;
          if ((size += chunk.length) > file.bytes) return;
          onProgress?.(size);
        }
      };
      await pipeline(counted, fs.createWriteStream(part, { flags: size > 0 ? 'a' : 'w' }));
    }
  } catch (error) {
    if (error instanceof AppError || signal?.aborted) throw error;
    if (errnoOf(error)) throw explainFileError(error, part);
    throw downloadFailed(source, errnoOf((error as Error).cause) ?? String(error));
  }
  if ((await hashFile(part)) === file.sha256) return rename(part, file.path);
  fs.rmSync(part);
  throw downloadFailed(source, 'the file is not the one that was published');
}

/** By npm, which knows the user's registry and proxy, and checks the lock file's checksums. */
async function installRuntime(folder: string, { env, signal }: InstallOptions): Promise<void> {
  const cwd = runtimeFolder(folder);
  ensureDirectory(cwd);
  for (const name of ['package.json', 'npm-shrinkwrap.json']) {
    fs.copyFileSync(packagePath('server', 'models', 'runtime', name), path.join(cwd, name));
  }
  // Its install script would fetch GPU libraries.
  const args = ['ci', '--ignore-scripts', '--no-audit', '--no-fund', '--global=false', '--prefix', cwd];
  const onSpawn = (pid: number) => signal?.addEventListener('abort', () => killGroup(pid, 'SIGTERM'));
  const result = await runProcess('npm', args, { env, cwd, timeoutMs: RUNTIME_TIMEOUT_MS, onSpawn });
  if (!result.ok) throw downloadFailed('onnxruntime-node (npm)', describeFailure(result));
}

function downloadFailed(source: string, reason: string): AppError {
  const message = `${source} could not be downloaded: ${reason}. Try again, or set HF_ENDPOINT to a mirror.`;
  return new AppError('models_download_failed', message, { source, reason });
}
