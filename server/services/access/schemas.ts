import { z } from 'zod';
import { timestamp } from '../schemas';

const browserView = z.object({
  id: z.string(),
  name: z.string().describe('The browser and system, as the browser gave them.'),
  host: z.string().describe('The address at which it signed in.'),
  createdAt: timestamp,
  lastUsedAt: timestamp,
  current: z.boolean().describe('It made this request.'),
});

export const browserList = z.object({
  browsers: z.array(browserView),
  addresses: z.array(z.string()).describe('Where other devices reach this server. Empty on loopback alone.'),
});

export const revokeInput = z.object({ id: z.string().min(1).max(200).describe('A browser\'s id, or "all".') });
export const revocation = z.object({ revoked: z.number() });

export const codeInput = z.object({
  address: z.string().max(300).optional().describe('One of the server\'s "addresses". By default the first.'),
});
export const signInCode = z.object({ url: z.string().describe('Signs one browser in, once.'), expiresAt: timestamp });

export type BrowserView = z.infer<typeof browserView>;
export type SignInCode = z.infer<typeof signInCode>;
