export interface TranscriptLink {
  profile: string;
  sessionId: string;
  messageId?: number;
  /** A search whose words are marked. */
  q?: string;
}

/** The page that shows a conversation, scrolled to a message. */
export function transcriptUrl({ profile, sessionId, messageId, q }: TranscriptLink): string {
  const parameters = new URLSearchParams({ profile, session: sessionId });
  if (messageId !== undefined) parameters.set('message', String(messageId));
  if (q) parameters.set('q', q);
  return `/sessions?${parameters.toString()}`;
}
