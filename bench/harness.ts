export interface BenchOptions {
  /** The reference data's folder, when one was given. */
  dataDirectory?: string;
}

/** Each bench/NAME.bench.ts exports one of these as `run`. */
export type Bench = (options: BenchOptions) => Promise<void>;

export async function timeOnce(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** In all of this process's threads. Other load on the machine moves it far less than it moves the clock. */
export async function cpuTimeOnce(work: () => unknown): Promise<number> {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** Median times of two jobs that take turns, so that both meet the same load on the machine. */
export async function timePair(
  runs: number,
  first: () => unknown,
  second: () => unknown,
  time = timeOnce,
): Promise<[number, number]> {
  const samples: [number[], number[]] = [[], []];
  for (let run = 0; run <= runs; run++) {
    samples[0].push(await time(first));
    samples[1].push(await time(second));
  }
  return [median(samples[0].slice(1)), median(samples[1].slice(1))];
}

export function percentile(samples: readonly number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.min(samples.length - 1, Math.floor(samples.length * share))] ?? NaN;
}

export function median(samples: readonly number[]): number {
  return percentile(samples, 0.5);
}

export function ms(value: number): string {
  return `${value.toFixed(value < 100 ? 1 : 0)} ms`;
}

export interface Figure {
  name: string;
  ours: string;
  baseline?: string;
  target?: string;
  met?: boolean;
}

export function report({ name, ours, baseline, target, met }: Figure): void {
  const verdict = target === undefined ? '' : `target ${target}: ${met ? 'met' : 'NOT MET'}`;
  console.log(`  ${name.padEnd(44)} ${ours.padEnd(22)} ${(baseline ?? '').padEnd(30)} ${verdict}`.trimEnd());
}
