// Preloaded through NODE_OPTIONS. In a run's own process, dies by SIGKILL together with the first program whose
// command line matches KILL_AFTER, as in a power cut.
const childProcess = process.getBuiltinModule('node:child_process');

if (process.argv[1]?.endsWith('update.worker.js')) {
  const { spawn } = childProcess;
  childProcess.spawn = (command, args, options) => {
    const child = spawn(command, args, options);
    if (new RegExp(process.env.KILL_AFTER).test([command, ...args].join(' '))) {
      child.kill('SIGKILL');
      process.kill(process.pid, 'SIGKILL');
    }
    return child;
  };
  process.getBuiltinModule('node:module').syncBuiltinESMExports();
}
