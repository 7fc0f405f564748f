/** Where Hermes proposed a write, or undefined for any other origin. It has two words for a chat. */
export function hermesOrigin(origin: string): 'foreground' | 'background_review' | undefined {
  if (origin === 'foreground' || origin === 'assistant_tool') return 'foreground';
  return origin === 'background_review' ? origin : undefined;
}
