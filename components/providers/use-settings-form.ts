import { useState } from 'react';
import { toast } from 'sonner';
import { useAskAgain } from './provider-queries';
import { useNoteRestart } from './restart';

/** A form's unsaved edits, and what follows once they are saved. */
export function useSettingsForm<Values>(savedMessage: string) {
  const [edits, setEdits] = useState<Partial<Values>>({});
  const noteRestart = useNoteRestart();
  const askAgain = useAskAgain();
  function onSuccess(result: { restartNeeded: boolean }): void {
    toast.success(savedMessage);
    setEdits({});
    noteRestart(result);
    askAgain();
  }
  return { edits, edit: (change: Partial<Values>) => setEdits({ ...edits, ...change }), onSuccess };
}
