import type { Status } from './status';

export const providersErrors = {
  unknown_provider: 404 as Status<{
    provider: string;
    known: (
      'holographic' | 'honcho' | 'hindsight' | 'mem0' | 'supermemory' | 'openviking' | 'retaindb' | 'byterover'
    )[];
  }>,
  no_provider: 409 as Status<{ profile: string }>,
  provider_not_configured: 409 as Status<{ provider: string; missing: string }>,
  provider_bad_setting: 409 as Status<{ provider: string; setting: string }>,
  provider_needs_user: 409 as Status<{ provider: string }>,
  provider_key_needed: 400 as Status<{ provider: string }>,
  provider_unsupported: 409 as Status<{ provider: string; operation: string }>,
  provider_bad_id: 400 as Status<{ provider: string; id: string }>,
  provider_memory_not_found: 404 as Status<{ provider: string; id: string }>,
  provider_text_too_long: 413 as Status<{ provider: string; limit: number; chars: number }>,
  provider_not_installed: 409 as Status<{ provider: string; profile: string }>,
  provider_unconfirmed: 409 as Status<{ provider: string; entry: string }>,
  provider_not_recalled: 409 as Status<{ provider: string; entry: string }>,
  provider_hidden: 409 as Status<{ provider: string; setting: string }>,
  provider_per_user: 409 as Status<{ provider: string; setting: string; platform: string }>,
  provider_store_uncertain: 502 as Status<{ provider: string; reason: string; cause: string }>,
  // Never 401: that would tell our own caller that its token is wrong.
  provider_bad_key: 502 as Status<{ provider: string; status: number }>,
  provider_rate_limited: 429 as Status<{ provider: string; seconds?: number }>,
  provider_timeout: 504 as Status<{ provider: string; seconds: number }>,
  provider_unreachable: 502 as Status<{ provider: string; address: string; reason: string }>,
  provider_redirect: 502 as Status<{ provider: string; address: string }>,
  provider_reply_too_large: 502 as Status<{ provider: string; limit: string }>,
  provider_bad_reply: 502 as Status<{ provider: string; reason: string }>,
  provider_reported_error: 502 as Status<{ provider: string; reason: string }>,
  provider_http_error: 502 as Status<{ provider: string; status: number; reason: string }>,
  provider_command_failed: 502 as Status<{ provider: string; reason: string }>,
  provider_busy: 503 as Status<{ path: string; seconds: number }>,
  provider_file_unreadable: 409 as Status<{ path: string; reason: string }>,
  provider_read_only: 409 as Status<{ path: string }>,
  plugin_not_in_catalog: 404 as Status<{ name: string; found: boolean }>,
  plugin_removed: 409 as Status<{ name: string; reason: string }>,
  plugin_no_hermes: 409,
  plugin_pin_changed: 409 as Status<{ name: string }>,
  plugin_provider_changed: 409 as Status<{ provider: string }>,
  plugin_install_running: 409,
  plugin_install_failed: 502 as Status<{ name: string; reason: string }>,
  plugin_not_verified: 502 as Status<{ name: string; path: string }>,
  provider_demo_sealed: 409,
};
