import { useTranslations } from 'next-intl';
import { MAX_DESCRIPTION_CHARS } from '@/server/rules/checkup/skills';
import { ScanWarning } from '../../memory/scan-marks';
import { Input, Textarea } from '../../ui/fields';
import { DroppedWords } from '../dropped-words';
import type { Choices, Option } from './use-choices';

interface OptionFieldsProps {
  option: Option;
  choices: Choices;
  takenNames: readonly string[];
}

/** The editable part of an option: a merge's text, or a skill's name and description. */
export function OptionFields({ option, choices, takenNames }: OptionFieldsProps) {
  const t = useTranslations('doctor.room');
  const edit = (fields: Partial<Option>) => choices.choose({ ...option, ...fields });
  if (option.kind === 'merge') {
    return (
      <>
        <Textarea
          aria-label={t(option.entries.length > 1 ? 'mergedText' : 'shorterText')}
          rows={1}
          className="min-h-8"
          value={option.text}
          onValue={(value) => edit({ text: value })}
        />
        <DroppedWords entries={option.entries} text={option.text} />
        <ScanWarning text={option.text} />
      </>
    );
  }
  if (option.kind !== 'skill' || !choices.isChosen(option.id)) return null;
  const isTaken = takenNames.includes(option.name);
  return (
    <div className="grid gap-2 text-[13px] sm:grid-cols-[14rem_1fr]">
      <Input
        label={t('skillName')}
        hint={isTaken && <span className="text-danger">{t('nameTaken')}</span>}
        aria-invalid={isTaken}
        value={option.name}
        onValue={(value) => edit({ name: value })}
      />
      <Input
        label={t('skillDescription')}
        hint={t('descriptionHint', { max: MAX_DESCRIPTION_CHARS })}
        maxLength={MAX_DESCRIPTION_CHARS}
        value={option.description}
        onValue={(value) => edit({ description: value })}
      />
    </div>
  );
}
