import { useTranslations } from 'next-intl';
import type { Outputs } from '@/server/api/types';
import { STORES } from '@/server/rules/targets';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { useUndoToast } from '../memory/history/use-undo-toast';
import { TextDiff } from '../memory/text-diff';
import { Button } from '../ui/button';
import { Badge, UserText, type Tone } from '../ui/text';
import { MarkedClause } from './marked-clause';

export type Finding = Outputs['checkup']['run']['findings'][number];

const KIND_TONES: Partial<Record<Finding['kind'], Tone>> = { secret: 'danger', contradiction: 'warning' };

export function FindingRow({ finding, isKept = false }: { finding: Finding; isKept?: boolean }) {
  const t = useTranslations('checkup');
  const profile = useProfile();
  const announce = useUndoToast();
  const { id, kind, entries, fixes, newerBy } = finding;
  const fixing = useAction(trpc.checkup.fix, {
    onSuccess: ({ revision }) => announce(t(kind === 'secret' ? 'secretFixed' : 'fixed'), profile, revision),
  });
  const keeping = useAction(trpc.checkup.keep);
  return (
    <li className="flex flex-col gap-2.5 p-3.5">
      <div className="flex items-start gap-2">
        <p className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2 gap-y-1 text-[13px] text-muted">
          <Badge tone={KIND_TONES[kind]}>{t(`kinds.${kind}`)}</Badge>
          {t(`reasons.${kind}`)}
        </p>
        <Button
          variant="ghost"
          size="sm"
          busy={keeping.isPending}
          once
          onClick={() => keeping.mutate({ profile, id, keep: !isKept })}
        >
          {t(isKept ? 'unkeep' : 'keep')}
        </Button>
      </div>
      {entries.map(({ target, text, clause }, at) => {
        const fix = fixes[at];
        const label = fix?.action === 'rewrite' && kind === 'secret' ? 'mask' : fix?.action;
        return (
          <div key={at} className="flex flex-wrap items-center gap-x-4 gap-y-1.5 border-l-2 border-line-strong pl-3">
            <div className="min-w-0 flex-1 basis-80">
              <p className="text-xs text-muted">
                {STORES[target].fileName}
                {at === 1 && newerBy && ` · ${t(`newer.${newerBy}`)}`}
              </p>
              <UserText className="leading-relaxed">
                {fix?.after === undefined ? (
                  <MarkedClause text={text} clause={clause} />
                ) : (
                  <TextDiff before={text} after={fix.after} />
                )}
              </UserText>
            </div>
            {fix && label && (
              <Button size="sm" busy={fixing.isPending} once onClick={() => fixing.mutate({ profile, id, fix: at })}>
                {t(`fixes.${label}`, { file: STORES[target === 'user' ? 'memory' : 'user'].fileName })}
                {fix.frees > 0 && <span className="font-normal text-muted">{t('frees', { count: fix.frees })}</span>}
              </Button>
            )}
          </div>
        );
      })}
    </li>
  );
}
