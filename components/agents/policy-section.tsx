import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useId } from 'react';
import { trpc, useAction } from '../lib/api';
import { useProfiles } from '../lib/profile';
import { Checkbox, Switch } from '../ui/fields';
import { Loaded } from '../ui/notice';
import { CardList, Section } from '../ui/page';

export function PolicySection() {
  const t = useTranslations('agents.policy');
  const id = useId();
  const { current, all } = useProfiles();
  const profile = current.name;
  const others = all.map(({ name }) => name).filter((name) => name !== profile);
  const policy = useQuery(trpc.agents.policy.queryOptions({ profile }));
  const change = useAction(trpc.agents.changePolicy);
  const unsaved = change.isPending ? change.variables : undefined;
  return (
    <Section title={t('title')}>
      <Loaded query={policy}>
        {(saved) => {
          const granted = unsaved?.searchProfiles ?? saved.searchProfiles;
          const grant = (name: string, on: boolean) =>
            change.mutate({
              profile,
              searchProfiles: on ? [...granted, name] : granted.filter((other) => other !== name),
            });
          return (
            <CardList>
              <li className="flex items-center justify-between gap-4 px-3.5 py-2.5">
                <div className="min-w-0">
                  <label htmlFor={id} className="font-medium">
                    {t('share')}
                  </label>
                  <p className="text-muted">{t('shareAbout')}</p>
                </div>
                <Switch
                  id={id}
                  checked={unsaved?.shared ?? saved.shared}
                  onCheckedChange={(shared) => change.mutate({ profile, shared })}
                />
              </li>
              <li className="px-3.5 py-2.5">
                <fieldset className="min-w-0">
                  <legend className="font-medium">{t('search')}</legend>
                  <p className="text-muted">{t(others.length > 0 ? 'searchAbout' : 'noOthers')}</p>
                  <div className="mt-2 flex flex-wrap gap-x-5 gap-y-2 wrap-anywhere empty:hidden">
                    {others.map((name) => (
                      <Checkbox
                        key={name}
                        label={name}
                        checked={granted.includes(name)}
                        onValue={(isOn) => grant(name, isOn)}
                      />
                    ))}
                  </div>
                </fieldset>
              </li>
            </CardList>
          );
        }}
      </Loaded>
    </Section>
  );
}
