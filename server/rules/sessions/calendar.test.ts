import { expect, test } from 'vitest';
import { startsWithRealDay } from './calendar';

test('a day must be in the calendar', () => {
  const real = ['2026-02-28', '2028-02-29', '2026-12-31T23:30:00-08:00', '2026-03-01 00:30+08:00'];
  const unreal = ['2026-02-29', '2026-02-31T09:00Z', '2026-04-31', '2026-13-01', '2026-01-00', '2026-03', 'soon', ''];
  expect([...real, ...unreal].filter(startsWithRealDay)).toEqual(real);
});
