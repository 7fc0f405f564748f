import { useRef, useState } from 'react';
import { toast } from 'sonner';
import { useAskAgain } from './provider-queries';
import { useNoteRestart } from './restart';

/** A form's unsaved edits, and the callbacks for the mutation that saves them. What is typed during a save stays. */
export function useSettingsForm<Values>(savedMessage: string) {
  const [edits, setEdits] = useState<Partial<Values>>({});
  const sent = useRef<Record<string, unknown>>({});
  const noteRestart = useNoteRestart();
  const askAgain = useAskAgain();
  const callbacks = {
    onMutate: () => void (sent.current = edits),
    onSuccess(result: { restartNeeded: boolean }): void {
      toast.success(savedMessage);
      const isUnsaved = ([name, value]: [string, unknown]) => value !== sent.current[name];
      setEdits((all) => Object.fromEntries(Object.entries(all).filter(isUnsaved)) as Partial<Values>);
      noteRestart(result);
      askAgain();
    },
  };
  return { edits, edit: (change: Partial<Values>) => setEdits({ ...edits, ...change }), callbacks };
}
