import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { SlowDown } from './slow-down';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function door() {
  const slowDown = new SlowDown();
  const isRight = vi.fn((token) => token === 'right');
  const attempt = (token) => slowDown.attempt(token, isRight).catch((error) => error.code);
  /** The answer, and how long it took. */
  async function timed(token) {
    const start = Date.now();
    const answer = attempt(token).then((result) => [result, Date.now() - start]);
    await vi.runAllTimersAsync();
    return answer;
  }
  return { isRight, attempt, timed };
}

it('lets ten mistakes pass, then pauses ever longer, for the right token too', async () => {
  const { timed } = door();
  const waits = [];
  for (let count = 0; count < 16; count++) waits.push((await timed(`wrong ${count}`))[1]);
  expect(waits).toEqual([...Array(10).fill(0), 250, 500, 1000, 2000, 4000, 4000]);
  expect([await timed('right'), await timed('right')]).toEqual([
    [true, 4000],
    [true, 0],
  ]);

  await vi.advanceTimersByTimeAsync(16 * 60_000);
  expect([await timed('a slip'), await timed('right')]).toEqual([
    [false, 0],
    [true, 0],
  ]);
});

it('takes an old token, however often it comes, for one mistake', async () => {
  const { timed } = door();
  for (let count = 0; count < 50; count++) await timed('old');
  expect(await timed('right')).toEqual([true, 0]);
});

it('compares no more tokens for their being sent at once', async () => {
  const { attempt, isRight } = door();
  const answers = Promise.all(Array.from({ length: 200 }, (_, count) => attempt(`wrong ${count}`)));
  await vi.runAllTimersAsync();
  expect(isRight).toHaveBeenCalledTimes(14);
  expect((await answers).filter((answer) => answer === 'too_many_attempts')).toHaveLength(186);
});
