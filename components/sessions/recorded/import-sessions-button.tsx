import { Upload } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { formatBytes } from '@/server/rules/limits';
import { client, useAction } from '../../lib/api';
import { Confirm, Dialog, DialogActions, DialogButton } from '../../ui/dialog';
import { FileInput, Form } from '../../ui/fields';
import { Notice } from '../../ui/notice';
import { importInParts, type ImportReport } from './import-in-parts';

/** The page holds the whole file at once. The command reads it a line at a time. */
const MAX_FILE_BYTES = 256 * 1024 * 1024;
const SHOWN_LINES = 100;

export function ImportSessionsButton({ profile }: { profile: string }) {
  const t = useTranslations('agents.importing');
  return (
    <DialogButton icon={Upload} dialog={(close) => <ImportDialog profile={profile} onClose={close} />}>
      <span className="max-sm:sr-only">{t('confirm')}</span>
    </DialogButton>
  );
}

function ImportDialog({ profile, onClose }: { profile: string; onClose: () => void }) {
  const t = useTranslations('agents.importing');
  const [file, setFile] = useState<File>();
  const [progress, setProgress] = useState(0);
  const [cancelling] = useState(() => new AbortController());
  const send = (content: string) => client.agents.sessions.import.mutate({ profile, content });
  async function mutationFn(chosen: File) {
    // Loaded here, because the detector behind it is larger than the rest of the page.
    const { decodeLeniently } = await import('@/server/rules/encoding');
    const text = decodeLeniently(new Uint8Array(await chosen.arrayBuffer()));
    return importInParts(text, send, { onProgress: setProgress, signal: cancelling.signal });
  }
  const importing = useAction({ mutationOptions: () => ({ mutationFn }) }, { inlineError: true });
  function close() {
    cancelling.abort();
    onClose();
  }
  const isTooLarge = file !== undefined && file.size > MAX_FILE_BYTES;
  return (
    <Dialog title={t('title')} description={t('about', { profile })} onClose={close}>
      {importing.data ? (
        <>
          <ImportSummary report={importing.data} />
          <DialogActions />
        </>
      ) : (
        <Form onSubmit={() => file && importing.mutate(file)}>
          <FileInput label={t('file')} hint={t('fileHint')} onFile={setFile} />
          {isTooLarge && <Notice tone="danger">{t('tooLarge', { limit: formatBytes(MAX_FILE_BYTES) })}</Notice>}
          {importing.isPending && progress > 0 && <Notice tone="accent">{t('progress', { progress })}</Notice>}
          <Confirm label={t('confirm')} action={importing} disabled={!file || isTooLarge} />
        </Form>
      )}
    </Dialog>
  );
}

export function ImportSummary({ report: { errors, ...counts } }: { report: ImportReport }) {
  const t = useTranslations('agents.importing');
  return (
    <>
      <Notice tone={counts.added + counts.extended > 0 ? 'success' : 'neutral'}>{t('summary', counts)}</Notice>
      {counts.inHermes > 0 && <Notice tone="warning">{t('inHermes', { count: counts.inHermes })}</Notice>}
      {counts.failed > 0 && (
        <Notice tone="warning" title={t('skipped', { count: counts.failed })}>
          <ul>
            {errors.slice(0, SHOWN_LINES).map(({ line, file, code }) => (
              <li key={line}>
                {file ? `${file}: ${t(`faults.${code}`)}` : t('line', { line, reason: t(`faults.${code}`) })}
              </li>
            ))}
          </ul>
        </Notice>
      )}
    </>
  );
}
