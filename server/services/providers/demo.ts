import { AppError } from '@/server/rules/errors';
import { isWithin, realPath } from '@/server/system/paths';
import type { Context } from '../context';

export function demoSealed(): AppError {
  const message = 'The demo installs nothing and keeps to its own folder. Start memdesk on your own home to do this.';
  return new AppError('provider_demo_sealed', message);
}

export function assertInsideDemo(ctx: Context, target: string): void {
  if (ctx.home.source === 'demo' && !isWithin(ctx.home.root, realPath(target))) throw demoSealed();
}
