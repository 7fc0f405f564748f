import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { trpc } from '../lib/api';
import { useHref, useProfile } from '../lib/profile';
import { Link } from '../ui/button';
import { Loaded } from '../ui/notice';
import { CardList, Section } from '../ui/page';
import { Badge, CodeBlock } from '../ui/text';

/** What each part of the prompt costs. With `show`, that part's text follows. */
export function PromptSummary({ show }: { show?: 'soul' | 'skills' }) {
  const t = useTranslations('skills.prompt');
  const href = useHref();
  const query = useQuery(trpc.skills.prompt.queryOptions({ profile: useProfile() }));
  return (
    <Loaded query={query}>
      {({ parts, skillCount }) => {
        const total = parts.reduce((sum, { tokens }) => sum + tokens, 0);
        const text = parts.find(({ part }) => part === show)?.text;
        return (
          <>
            <Section title={t('title', { tokens: total })} description={t('about')}>
              <CardList aria-label={t('parts')}>
                {parts.map(({ part, chars, tokens, note }) => (
                  <li
                    key={part}
                    className="grid items-center gap-x-4 gap-y-1 px-3.5 py-2 max-sm:grid-cols-[1fr_auto] sm:grid-cols-[14rem_1fr_14rem]"
                  >
                    <span className="flex flex-wrap items-center gap-x-2">
                      <Link className="link" href={href('/memory', { target: part, view: 'prompt' })}>
                        {t(`names.${part}`, { count: skillCount })}
                      </Link>
                      {note && <Badge tone={note === 'off' ? 'neutral' : 'warning'}>{t(`notes.${note}`)}</Badge>}
                    </span>
                    <span aria-hidden className="h-1.5 rounded-full bg-sunken max-sm:order-last max-sm:col-span-2">
                      <span
                        className="block h-full rounded-full bg-accent"
                        style={{ width: `${(tokens / (total || 1)) * 100}%` }}
                      />
                    </span>
                    <span className="text-right text-xs text-muted tabular-nums">{t('cost', { chars, tokens })}</span>
                  </li>
                ))}
              </CardList>
            </Section>
            {show && <p className="-mb-2 text-muted">{t(`${text ? 'shown' : 'empty'}.${show}`)}</p>}
            {text && <CodeBlock text={text} />}
          </>
        );
      }}
    </Loaded>
  );
}
