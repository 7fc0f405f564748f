import { AppError } from '@/server/rules/errors';
import { formatBytes } from '@/server/rules/limits';
import { maskSecrets } from '@/server/rules/mask-secrets';
import { PROVIDER_TITLES, type ProviderName } from '@/server/rules/providers/names';
import { truncate } from '@/server/rules/text';

export type Failures = ReturnType<typeof failuresOf>;
type Caused = 'provider_bad_reply' | 'provider_reported_error' | 'provider_command_failed';

/** Each way in which a provider can fail, in the same words for all of them. Whatever it said has its secrets hidden. */
export function failuresOf(name: ProviderName, secrets: readonly string[] = []) {
  const provider = PROVIDER_TITLES[name];
  const quote = (said: string) => truncate(maskSecrets(said, secrets).replace(/\s+/g, ' ').trim(), 300);

  /** For a failure that is told by quoting its cause. */
  const because = (code: Caused, say: (reason: string) => string) => (cause: string) =>
    new AppError(code, say(quote(cause)), { provider, reason: quote(cause) });

  return {
    badReply: because(
      'provider_bad_reply',
      (reason) => `${provider}'s reply is malformed (${reason}). Check that the endpoint is its API.`,
    ),
    reported: because('provider_reported_error', (reason) => `${provider} answered, but reported an error: ${reason}`),
    command: because('provider_command_failed', (reason) => `${provider}'s command failed: ${reason}`),
    badKey(status: number) {
      const message = `${provider} did not accept the key (HTTP ${status}). Set a valid one.`;
      return new AppError('provider_bad_key', message, { provider, status });
    },
    badSetting(setting: string, reason: string) {
      const message = `The ${setting} set for ${provider} cannot be used: ${reason}.`;
      return new AppError('provider_bad_setting', message, { provider, setting });
    },
    rateLimited(seconds?: number) {
      const message = `${provider} is limiting requests. Try again ${seconds === undefined ? 'later' : `in ${seconds} s`}.`;
      return new AppError('provider_rate_limited', message, { provider, seconds });
    },
    timeout(milliseconds: number) {
      const seconds = milliseconds / 1000;
      const message = `${provider} did not answer within ${seconds} s. Try again, or raise MEMDESK_PROVIDER_TIMEOUT.`;
      return new AppError('provider_timeout', message, { provider, seconds });
    },
    unreachable(address: string, cause: string) {
      const reason = quote(cause);
      const message = `Could not reach ${provider} at ${address} (${reason}). Check the address, and that it is running.`;
      return new AppError('provider_unreachable', message, { provider, address, reason });
    },
    redirect(target: string) {
      const address = quote(target);
      const message =
        `${provider} redirected the request to ${address}. memdesk follows no redirect, because the key would ` +
        'go with it. If that address is right, make it the endpoint.';
      return new AppError('provider_redirect', message, { provider, address });
    },
    tooLarge(maxBytes: number) {
      const limit = formatBytes(maxBytes);
      const message = `${provider}'s reply is larger than ${limit}, and was dropped.`;
      return new AppError('provider_reply_too_large', message, { provider, limit });
    },
    http(status: number, said: string) {
      const reason = quote(said);
      const message = `${provider} failed with HTTP ${status}${reason ? `: ${reason}` : '.'}`;
      return new AppError('provider_http_error', message, { provider, status, reason });
    },
    badId(given: string) {
      const id = quote(given);
      const message = `'${id}' is not the id of a ${provider} memory that can be deleted. Copy an id from its list.`;
      return new AppError('provider_bad_id', message, { provider, id });
    },
    noSuchMemory(given: string) {
      const id = quote(given);
      const message = `${provider} has no memory '${id}'. It may be deleted already.`;
      return new AppError('provider_memory_not_found', message, { provider, id });
    },
  };
}
