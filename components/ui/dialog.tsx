import { X } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { Dialog as Radix } from 'radix-ui';
import { Fragment, useEffect, useRef, useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { cn } from '../lib/cn';
import { isComposing } from '../lib/keyboard';
import { Button, IconButton, type ButtonProps } from './button';
import { Form } from './fields';
import { ErrorNotice } from './notice';

export const OVERLAY_CLASS = 'fixed inset-0 z-40 bg-scrim';
export const PANEL_CLASS =
  'fixed top-[8dvh] left-1/2 z-50 max-h-[84dvh] w-[calc(100vw-1.5rem)] -translate-x-1/2 rounded-xl border bg-surface shadow-2xl outline-none';

interface DialogProps {
  title: ReactNode;
  description?: ReactNode;
  onClose: () => void;
  wide?: boolean;
  children?: ReactNode;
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
          <IconButton icon={X} label={t('close')} className="absolute top-4 right-4" onClick={onClose} />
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

/** For a dialog that can scroll: keeps its error and its buttons in view. */
export function DialogFooter({ children }: { children: ReactNode }) {
  return (
    <div className="sticky -bottom-5 -mx-5 -mb-5 flex flex-col gap-3 border-t bg-surface px-5 py-3">{children}</div>
  );
}

interface ConfirmProps {
  /** The mutation, whose progress and failure are shown. */
  action: { isPending: boolean; error: unknown };
  label: string;
  /** Without it, the button submits the form around it. */
  onConfirm?: () => void;
  danger?: boolean;
  disabled?: boolean;
  autoFocus?: boolean;
  /** In a `DialogFooter`. */
  sticky?: boolean;
}

/** The end of a dialog that does one thing: its failure, Cancel and its button. */
export function Confirm({ action, label, onConfirm, danger, disabled, autoFocus, sticky }: ConfirmProps) {
  const Frame = sticky ? DialogFooter : Fragment;
  return (
    <Frame>
      <ErrorNotice error={action.error} />
      <DialogActions>
        <Button
          type={onConfirm ? 'button' : 'submit'}
          variant={danger ? 'danger' : 'primary'}
          disabled={disabled}
          autoFocus={autoFocus}
          busy={action.isPending}
          onClick={onConfirm}
        >
          {label}
        </Button>
      </DialogActions>
    </Frame>
  );
}

type ConfirmDialogProps = DialogProps & ConfirmProps & { onSubmit?: () => void };

/** A dialog that ends in `Confirm`. With `onSubmit` in place of `onConfirm` it is a form, which Enter submits. */
export function ConfirmDialog({
  title,
  description,
  wide,
  onClose,
  onSubmit,
  children,
  ...confirm
}: ConfirmDialogProps) {
  const content = (
    <>
      {children}
      <Confirm {...confirm} />
    </>
  );
  return (
    <Dialog title={title} description={description} wide={wide} onClose={onClose}>
      {onSubmit ? <Form onSubmit={onSubmit}>{content}</Form> : content}
    </Dialog>
  );
}

/** Holds whether a dialog is open. `render` runs while it is, so the dialog always has fresh props. */
export function useDialog(render: (close: () => void) => ReactNode): [dialog: ReactNode, open: () => void] {
  const [isOpen, setOpen] = useState(false);
  return [isOpen && render(() => setOpen(false)), () => setOpen(true)];
}

/** A button with the dialog that it opens. Where the dialog must outlive the button, use `useDialog`. */
export function DialogButton({ dialog: render, ...props }: ButtonProps & { dialog: (close: () => void) => ReactNode }) {
  const [dialog, open] = useDialog(render);
  return (
    <>
      <Button onClick={open} {...props} />
      {dialog}
    </>
  );
}
