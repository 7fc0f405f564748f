import { useTranslations } from 'next-intl';
import { useState } from 'react';
import type { Outputs } from '@/server/api/types';
import { SOUL_FILE } from '@/server/rules/skills/names';
import { STORES } from '@/server/rules/targets';
import { cn } from '../lib/cn';
import { useHref } from '../lib/profile';
import { EntryChanges } from '../memory/text-diff';
import { Button, Link } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Card } from '../ui/page';
import { RelativeTime } from '../ui/text';

const KINDS = ['added', 'rewritten', 'removed'] as const;
const ROW = 'flex w-full items-center justify-between gap-2 rounded-md px-2 py-1.5 text-left';

interface NewsProps {
  news: Outputs['learning']['read'];
  isFirstLook: boolean;
  onSeen: () => void;
  onOpen: (revision: number) => void;
}

/** What agents and other programs have changed. The owner's own edits are no news. */
export function News({ news, isFirstLook, onSeen, onOpen }: NewsProps) {
  const t = useTranslations('overview.news');
  const href = useHref();
  const [listed, setListed] = useState<(typeof KINDS)[number]>();
  const skills = news.skills.filter((name) => name !== SOUL_FILE);
  const souls = news.skills.length - skills.length;
  const history = (target: string, skill?: string) => href('/memory', { target, view: 'history', skill });
  return (
    <Card role="group" aria-label={t('title')} className="flex flex-col p-1.5 max-sm:order-first">
      <div className="px-2 py-2">
        <h3 className="font-medium">{t(isFirstLook ? 'firstLook' : 'title')}</h3>
        {!isFirstLook && (
          <p className="text-xs text-muted">
            <RelativeTime at={news.since} />
          </p>
        )}
      </div>
      {KINDS.map((kind) => (
        <Row key={kind} label={t(kind)} count={news[kind].length} open={() => setListed(kind)} />
      ))}
      <Row
        label={t('skills')}
        count={skills.length}
        open={history('skills', skills.length === 1 ? skills[0] : undefined)}
      />
      {souls > 0 && <Row label={t('soul')} count={souls} open={history('soul')} />}
      <Row label={t('waiting')} count={news.waiting} open={href('/pending')} />
      <p className="mt-auto px-2 py-1.5 text-xs text-muted">{t(news.truncated ? 'truncated' : 'about')}</p>
      {[...KINDS, 'skills' as const].some((kind) => news[kind].length > 0) && (
        <Button variant="ghost" size="sm" onClick={onSeen}>
          {t('seen')}
        </Button>
      )}
      {listed && (
        <Dialog wide title={t(listed)} onClose={() => setListed(undefined)}>
          {news[listed].map(({ revision, target, ...change }, index) => (
            <div key={index} className="flex flex-col gap-1">
              <button type="button" className="self-start py-1 text-xs link" onClick={() => onOpen(revision)}>
                {t('open', { file: STORES[target].fileName })}
              </button>
              <EntryChanges changes={[change]} />
            </div>
          ))}
        </Dialog>
      )}
    </Card>
  );
}

/** `open` is an address to go to, or something to do. */
function Row({ label, count, open }: { label: string; count: number; open: string | (() => void) }) {
  const content = (
    <>
      {label} <span className="font-medium tabular-nums">{count}</span>
    </>
  );
  if (count === 0) return <p className={cn(ROW, 'text-muted')}>{content}</p>;
  const className = cn(ROW, 'hover:bg-sunken *:text-accent');
  return typeof open === 'string' ? (
    <Link href={open} className={className}>
      {content}
    </Link>
  ) : (
    <button type="button" className={className} onClick={open}>
      {content}
    </button>
  );
}
