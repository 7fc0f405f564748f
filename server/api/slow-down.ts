import { AppError } from '@/server/rules/errors';
import { sha256 } from '@/server/system/hash';

const FREE_MISTAKES = 10;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 4000;
const PATIENCE_MS = 5000;
const FORGIVEN_AFTER_MS = 15 * 60_000;
const REMEMBERED_MISTAKES = 1000;

/**
 * Paces guesses at the owner's token. During a pause no token is compared, the right one included: otherwise a
 * quick answer would give it away. The same wrong token again, as from a script with an old one, is no new guess.
 */
export class SlowDown {
  private readonly mistakes = new Set<string>();
  private pausedUntil = 0;

  async attempt(token: string, isRight: (token: string) => boolean): Promise<boolean> {
    if (Date.now() > this.pausedUntil + FORGIVEN_AFTER_MS) this.mistakes.clear();
    const hash = sha256(token);
    if (this.mistakes.has(hash)) return false;
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < this.pausedUntil;) {
      if (this.pausedUntil > deadline) throw tooManyAttempts();
      await new Promise((resume) => setTimeout(resume, this.pausedUntil - Date.now()));
    }
    if (isRight(token)) return true;
    if (this.mistakes.size < REMEMBERED_MISTAKES) this.mistakes.add(hash);
    const excess = this.mistakes.size - FREE_MISTAKES;
    this.pausedUntil = Date.now() + (excess < 0 ? 0 : Math.min(FIRST_PAUSE_MS * 2 ** excess, LONGEST_PAUSE_MS));
    return false;
  }
}

function tooManyAttempts(): AppError {
  const seconds = PATIENCE_MS / 1000;
  const message = `Too many wrong tokens were tried. Wait ${seconds} s, and try again.`;
  return new AppError('too_many_attempts', message, { seconds });
}
