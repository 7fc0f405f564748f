import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { toast } from 'sonner';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';
import { Button } from '../ui/button';
import { ErrorNotice, Loaded, Notice } from '../ui/notice';
import { CodeBlock } from '../ui/text';

export function HermesSetup() {
  const t = useTranslations('agents.setup.hermes');
  const profile = useProfile();
  const { agents, settings } = trpc;
  const connection = useQuery(agents.hermes.queryOptions({ profile }));
  const restoring = useAction(settings.restore);
  const connecting = useAction(agents.connectHermes, {
    onSuccess({ backup }) {
      const action = backup && { label: t('undo'), onClick: () => restoring.mutate({ profile, id: backup }) };
      toast.success(t('saved'), { action, duration: 8000 });
    },
  });
  return (
    <Loaded query={connection}>
      {({ state, text, paste, line = 0, path, problem }) => (
        <>
          <ErrorNotice error={problem} />
          {!problem && (
            <Notice
              tone={state === 'connected' ? 'success' : 'neutral'}
              action={
                state !== 'connected' && (
                  <Button
                    size="sm"
                    variant="primary"
                    busy={connecting.isPending}
                    onClick={() => connecting.mutate({ profile })}
                  >
                    {t(state === 'absent' ? 'add' : 'update')}
                  </Button>
                )
              }
            >
              {t(`states.${state}`, { path })}
            </Notice>
          )}
          {state === 'absent' && <p className="text-muted">{t(`paste.${paste}`, { line })}</p>}
          <CodeBlock text={text} />
        </>
      )}
    </Loaded>
  );
}
