import { Toolbox } from '@/server/hermes/updater/toolbox';
import { toProblem } from '@/server/rules/errors';
import type { StepName } from '@/server/rules/install/update';
import { notice, type Notice } from '@/server/rules/install/update-notices';
import type { Context } from '../../../context';
import { loadRedaction } from '../../restore-points/copy-profile';
import { encodeRecord, identifyProcess, type RunRecord } from '../../runs';
import type { StepView } from '../schemas';

const KEPT_LINES = 300;
const SAVE_DELAY_MS = 150;

/** Why a step had nothing to do. */
export type Skipped = 'not_needed' | 'no_gateways' | 'no_launcher' | 'no_python';

/** A run as its own process sees it: the record, and the means to add to it. */
export class Job {
  private current?: StepView;
  private warned = new Set<StepView>();
  private writing: Promise<void> = Promise.resolve();
  private timer?: NodeJS.Timeout;

  constructor(
    readonly ctx: Context,
    readonly id: number,
    readonly record: RunRecord,
  ) {}

  /** Programs run through it write to the current step's log. */
  toolbox(directory: string): Toolbox {
    return new Toolbox(this.ctx, directory, this.log, (pid) => {
      this.record.child = identifyProcess(pid);
      void this.saveIfPossible();
    });
  }

  async step(name: StepName, work: () => Promise<Skipped | undefined> | Promise<void>): Promise<void> {
    const step = this.enter(name);
    await this.saveIfPossible();
    try {
      const skipped = await work();
      step.status = this.warned.has(step) ? 'warning' : 'ok';
      if (skipped) Object.assign(step, { status: 'skipped', reason: notice(skipped, {}) });
    } catch (error) {
      step.status = 'failed';
      this.log(toProblem(error).message);
      throw error;
    } finally {
      this.current = undefined;
      this.saveSoon();
    }
  }

  enter(name: StepName): StepView {
    this.current = this.find(name);
    this.current.status = 'running';
    return this.current;
  }

  /** Once an automatic rollback has begun, the steps are its own. */
  find(name: StepName): StepView {
    const { steps, recovery } = this.record;
    const step = (recovery.length > 0 ? recovery : steps).find((other) => other.name === name);
    if (!step) throw new Error(`This run has no step ${name}.`);
    return step;
  }

  readonly log = (line: string): void => {
    if (!this.current) return;
    this.current.lineCount++;
    if (this.current.log.push(line) > KEPT_LINES) this.current.log.shift();
    this.saveSoon();
  };

  /** Tells the owner something, and leaves the step's status alone. */
  inform(...notices: Notice[]): void {
    for (const added of notices) {
      if (!this.record.notices.some(({ message }) => message === added.message)) this.record.notices.push(added);
    }
  }

  warn(...notices: Notice[]): void {
    this.inform(...notices);
    if (this.current && notices.length > 0) this.warned.add(this.current);
  }

  /** The run goes on, but has not done all of that step. */
  leftUndone(name: StepName, ...notices: Notice[]): void {
    if (notices.length === 0) return;
    const step = this.find(name);
    this.inform(...notices);
    this.warned.add(step);
    if (step.status === 'ok') step.status = 'warning';
    this.record.partial = true;
  }

  /** Nothing may be changed before this is on disk, or a kill would leave no sign of it. */
  async beginChanging(): Promise<void> {
    this.record.changing = true;
    await this.save().catch((error: unknown) => {
      this.record.changing = false;
      throw error;
    });
  }

  save(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.writing = this.writing.catch(() => undefined).then(() => this.write());
    return this.writing;
  }

  /** A full disk must not stop a run half-way, least of all one that is rolling back. */
  private saveIfPossible(): Promise<void> {
    return this.save().catch(() => undefined);
  }

  private saveSoon(): void {
    this.timer ??= setTimeout(() => void this.saveIfPossible(), SAVE_DELAY_MS);
  }

  private async write(): Promise<void> {
    const record = encodeRecord(this.record, await loadRedaction(this.ctx));
    await (await this.ctx.db()).updateRun.updateMany({ where: { id: this.id }, data: { record } });
  }
}
