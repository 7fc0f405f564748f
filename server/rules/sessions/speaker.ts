/** The `display_kind` of what Hermes itself puts to the model in the user's role. */
const NOTICE_KINDS = [
  'internal_notification',
  'async_delegation_complete',
  'process_complete',
  'auto_continue',
  'model_switch',
  'personality_switch',
];
/** Before that column, such a message is known only by how it begins. */
const NOTICE_START =
  /^\[(?:IMPORTANT: (?:Background process |MCP servers have been reloaded)|ASYNC DELEGATION (?:BATCH )?COMPLETE|System: [^]*\]$)/;

/** Who really wrote a row. Hermes's notices are not the user's words, so they are neither searched nor judged. */
export function speakerOf(role: string, displayKind: unknown, text: string): string {
  const isNotice = () => NOTICE_KINDS.some((kind) => kind === displayKind) || NOTICE_START.test(text);
  return role === 'user' && isNotice() ? 'system' : role;
}
