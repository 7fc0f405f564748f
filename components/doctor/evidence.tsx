import { ArrowUpRight } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { Outputs } from '@/server/api/types';
import { transcriptUrl } from '@/server/rules/sessions/links';
import { STORES } from '@/server/rules/targets';
import { MarkedClause } from '../checkup/marked-clause';
import { withParams } from '../lib/url-state';
import { Link } from '../ui/button';
import { RelativeTime, UserText } from '../ui/text';

export type Diagnosis = Outputs['doctor']['diagnose'];
type Evidence = Diagnosis['evidence'][number];
export type Fix = NonNullable<Diagnosis['fix']>;

export function EvidenceList({ evidence }: { evidence: readonly Evidence[] }) {
  if (evidence.length === 0) return null;
  return (
    <ul className="flex min-w-0 flex-col gap-2">
      {evidence.map((item, index) => (
        <EvidenceItem key={index} item={item} />
      ))}
    </ul>
  );
}

function EvidenceItem({ item }: { item: Evidence }) {
  const t = useTranslations('doctor.evidence');
  const { kind, profile, text, label, target = 'memory', at, path, message, missing = [] } = item;
  const source = t(kind, { file: STORES[target].fileName, profile, label: label ?? '' });
  const href = linkOf(item);
  return (
    <li className="border-l-2 border-line-strong pl-3">
      <p className="flex flex-wrap items-center gap-x-2 text-xs wrap-anywhere text-muted">
        {href ? (
          <Link
            href={href}
            className="inline-flex min-h-6 items-center gap-0.5 font-medium text-accent hover:underline"
          >
            {source}
            <ArrowUpRight className="size-3" />
          </Link>
        ) : (
          <span className="font-medium">{source}</span>
        )}
        {kind === 'chat' || kind === 'likely_chat' ? (
          <span>{message?.source}</span>
        ) : (
          message?.title && <span>{message.title}</span>
        )}
        {path && <span className="font-mono">{path}</span>}
        {at && <RelativeTime at={at} />}
        {missing.length > 0 && <span>{t('lacks', { words: missing.join(', ') })}</span>}
      </p>
      <UserText className="leading-relaxed">
        {kind === 'entry' ? <MarkedClause text={text} clause={item.clause} /> : text}
      </UserText>
    </li>
  );
}

function linkOf({ kind, profile, target, id, message }: Evidence): string | undefined {
  if (message) return transcriptUrl({ ...message, profile });
  if (kind === 'entry') return withParams('/memory', { profile, target });
  if (kind === 'revision') return withParams('/memory', { profile, target, view: 'history' });
  if (kind === 'pending') return withParams('/pending', { profile, id });
  if (kind === 'decision') return withParams('/pending', { profile, view: 'decided', id });
  return kind === 'provider' ? withParams('/providers', { profile }) : undefined;
}
