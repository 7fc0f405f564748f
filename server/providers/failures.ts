import { AppError } from '@/server/rules/errors';
import { formatBytes } from '@/server/rules/limits';
import { maskSecrets } from '@/server/rules/mask-secrets';
import { PROVIDER_TITLES, type ProviderName } from '@/server/rules/providers/names';
import { truncate } from '@/server/rules/text';

export type Failures = ReturnType<typeof failuresOf>;

/** Each way in which a provider can fail, in the same words for all of them. Whatever it said has its secrets hidden. */
export function failuresOf(name: ProviderName, secrets: readonly string[] = []) {
  const provider = PROVIDER_TITLES[name];
  const quote = (said: string) => truncate(maskSecrets(said, secrets).replace(/\s+/g, ' ').trim(), 300);

  return {
    badKey: (status: number) =>
      new AppError('provider_bad_key', `${provider} did not accept the key (HTTP ${status}). Set a valid one.`, {
        provider,
        status,
      }),
    badSetting: (setting: string, reason: string) =>
      new AppError('provider_bad_setting', `The ${setting} set for ${provider} cannot be used: ${reason}.`, {
        provider,
        setting,
      }),
    rateLimited(seconds?: number) {
      const when = seconds === undefined ? 'later' : `in ${seconds} s`;
      return new AppError('provider_rate_limited', `${provider} is limiting requests. Try again ${when}.`, {
        provider,
        seconds,
      });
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
      return new AppError('provider_reply_too_large', `${provider}'s reply is larger than ${limit}, and was dropped.`, {
        provider,
        limit,
      });
    },
    badReply(cause: string) {
      const reason = quote(cause);
      const message = `${provider}'s reply is malformed (${reason}). Check that the endpoint is its API.`;
      return new AppError('provider_bad_reply', message, { provider, reason });
    },
    reported(said: string) {
      const reason = quote(said);
      return new AppError('provider_reported_error', `${provider} answered, but reported an error: ${reason}`, {
        provider,
        reason,
      });
    },
    http(status: number, said: string) {
      const reason = quote(said);
      const message = `${provider} failed with HTTP ${status}${reason ? `: ${reason}` : '.'}`;
      return new AppError('provider_http_error', message, { provider, status, reason });
    },
    command(cause: string) {
      const reason = quote(cause);
      return new AppError('provider_command_failed', `${provider}'s command failed: ${reason}`, { provider, reason });
    },
    badId(given: string) {
      const id = quote(given);
      const message = `'${id}' is not the id of a ${provider} memory that can be deleted. Copy an id from its list.`;
      return new AppError('provider_bad_id', message, { provider, id });
    },
    noSuchMemory(given: string) {
      const id = quote(given);
      return new AppError(
        'provider_memory_not_found',
        `${provider} has no memory '${id}'. It may be deleted already.`,
        { provider, id },
      );
    },
  };
}
