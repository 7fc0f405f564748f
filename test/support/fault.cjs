// Preloaded into the CLI with --require. Counts the file calls that touch FAULT_DIRECTORY, and at call number
// FAULT_STEP either dies by SIGKILL or, if FAULT_ERRNO is set, fails with that error. FAULT_CALLS narrows the count.
const fs = process.getBuiltinModule('node:fs');

const { FAULT_DIRECTORY, FAULT_STEP, FAULT_ERRNO, FAULT_CALLS } = process.env;
const CALLS = ['open', 'writeFile', 'fchmod', 'fsync', 'close', 'rename', 'link', 'rm', 'unlink', 'mkdir'];
const descriptors = new Set();
let step = 0;
let depth = 0;

for (const call of CALLS) {
  const original = fs[`${call}Sync`];
  fs[`${call}Sync`] = (subject, ...rest) => {
    const isCounted = FAULT_CALLS?.split(',').includes(call) ?? true;
    const counts =
      depth === 0 && isCounted && (descriptors.has(subject) || String(subject).startsWith(FAULT_DIRECTORY));
    if (counts && ++step === Number(FAULT_STEP)) {
      if (!FAULT_ERRNO) process.kill(process.pid, 'SIGKILL');
      process.stderr.write(`fault at ${call}\n`);
      if (call !== 'close') throw Object.assign(new Error(`${FAULT_ERRNO}: injected`), { code: FAULT_ERRNO });
    }
    depth++;
    try {
      const result = original(subject, ...rest);
      if (counts && call === 'open') descriptors.add(result);
      if (call === 'close') descriptors.delete(subject);
      return result;
    } finally {
      depth--;
    }
  };
}
process.getBuiltinModule('node:module').syncBuiltinESMExports();
