import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { toast } from 'sonner';
import { isSecretName } from '@/server/rules/mask-secrets';
import { trpc, useAction } from '../lib/api';
import { Button } from '../ui/button';
import { Form, Input, Select } from '../ui/fields';
import { ErrorNotice } from '../ui/notice';
import { Section } from '../ui/page';
import { Mono, OptionCards } from './parts';
import type { ConfigOption } from './types';

interface OffersProps {
  profile: string;
  kind: 'new' | 'skipped';
  options: readonly ConfigOption[];
}

/** Each option with its default, to set or to skip. */
export function OptionOffers({ profile, kind, options }: OffersProps) {
  const t = useTranslations('update.config');
  const skip = useAction(trpc.update.chooseOptions);
  if (options.length === 0) return null;
  const skipAll = kind === 'new' && options.length > 1 && (
    <Button
      size="sm"
      busy={skip.isPending}
      onClick={() => skip.mutate({ profile, skip: options.map(({ key }) => key) })}
    >
      {t('skipAll')}
    </Button>
  );
  return (
    <Section title={t(kind, { profile })} description={kind === 'new' && t('newAbout')} actions={skipAll}>
      <OptionCards label={t(kind, { profile })} count={options.length}>
        {options.map((option) => (
          <Offer key={option.key} profile={profile} option={option} canSkip={kind === 'new'} />
        ))}
      </OptionCards>
    </Section>
  );
}

function Offer({ profile, option, canSkip }: { profile: string; option: ConfigOption; canSkip: boolean }) {
  const t = useTranslations('update.config');
  const { key, type } = option;
  const [typed, setTyped] = useState('');
  const choose = useAction(trpc.update.chooseOptions, {
    inlineError: true,
    onSuccess: (_report, { set }) => void (set && toast.success(t('wasSet', { key }))),
  });
  const control = { 'aria-label': t('valueFor', { key }), value: typed, className: 'h-7 w-40' };
  return (
    <li className="flex flex-col gap-2 px-3.5 py-2">
      <Form
        className="flex-row flex-wrap items-center gap-2"
        onSubmit={() => choose.mutate({ profile, set: { [key]: typed } })}
      >
        <div className="min-w-0 flex-1 basis-56">
          <Mono className="font-medium">{key}</Mono>
          <p className="text-[13px] text-muted">
            {t('default')} <Mono>{option.default}</Mono>
          </p>
        </div>
        {type === 'boolean' ? (
          <Select {...control} onValue={setTyped}>
            <option value="">{t('default')}</option>
            <option>true</option>
            <option>false</option>
          </Select>
        ) : (
          <Input
            {...control}
            type={isSecretName(key) ? 'password' : 'text'}
            placeholder={t('default')}
            onValue={setTyped}
          />
        )}
        <Button type="submit" size="sm" disabled={typed === ''} busy={choose.isPending && typed !== ''}>
          {t('set')}
        </Button>
        {canSkip && (
          <Button variant="ghost" size="sm" onClick={() => choose.mutate({ profile, skip: [key] })}>
            {t('skip')}
          </Button>
        )}
      </Form>
      <ErrorNotice error={choose.error} />
    </li>
  );
}
