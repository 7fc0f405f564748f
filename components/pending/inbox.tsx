import { CircleCheck, CircleSlash } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useEffect, useMemo, useRef, useState } from 'react';
import { toast } from 'sonner';
import { useHotkeys } from '../lib/keyboard';
import { useHref } from '../lib/profile';
import { Button, ButtonLink } from '../ui/button';
import { Card, EmptyState } from '../ui/page';
import { startAmendment, type Amendment } from './amendment';
import { BulkDialog, type BulkRequest } from './bulk-dialog';
import { ItemEditor, SkillEditor } from './item-editor';
import { ItemHeading, ItemReview } from './item-review';
import { editableSkillWrites, isEditable, keyOf, layOutQueue, type Item, type Queue } from './items';
import { StrandedEdit } from './leftovers';
import { QueueList } from './queue-list';
import { KeyLegend, QueueToolbar } from './queue-toolbar';
import { useReasonText } from './review-notices';
import { useCursor } from './use-cursor';
import { useDecisions } from './use-decisions';
import { typedTexts, useEdits, type Edit } from './use-edits';
import { useSelection } from './use-selection';

/** The queue on the left, and the item under review on the right. */
export function Inbox({ queue }: { queue: Queue }) {
  const t = useTranslations('pending');
  const reasonText = useReasonText();
  const lines = useMemo(() => layOutQueue(queue), [queue]);
  const items = useMemo(() => lines.flatMap((line) => ('item' in line ? line.item : [])), [lines]);
  const cursor = useCursor(items);
  const selection = useSelection(items);
  const [bulk, setBulk] = useState<BulkRequest>();
  const edits = useEdits();
  const decisions = useDecisions(cursor, (key) => edits.set(key));
  const pane = useRef<HTMLElement>(null);

  const item = cursor.current;
  const store = item?.target && queue.stores[item.target];
  const unsaved = item && edits.all.get(keyOf(item));
  const orphans = [...edits.all].filter(
    ([key]) => key.replace('skills/', '') !== decisions.current && !items.some((other) => keyOf(other) === key),
  );
  const stranded = orphans.filter(([, left]) => typedTexts(left).length > 0);
  useEffect(() => {
    for (const orphan of orphans) if (!stranded.includes(orphan)) edits.set(orphan[0]);
  });

  function edit(prepare = (fresh: Amendment) => fresh) {
    if (!item || unsaved) return;
    const [index] = editableSkillWrites(item);
    if (index !== undefined) {
      return edits.set(keyOf(item), { amendment: { parts: [], room: new Map() }, proposed: [], skill: { index } });
    }
    if (!store || !isEditable(item)) return;
    const fresh = startAmendment(store.entries, item.operations);
    edits.set(keyOf(item), { amendment: prepare(fresh), proposed: fresh.parts.map(({ text }) => text) });
  }
  function discard(key: string, given: Edit) {
    edits.set(key);
    const action = { label: t('toast.undo'), onClick: () => edits.set(key, given) };
    if (typedTexts(given).length > 0) toast(t('toast.editDiscarded'), { action, duration: 10_000 });
  }
  function open(other: Item) {
    cursor.goTo(keyOf(other));
    pane.current?.scrollIntoView({ block: 'nearest' });
  }
  /** Approving in bulk would save the proposal as it was, and not the edit. */
  function askBulk(request: BulkRequest) {
    const edited = request.action === 'approve' && request.items.find((other) => edits.all.has(keyOf(other)));
    if (!edited) return setBulk(request);
    open(edited);
    toast(t('toast.finishEdit'));
  }
  /** A key that is held down must not run through the queue. */
  function decideByKey(action: 'approve' | 'reject', event: KeyboardEvent) {
    if (event.repeat || unsaved) return;
    if (selection.selected.length > 0) askBulk({ action, items: selection.selected });
    else if (item?.reason && action === 'approve') toast.error(reasonText(item.reason), { id: 'pending-not-ready' });
    else if (item) decisions[action](item);
  }
  useHotkeys({
    j: () => cursor.move(1),
    k: () => cursor.move(-1),
    a: (event) => decideByKey('approve', event),
    r: (event) => decideByKey('reject', event),
    e: () => edit(),
    x: () => item && selection.toggle(item),
    u: (event) => !event.repeat && decisions.undoLatest(),
    Escape: unsaved ? undefined : selection.clear,
  });

  function startBulk() {
    selection.clear();
    if (item && bulk?.items.some((other) => keyOf(other) === keyOf(item))) cursor.expectToLeave();
  }
  function closeBulk() {
    setBulk(undefined);
    cursor.stay();
  }
  function reviewOrEditor(item: Item) {
    const key = keyOf(item);
    if (unsaved) {
      const onChange = (change: Partial<Edit>) => edits.set(key, { ...unsaved, ...change });
      const editor = { item, decisions, onChange, onDiscard: () => discard(key, unsaved) };
      if (unsaved.skill) return <SkillEditor key={key} {...editor} {...unsaved.skill} />;
      if (store && item.target)
        return <ItemEditor key={key} {...editor} target={item.target} store={store} amendment={unsaved.amendment} />;
    }
    return (
      <ItemReview
        item={item}
        store={store ?? undefined}
        related={items.filter((other) => other !== item && item.group && other.group === item.group)}
        decisions={decisions}
        showKeys={selection.selected.length === 0}
        onEdit={edit}
        onOpen={open}
      />
    );
  }

  return (
    <>
      {stranded.map(([key, left]) => (
        <StrandedEdit key={key} id={key} texts={typedTexts(left)} onDiscard={() => discard(key, left)} />
      ))}
      {items.length === 0 ? (
        queue.claims.length === 0 && <NothingWaiting writeApproval={queue.writeApproval} />
      ) : (
        <div className="grid items-start gap-4 *:min-w-0 lg:grid-cols-[minmax(20rem,2fr)_3fr]">
          <div className="flex flex-col gap-2 lg:sticky lg:top-4">
            <Card className="overflow-hidden">
              <QueueToolbar items={items} selection={selection} onBulk={askBulk} />
              <QueueList
                lines={lines}
                currentKey={item && keyOf(item)}
                selected={selection.keys}
                edited={edits.all}
                onOpen={open}
                onToggle={selection.toggle}
              />
            </Card>
            <KeyLegend />
          </div>
          <section
            ref={pane}
            aria-label={t('review')}
            aria-busy={decisions.busy || undefined}
            className="aria-busy:cursor-progress"
          >
            {item ? (
              <Card>
                <ItemHeading item={item} isEdited={unsaved !== undefined} />
                {reviewOrEditor(item)}
              </Card>
            ) : (
              <EmptyState
                icon={CircleSlash}
                title={t('gone.title')}
                description={t('gone.about')}
                actions={<Button onClick={() => cursor.move(1)}>{t('gone.first')}</Button>}
              />
            )}
          </section>
        </div>
      )}
      {bulk && (
        <BulkDialog
          {...bulk}
          stores={queue.stores}
          onStart={startBulk}
          onDecided={decisions.announce}
          onDone={() => setBulk(undefined)}
          onClose={closeBulk}
        />
      )}
    </>
  );
}

function NothingWaiting({ writeApproval }: { writeApproval: boolean }) {
  const t = useTranslations('pending');
  const href = useHref();
  return (
    <EmptyState
      icon={CircleCheck}
      title={t('empty.title')}
      description={t(writeApproval ? 'empty.approvalOn' : 'empty.approvalOff')}
      actions={!writeApproval && <ButtonLink href={href('/settings')}>{t('openSettings')}</ButtonLink>}
    />
  );
}
