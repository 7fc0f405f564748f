import type { MouseEvent } from 'react';

/** For a button that gives way to another under the pointer, which the second half of a double click must not press. */
export function onSingleClick(run: () => void): (event: MouseEvent) => void {
  return (event) => {
    if (event.detail <= 1) run();
  };
}
