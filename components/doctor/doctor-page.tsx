'use client';

import { Stethoscope } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useRef, useState } from 'react';
import { hasMeaning, MAX_FACT_CHARS, parse } from '@/server/rules/meaning/fact';
import { isTarget } from '@/server/rules/targets';
import { countChars } from '@/server/rules/text';
import { MakeRoomDialog } from '../checkup/room/make-room';
import { useHotkeys } from '../lib/keyboard';
import { useProfile } from '../lib/profile';
import { setUrlParams, useUrlParam } from '../lib/url-state';
import { Button } from '../ui/button';
import { Form, Input } from '../ui/fields';
import { Notice } from '../ui/notice';
import { Page } from '../ui/page';
import { DiagnosisView } from './diagnosis';
import { HealthSection } from './health';
import { LostSection } from './lost-list';

export function DoctorPage() {
  const t = useTranslations('doctor');
  const profile = useProfile();
  const fact = useUrlParam('fact')[0].trim();
  const [room, setRoom] = useUrlParam('room');
  return (
    <Page title={t('title')} description={t('about')}>
      <FactForm fact={fact} />
      {fact === '' ? (
        <>
          <LostSection key={profile} />
          <HealthSection />
        </>
      ) : (
        !findFault(fact) && <DiagnosisView key={`${profile}/${fact}`} fact={fact} />
      )}
      {isTarget(room) && <MakeRoomDialog profile={profile} target={room} onClose={() => setRoom(undefined)} />}
    </Page>
  );
}

function FactForm({ fact }: { fact: string }) {
  const t = useTranslations('doctor.ask');
  const input = useRef<HTMLInputElement>(null);
  // Kept with the fact that it was typed over, so that Back and Forward show their own.
  const [typed, setTyped] = useState<{ over: string; text: string; isSent?: boolean }>();
  const own = typed?.over === fact ? typed : undefined;
  const text = own?.text ?? fact;
  const fault = (own ? own.isSent : fact !== '') ? findFault(text.trim()) : undefined;
  useHotkeys({ '/': () => input.current?.focus() });

  function ask(next: string) {
    setTyped(undefined);
    setUrlParams({ fact: next }, 'push');
  }

  return (
    <Form
      className="gap-2"
      onSubmit={() => (findFault(text.trim()) ? setTyped({ over: fact, text, isSent: true }) : ask(text.trim()))}
    >
      <div className="flex flex-wrap gap-2">
        <Input
          ref={input}
          dir="auto"
          aria-label={t('label')}
          aria-invalid={fault !== undefined}
          placeholder={t('placeholder')}
          className="w-auto flex-1 basis-72"
          value={text}
          onValue={(value) => setTyped({ over: fact, text: value })}
        />
        <Button icon={Stethoscope} type="submit" variant="primary">
          {t('submit')}
        </Button>
        {fact !== '' && (
          <Button variant="ghost" onClick={() => ask('')}>
            {t('clear')}
          </Button>
        )}
      </div>
      {fault && <Notice tone="danger">{t(fault, { max: MAX_FACT_CHARS })}</Notice>}
    </Form>
  );
}

function findFault(fact: string): 'empty' | 'tooLong' | 'noWords' | undefined {
  if (fact === '') return 'empty';
  if (countChars(fact) > MAX_FACT_CHARS) return 'tooLong';
  return hasMeaning(parse(fact)) ? undefined : 'noWords';
}
