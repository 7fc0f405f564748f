import { useTranslations } from 'next-intl';
import { EVENT_KINDS, type Wish } from '@/server/rules/notifications/events';
import { Checkbox } from '../ui/fields';

export const FIRST_WISH: Wish = { events: [...EVENT_KINDS], withText: false };

export function WishFields({ wish, onChange }: { wish: Wish; onChange: (wish: Wish) => void }) {
  const t = useTranslations('notifications');
  return (
    <>
      <fieldset className="grid gap-x-4 gap-y-1.5 sm:grid-cols-2">
        <legend className="mb-1.5 font-medium">{t('when')}</legend>
        {EVENT_KINDS.map((kind) => (
          <Checkbox
            key={kind}
            label={t(`events.${kind}`)}
            checked={wish.events.includes(kind)}
            onChange={({ target: { checked } }) =>
              onChange({
                ...wish,
                events: checked ? [...wish.events, kind] : wish.events.filter((other) => other !== kind),
              })
            }
          />
        ))}
      </fieldset>
      <div>
        <Checkbox
          label={t('withText')}
          checked={wish.withText}
          onValue={(isOn) => onChange({ ...wish, withText: isOn })}
        />
        <p className="pl-6 text-xs text-muted">{t('withTextAbout')}</p>
      </div>
    </>
  );
}
