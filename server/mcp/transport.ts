import { PassThrough } from 'node:stream';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';

/** The SDK's own closes with the input, and so drops the answers to calls that were piped in. */
export class PatientTransport extends StdioServerTransport {
  private leave: () => void = () => undefined;
  readonly clientLeft = new Promise<void>((resolve) => (this.leave = resolve));

  constructor() {
    super(process.stdin.pipe(new PassThrough(), { end: false }));
    process.stdin.once('end', this.leave).on('error', this.leave);
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, this.leave);
  }

  override close(): Promise<void> {
    this.leave();
    process.stdin.unpipe().pause();
    return super.close();
  }
}
