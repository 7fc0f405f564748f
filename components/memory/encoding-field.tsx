import { useTranslations } from 'next-intl';
import { encodingName, ENCODINGS, type Encoding } from '@/server/rules/encoding-names';
import { Select } from '../ui/fields';

/** Names the encoding that a preview was read in, and lets the user overrule it. */
export function EncodingField({ value, onValue }: { value?: Encoding; onValue: (encoding: Encoding) => void }) {
  const t = useTranslations('memory.repair');
  return (
    <Select
      label={t('encoding')}
      hint={t('encodingHint')}
      value={value ?? ''}
      onChange={(event) => onValue(event.target.value as Encoding)}
    >
      {!value && <option />}
      {ENCODINGS.map((encoding) => (
        <option key={encoding} value={encoding}>
          {encodingName(encoding)}
        </option>
      ))}
    </Select>
  );
}
