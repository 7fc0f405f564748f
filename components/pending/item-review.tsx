import { Check, Pencil, X } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useProfile } from '../lib/profile';
import { RoomButton } from '../memory/room-button';
import { FEATURES } from '../shell/features';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { Caption, Kbd, UserText } from '../ui/text';
import { aimPart, keepTheRest, needsAim, type Amendment } from './amendment';
import { editableSkillWrites, gistOf, isEditable, type Item, type Store } from './items';
import { RecordBody, RecordMeta, RecordTitle, STATUS_TONES, StatusBadge } from './record-parts';
import { LossNotices, MeterAfter, ReasonNotice } from './review-notices';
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
  const profile = useProfile();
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
  // The dialog is not given the write: saved there, it would bypass its record, which could then be applied again.
  const makeRoom = status === 'over_budget' && target && (
    <RoomButton profile={profile} target={target} label={t('suggestRoom')} />
  );
  const meter = store && target && isEditable(item) && (
    <MeterAfter target={target} store={store} usedAfter={item.usedAfter} />
  );
  const keepButton = (
    <Button size="sm" variant="primary" onClick={() => onEdit(keepTheRest)}>
      {t('loss.keep')}
    </Button>
  );

  return (
    <>
      <div className="flex flex-col gap-3 p-4">
        <ReasonNotice tone={STATUS_TONES[status]} reason={item.reason} action={makeRoom} />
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
        <Suggestions
          title={t('closest')}
          label={t('aimHere')}
          rows={closest.map((text) => ({ text, onClick: () => aimAt(text) }))}
        />
        <Suggestions
          title={t(relatedTitle, { count: related.length })}
          label={t('group.view')}
          rows={related.slice(0, MAX_RELATED).map((other) => ({ text: gistOf(other), onClick: () => onOpen(other) }))}
        />
      </div>
      <ReviewFooter meter={meter}>
        {isReady && (
          <Button
            icon={Check}
            variant={warnings.length > 0 ? 'secondary' : 'primary'}
            busy={decisions.approving}
            once
            onClick={() => decisions.approve(item)}
          >
            {t(warnings.length > 0 ? 'approveAnyway' : 'approve')}
            {showKeys && <Kbd aria-hidden>A</Kbd>}
          </Button>
        )}
        {isGuess && (
          <Button
            icon={Check}
            busy={decisions.approving}
            once
            onClick={() => decisions.approve(item, { nearest: true })}
          >
            {t('applyNearest')}
          </Button>
        )}
        {(isEditable(item) || editableSkillWrites(item).length > 0) && (
          <Button icon={Pencil} variant={isReady || isSkill ? 'secondary' : 'primary'} once onClick={() => onEdit()}>
            {t(editLabel)}
            <Kbd aria-hidden>E</Kbd>
          </Button>
        )}
        <Button icon={X} busy={decisions.rejecting} once onClick={() => decisions.reject(item)}>
          {t('reject')}
          {showKeys && <Kbd aria-hidden>R</Kbd>}
        </Button>
      </ReviewFooter>
    </>
  );
}

interface SuggestionsProps {
  title: string;
  label: string;
  rows: { text: string; onClick: () => void }[];
}

function Suggestions({ title, label, rows }: SuggestionsProps) {
  if (rows.length === 0) return null;
  return (
    <div className="mt-1 flex flex-col gap-1.5">
      <Caption>{title}</Caption>
      <ul className="divide-y rounded-md border">
        {rows.map(({ text, onClick }, index) => (
          <li key={index} className="flex items-center gap-3 py-1.5 pr-1.5 pl-2.5">
            <UserText className="line-clamp-3 min-w-0 flex-1">{text}</UserText>
            <Button variant="ghost" size="sm" onClick={onClick}>
              {label}
            </Button>
          </li>
        ))}
      </ul>
    </div>
  );
}
