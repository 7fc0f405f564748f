import { z } from 'zod';

export const serviceStatus = z.object({
  state: z
    .enum(['running', 'waiting', 'stopped', 'not_installed', 'unsupported'])
    .describe('A "waiting" service takes over when the memdesk that has its port stops.'),
  installed: z.boolean(),
  isSelf: z.boolean().describe('The service is what answered this request.'),
  manager: z.enum(['systemd', 'launchd']).optional(),
  path: z.string().optional().describe('The unit file.'),
  pid: z.number().optional(),
  url: z.string().optional(),
  logs: z.string().optional().describe('The command that shows its output.'),
  lingerCommand: z.string().optional().describe('Present while logging out would stop it. Run it to change that.'),
});

export type ServiceStatus = z.infer<typeof serviceStatus>;
