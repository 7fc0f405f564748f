import { Copy } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { toast } from 'sonner';
import { cn } from '../lib/cn';
import { Button } from './button';

export function CopyButton({ text, className }: { text: string; className?: string }) {
  const t = useTranslations('common');
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      toast.success(t('copied'));
    } catch {
      toast.error(t('copyFailed'));
    }
  }
  return (
    <Button variant="ghost" size="icon" aria-label={t('copy')} className={className} onClick={() => void copy()}>
      <Copy />
    </Button>
  );
}

/** Exact text, such as a command or a prompt, with a button that copies it. */
export function CodeBlock({ text, className }: { text: string; className?: string }) {
  return (
    <div className={cn('relative min-w-0 rounded-lg border bg-sunken', className)}>
      <pre className="p-3 pr-11 font-mono text-[12.5px] leading-relaxed user-text">{text}</pre>
      <CopyButton text={text} className="absolute top-2 right-2" />
    </div>
  );
}
