import type { ReactNode } from 'react';

/** For a dialog that can scroll: keeps its error and its buttons in view. */
export function DialogFooter({ children }: { children: ReactNode }) {
  return (
    <div className="sticky -bottom-5 -mx-5 -mb-5 flex flex-col gap-3 border-t bg-surface px-5 py-3">{children}</div>
  );
}
