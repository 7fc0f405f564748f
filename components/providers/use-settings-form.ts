import { createContext, useContext, useRef, useState } from 'react';
import { askAgain } from './provider-queries';

/** Takes a change's result. If Hermes must restart, the page then says so until that is dismissed. */
export const RestartContext = createContext<(result: { restartNeeded: boolean }) => void>(() => undefined);

/** A form's unsaved edits, and the options for the action that saves them. What is typed during a save stays. */
export function useSettingsForm<Values>(savedMessage: string) {
  const [edits, setEdits] = useState<Partial<Values>>({});
  const sent = useRef<Record<string, unknown>>({});
  const noteRestart = useContext(RestartContext);
  const options = {
    inlineError: true,
    done: savedMessage,
    onMutate: () => void (sent.current = edits),
    onSuccess(result: { restartNeeded: boolean }): void {
      const isUnsaved = ([name, value]: [string, unknown]) => value !== sent.current[name];
      setEdits((all) => Object.fromEntries(Object.entries(all).filter(isUnsaved)) as Partial<Values>);
      noteRestart(result);
      askAgain();
    },
  };
  return { edits, edit: (change: Partial<Values>) => setEdits({ ...edits, ...change }), options };
}
