#!/usr/bin/env node
// The executable, built as CommonJS, which starts sooner. It imports nothing,
// so that an old Node gets a plain message and not a stack trace.
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);

if (major < 20 || (major === 20 && minor < 19)) {
  console.error(
    `memdesk needs Node.js 20.19 or later, and this is ${process.versions.node}. Please install a newer one.`,
  );
  process.exitCode = 1;
} else {
  runBundle();
}

/**
 * Runs dist/main.cjs from V8's code cache. Without it, `memory list` takes 3.8 times as long as bare node instead
 * of 2.3, and misses its target. Node's own `enableCompileCache` can replace this once Node 20 is dropped.
 */
function runBundle(): void {
  const fs = process.getBuiltinModule('node:fs');
  const filename = process.getBuiltinModule('node:path').join(__dirname, 'main.cjs');
  const cachePath = `${filename}.${process.version}-${process.arch}.cache`;
  const cachedData = fs.existsSync(cachePath) ? fs.readFileSync(cachePath) : undefined;
  const { Script } = process.getBuiltinModule('node:vm');
  const script = new Script(fs.readFileSync(filename, 'utf8'), { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    const { cachedDataVersionTag } = process.getBuiltinModule('node:v8');
    const tag = cachedDataVersionTag();
    // Saved at exit, when it holds the functions that were really called.
    process.once('exit', () => {
      // A command that changed V8's flags would leave a cache that the next one cannot use.
      if (cachedDataVersionTag() !== tag) return;
      try {
        fs.writeFileSync(`${cachePath}.${process.pid}`, script.createCachedData());
        fs.renameSync(`${cachePath}.${process.pid}`, cachePath);
      } catch {
        // A read-only install only starts more slowly.
      }
    });
  }
  const { pathToFileURL } = process.getBuiltinModule('node:url');
  const run = script.runInThisContext() as (require: NodeJS.Require, moduleUrl: string) => void;
  run(process.getBuiltinModule('node:module').createRequire(filename), pathToFileURL(filename).href);
}

export {};
