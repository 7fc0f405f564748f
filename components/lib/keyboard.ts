import { useEffect, useEffectEvent, type KeyboardEvent as ReactKeyboardEvent } from 'react';

/** True while an input method is using the key. Safari ends the composition first, and tells only by key code 229. */
export function isComposing(event: KeyboardEvent | ReactKeyboardEvent): boolean {
  const native = 'nativeEvent' in event ? event.nativeEvent : event;
  return native.isComposing || native.keyCode === 229;
}

/**
 * Page-wide keys, such as "j", "Escape" or "mod+s" (Ctrl or Cmd). A plain key does nothing while the user
 * types, and no key does while a dialog or a menu has the focus.
 */
export function useHotkeys(bindings: Record<string, ((event: KeyboardEvent) => void) | undefined>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (isComposing(event) || event.altKey || event.defaultPrevented) return;
    const modified = event.ctrlKey || event.metaKey;
    const handler = bindings[modified ? `mod+${event.key.toLowerCase()}` : event.key];
    const target = event.target instanceof Element ? event.target : undefined;
    if (!handler || target?.closest('[role=dialog], [role=alertdialog], [role=menu]')) return;
    if (!modified && target?.closest('textarea, select, input:not([type=checkbox], [type=radio])')) return;
    event.preventDefault();
    handler(event);
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    window.addEventListener('keydown', listener);
    return () => window.removeEventListener('keydown', listener);
  }, []);
}

/** In an editor the first Escape only leaves the field, so that a slip does not throw the edit away. */
export function leaveFieldOnEscape(event: ReactKeyboardEvent): void {
  if (event.key !== 'Escape' || isComposing(event)) return;
  if (!(event.target instanceof HTMLElement) || !event.target.matches('textarea, select')) return;
  event.preventDefault();
  event.target.blur();
}

export function isApple(): boolean {
  return /Mac|iP/.test(navigator.userAgent);
}
