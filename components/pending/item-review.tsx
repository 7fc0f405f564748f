import { Check, Pencil, X } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { FEATURES } from '../shell/features';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { Kbd, UserText } from '../ui/text';
import { aimPart, keepTheRest, needsAim, type Amendment } from './amendment';
import { editableSkillWrites, gistOf, isEditable, keyOf, type Item, type Store } from './items';
import { Caption, RecordBody, RecordMeta, RecordTitle, StatusBadge } from './record-parts';
import { LossNotices, MeterAfter, ReasonNotice } from './review-notices';
import { RoomSuggestions } from './room-suggestions';
import type { Decisions } from './use-decisions';

const MAX_RELATED = 5;
const EDIT_LABELS = { stale: 'reaim', over_budget: 'makeRoom' } as const;

interface ItemReviewProps {
  item: Item;
  store?: Store;
  /** The other members of its group. */
  related: readonly Item[];
  decisions: Decisions;
  /** Whether a and r act on this item, and not on a selection. */
  showKeys: boolean;
  onEdit: (prepare?: (amendment: Amendment) => Amendment) => void;
  onOpen: (item: Item) => void;
}

export function ItemHeading({ item, isEdited }: { item: Item; isEdited: boolean }) {
  return (
    <div className="flex items-start gap-3 border-b px-4 py-3">
      <div aria-live="polite" className="flex min-w-0 flex-1 flex-col gap-0.5">
        <h2 className="text-base font-semibold wrap-anywhere">
          <RecordTitle record={item} />
        </h2>
        <RecordMeta record={item} at={item.createdAt} />
      </div>
      <code className="max-w-32 truncate font-mono text-xs leading-6 text-muted max-sm:hidden">{item.id}</code>
      <span className="flex h-6 items-center">
        <StatusBadge status={item.status} isEdited={isEdited} />
      </span>
    </div>
  );
}

/** Stays in view under a long diff. Holding Enter on a button must not decide one item after another. */
export function ReviewFooter({ meter, children }: { meter?: ReactNode; children: ReactNode }) {
  return (
    <div
      className="bottom-0 flex flex-col gap-3 rounded-b-lg border-t bg-surface px-4 py-3 lg:sticky"
      onKeyDown={(event) => event.repeat && event.key === 'Enter' && event.preventDefault()}
    >
      {meter}
      <div className="flex flex-wrap gap-2 max-sm:[&_svg:not(.animate-spin)]:hidden">{children}</div>
    </div>
  );
}

export function ItemReview({ item, store, related, decisions, showKeys, onEdit, onOpen }: ItemReviewProps) {
  const t = useTranslations('pending');
  const { status, target, changes, warnings, closest } = item;
  const isReady = status === 'ready';
  const isSkill = item.subsystem === 'skills';
  const isGuess = item.reason?.code === 'skill_guess';
  const editLabel = !isSkill && (status === 'stale' || status === 'over_budget') ? EDIT_LABELS[status] : 'edit';
  const relatedTitle = isSkill ? 'group.otherOfSkill' : item.competes ? 'group.otherRivals' : 'group.otherDuplicates';
  const aimAt = (entry: string) =>
    onEdit(({ parts, room }) => {
      const lost = parts.find((part) => needsAim(part, store?.entries ?? []));
      return { room, parts: parts.map((part) => (part === lost ? aimPart(part, entry) : part)) };
    });
  const keepButton = (
    <Button size="sm" variant="primary" onClick={() => onEdit(keepTheRest)}>
      {t('loss.keep')}
    </Button>
  );

  return (
    <>
      <div className="flex flex-col gap-3 p-4">
        <ReasonNotice
          status={status}
          reason={item.reason}
          action={status === 'over_budget' && target && <RoomSuggestions target={target} />}
        />
        {isReady && isEditable(item) && changes.length === 0 && <Notice>{t('changesNothing')}</Notice>}
        {isGuess && (
          <>
            <Caption>{t('asProposed')}</Caption>
            <RecordBody record={{ ...item, files: [] }} />
          </>
        )}
        {status === 'stale' && <Caption>{t(isGuess ? 'atNearest' : 'asProposed')}</Caption>}
        {item.forgiven?.map(
          (match) =>
            match !== 'exact' && match !== 'similar' && <Caption key={match}>{t(`forgiven.${match}`)}</Caption>,
        )}
        <RecordBody record={item} changes={changes} />
        <LossNotices warnings={warnings} action={keepButton} />
        {changes.some(({ after }) => after) &&
          FEATURES.map(({ ProposalNotice }, index) => ProposalNotice && <ProposalNotice key={index} id={item.id} />)}
        <Suggestions title={t('closest')}>
          {closest.map((entry) => (
            <Suggestion key={entry} text={entry} label={t('aimHere')} onClick={() => aimAt(entry)} />
          ))}
        </Suggestions>
        <Suggestions title={t(relatedTitle, { count: related.length })}>
          {related.slice(0, MAX_RELATED).map((other) => (
            <Suggestion key={keyOf(other)} text={gistOf(other)} label={t('group.view')} onClick={() => onOpen(other)} />
          ))}
        </Suggestions>
      </div>
      <ReviewFooter
        meter={
          store && target && isEditable(item) && <MeterAfter target={target} store={store} usedAfter={item.usedAfter} />
        }
      >
        {isReady && (
          <Button
            variant={warnings.length > 0 ? 'secondary' : 'primary'}
            busy={decisions.approving}
            once
            onClick={() => decisions.approve(item)}
          >
            <Check />
            {t(warnings.length > 0 ? 'approveAnyway' : 'approve')}
            {showKeys && <Kbd aria-hidden>A</Kbd>}
          </Button>
        )}
        {isGuess && (
          <Button busy={decisions.approving} once onClick={() => decisions.approve(item, { nearest: true })}>
            <Check />
            {t('applyNearest')}
          </Button>
        )}
        {(isEditable(item) || editableSkillWrites(item).length > 0) && (
          <Button variant={isReady || isSkill ? 'secondary' : 'primary'} once onClick={() => onEdit()}>
            <Pencil />
            {t(editLabel)}
            <Kbd aria-hidden>E</Kbd>
          </Button>
        )}
        <Button busy={decisions.rejecting} once onClick={() => decisions.reject(item)}>
          <X />
          {t('reject')}
          {showKeys && <Kbd aria-hidden>R</Kbd>}
        </Button>
      </ReviewFooter>
    </>
  );
}

function Suggestions({ title, children }: { title: string; children: ReactNode[] }) {
  if (children.length === 0) return null;
  return (
    <div className="mt-1 flex flex-col gap-1.5">
      <Caption>{title}</Caption>
      <ul className="divide-y rounded-md border">{children}</ul>
    </div>
  );
}

function Suggestion({ text, label, onClick }: { text: string; label: string; onClick: () => void }) {
  return (
    <li className="flex items-center gap-3 py-1.5 pr-1.5 pl-2.5">
      <UserText className="line-clamp-3 min-w-0 flex-1">{text}</UserText>
      <Button variant="ghost" size="sm" onClick={onClick}>
        {label}
      </Button>
    </li>
  );
}
