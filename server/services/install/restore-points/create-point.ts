import { findInstall } from '@/server/hermes/install';
import type { Context } from '../../context';
import { announceChange } from '../../watcher';
import { assertIdle } from '../runs';
import { describePoint } from './list-points';
import type { CreatePointInput, PointView } from './schemas';
import { takePoint } from './take-point';

/** A point made by hand, which is kept until it is deleted. It needs no install. */
export async function createPoint(ctx: Context, { label, conversations }: CreatePointInput): Promise<PointView> {
  await assertIdle(ctx);
  const scope = conversations ? 'everything' : 'no_conversations';
  const point = await takePoint(ctx, { kind: 'manual', scope, label, install: findInstall(ctx.home, ctx.env) });
  announceChange(ctx, 'update');
  return describePoint(ctx, point);
}
