export function sha256(data: string | Uint8Array): string {
  // Not imported: every command loads this file, and few of the quick ones hash anything.
  return process.getBuiltinModule('node:crypto').createHash('sha256').update(data).digest('hex');
}
