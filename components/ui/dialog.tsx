import { X } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { Dialog as Radix } from 'radix-ui';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { cn } from '../lib/cn';
import { isComposing } from '../lib/keyboard';
import { Button } from './button';

export const OVERLAY_CLASS = 'fixed inset-0 z-40 bg-scrim';
export const PANEL_CLASS =
  'fixed top-[8dvh] left-1/2 z-50 max-h-[84dvh] w-[calc(100vw-1.5rem)] -translate-x-1/2 rounded-xl border bg-surface shadow-2xl outline-none';

interface DialogProps {
  title: ReactNode;
  description?: ReactNode;
  onClose: () => void;
  wide?: boolean;
  children: ReactNode;
}

/** Open for as long as it is rendered. The focus then returns to where it was. */
export function Dialog({ title, description, onClose, wide, children }: DialogProps) {
  const t = useTranslations('common');
  const [opener] = useState(() => document.activeElement);
  const panel = useRef<HTMLDivElement>(null);
  const wasEdited = useRef(false);
  // An earlier toast could cover the dialog's buttons, and cannot be clicked while it is open.
  useEffect(() => void toast.dismiss(), []);

  /** As in the editor, Escape first leaves a text box: one press too many at an input method must not lose the text. */
  function onEscape(event: KeyboardEvent) {
    if (isComposing(event)) return event.preventDefault();
    if (!wasEdited.current || !(event.target instanceof HTMLTextAreaElement)) return;
    event.preventDefault();
    panel.current?.focus({ preventScroll: true });
  }

  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className={OVERLAY_CLASS} />
        <Radix.Content
          ref={panel}
          {...(!description && { 'aria-describedby': undefined })}
          className={cn(
            PANEL_CLASS,
            'flex flex-col gap-4 overflow-y-auto p-5 *:shrink-0',
            wide ? 'max-w-3xl' : 'max-w-lg',
          )}
          onChange={() => (wasEdited.current = true)}
          // A stray click must not throw away what was typed.
          onPointerDownOutside={(event) => wasEdited.current && event.preventDefault()}
          onEscapeKeyDown={onEscape}
          onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
        >
          <div className="pr-8">
            <Radix.Title className="text-base font-semibold wrap-anywhere">{title}</Radix.Title>
            {description && (
              <Radix.Description className="mt-1 wrap-anywhere text-muted">{description}</Radix.Description>
            )}
          </div>
          {children}
          <Button
            variant="ghost"
            size="icon"
            aria-label={t('close')}
            className="absolute top-4 right-4"
            onClick={onClose}
          >
            <X />
          </Button>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** A dialog's last row: Cancel, then its own buttons. */
export function DialogActions({ children }: { children?: ReactNode }) {
  const t = useTranslations('common');
  return (
    <div className="flex flex-wrap justify-end gap-2">
      <Radix.Close asChild>
        <Button variant={children ? 'ghost' : 'secondary'}>{children ? t('cancel') : t('done')}</Button>
      </Radix.Close>
      {children}
    </div>
  );
}
