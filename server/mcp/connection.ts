import { randomUUID } from 'node:crypto';
import { hasCode } from '@/server/rules/errors';
import type { AgentContext } from '@/server/services/agents/identity';
import type { Appended, SessionView, StartInput } from '@/server/services/sessions/recorded/schemas';
import {
  appendMessages,
  endSession,
  readSession,
  renewSession,
  resumeSession,
  startSession,
} from '@/server/services/sessions/recorded/live-session';

/** One client's place in one profile: who it is, and the session that it is in. */
export class Connection {
  private sessionId?: string;

  constructor(
    readonly ctx: AgentContext,
    readonly profile: string,
  ) {}

  /** Ends the current session, if there is one, and starts the next. */
  async start(details: Omit<StartInput, 'profile'> = {}): Promise<SessionView> {
    const input = { ...details, profile: this.profile };
    const renewed = await this.inSession((id) => renewSession(this.ctx, { ...input, id }));
    return this.enter(renewed ?? (await startSession(this.ctx, { source: 'mcp', ...input })));
  }

  async resume(id: string): Promise<SessionView> {
    const session = await resumeSession(this.ctx, { profile: this.profile, id });
    if (id !== this.sessionId) await this.end();
    return this.enter(session);
  }

  /** A client that never asks for a session gets one when it first needs it. */
  async current(): Promise<SessionView> {
    return (await this.inSession((id) => readSession(this.ctx, { profile: this.profile, id }))) ?? this.start();
  }

  async append(messages: Record<string, unknown>): Promise<Appended> {
    const appendTo = (id: string) => appendMessages(this.ctx, { ...messages, profile: this.profile, id });
    return (await this.inSession(appendTo)) ?? appendTo((await this.start()).id);
  }

  /** A model cannot quote its own tool calls, and without them the doctor would take its "saved" for a false claim. */
  async recordCall(name: string, args: unknown, result: unknown): Promise<void> {
    const id = `call_${randomUUID()}`;
    const messages = [
      { role: 'assistant', content: '', tool_calls: [{ id, function: { name, arguments: JSON.stringify(args) } }] },
      { role: 'tool', tool_call_id: id, tool_name: name, content: JSON.stringify(result) },
    ];
    await this.inSession((session) => appendMessages(this.ctx, { profile: this.profile, id: session, messages }));
  }

  async end(): Promise<void> {
    await this.inSession((id) => endSession(this.ctx, { profile: this.profile, id }));
    this.sessionId = undefined;
  }

  private enter(session: SessionView): SessionView {
    this.sessionId = session.id;
    return session;
  }

  /** Undefined when there is no session, which includes one that the owner has deleted or renewed meanwhile. */
  private async inSession<T>(work: (id: string) => Promise<T>): Promise<T | undefined> {
    if (this.sessionId === undefined) return undefined;
    try {
      return await work(this.sessionId);
    } catch (error) {
      if (!hasCode(error, 'session_not_found', 'session_ended')) throw error;
      this.sessionId = undefined;
      return undefined;
    }
  }
}
