import { PassThrough } from 'node:stream';
import {
  isJSONRPCRequest,
  PROTOCOL_VERSION_META_KEY,
  UnsupportedProtocolVersionError,
} from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';

/** The revisions that a request may name for itself. Earlier ones are agreed on in a handshake. */
const STATELESS_REVISIONS = ['2026-07-28'];

/** The SDK's own closes with the input, and so drops the answers to calls that were piped in. */
export class PatientTransport extends StdioServerTransport {
  private leave: () => void = () => undefined;
  readonly clientLeft = new Promise<void>((resolve) => (this.leave = resolve));

  constructor() {
    super(process.stdin.pipe(new PassThrough(), { end: false }));
    process.stdin.once('end', this.leave).on('error', this.leave);
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, this.leave);
  }

  /** The SDK checks the revision of the first request only. */
  override start(): Promise<void> {
    const deliver = this.onmessage;
    this.onmessage = (message) => {
      if (!isJSONRPCRequest(message)) return deliver?.(message);
      const requested = message.params?._meta?.[PROTOCOL_VERSION_META_KEY];
      if (typeof requested !== 'string' || STATELESS_REVISIONS.includes(requested)) return deliver?.(message);
      const refusal = new UnsupportedProtocolVersionError({ supported: STATELESS_REVISIONS, requested });
      const error = { code: refusal.code, message: refusal.message, data: refusal.data };
      this.send({ jsonrpc: '2.0', id: message.id, error }).catch(this.leave);
    };
    return super.start();
  }

  override close(): Promise<void> {
    this.leave();
    process.stdin.unpipe().pause();
    return super.close();
  }
}
