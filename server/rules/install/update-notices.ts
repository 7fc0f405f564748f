/** Everything that an update, a rollback or an uninstall can warn of, each with what to do about it. */
export const NOTICE_TEXTS = {
  local_commits: 'The checkout has commits that the remote lacks ({count}). They will be kept on a branch.',
  commits_kept: 'Your local commits are kept on the branch {branch}.',
  edits_will_be_kept: 'Uncommitted changes to {files} will be saved on a branch, and then overwritten.',
  edits_kept: 'Your uncommitted changes are saved on the branch {branch}.',
  parked_branch:
    'The checkout will be switched from the branch "{branch}" to "{target}". Its commits stay on "{branch}".',
  unrelated_history:
    'The checkout and {target} have unrelated histories, so they cannot be compared. The code is replaced whole, and the old commits are kept on a branch.',
  dependencies_incomplete: 'An earlier update did not finish installing its dependencies. Updating repairs that.',
  low_disk: 'Only {free} is free on the disk that holds the install. New dependencies may not fit.',
  sessions_open:
    'Hermes is open in a terminal or app (pid {pids}). It keeps the code that it started with until you restart it.',
  no_package_list: 'The installed packages could not be listed, so a rollback cannot put back their exact versions.',
  no_python: "The install's Python was not found, so the code was not checked. Start Hermes once to see that it runs.",
  no_launcher: 'This install has no hermes launcher.',
  no_gateways: 'No gateway was running.',
  not_needed: 'Nothing to do.',
  extras_failed:
    'The optional packages could not be installed ({reason}). Some tools and platforms may be missing until the next update.',
  packages_not_restored:
    'Not every package could be put back ({reason}). Roll back again when the package index can be reached.',
  updater_partial:
    "Hermes's updater finished only in part ({reason}). Its log says what to do. If Hermes misbehaves, roll back.",
  node_packages_failed:
    'The Node.js packages could not be refreshed, so the dashboard, the TUI and browser tools may fail. Run "npm install" in {path}; the log of Dependencies has the error.',
  entries_blocked:
    'This release keeps more entries of {profile} out of the prompt than the last one ({count} more). Reword them, or roll back.',
  not_judged: 'Hermes failed when it was asked to load the config and memory of {profile}: {reason}',
  not_loaded: 'Hermes does not load all that {profile} has in {files}. The Doctor shows what is wrong with the files.',
  updater_followup: "Hermes's updater left something to do in {step}: {reason}",
  unexpected_commit: "Hermes's updater chose {actual}, and not {expected}. Its channel may have moved since the check.",
  config_unreadable: 'The config of {profile} cannot be read. {reason}',
  config_behind:
    'The config of {profile} is at version {version}, and Hermes is at {latest}. Run "memdesk config migrate -p {profile}".',
  migration_failed: 'The config of {profile} was not migrated. {reason}',
  comments_restored: "Hermes's migration dropped the comments in the config of {profile}. They were put back.",
  comments_lost:
    "Hermes's migration dropped comments in the config of {profile}. The old file is in restore point {point}.",
  defaults_removed:
    "Hermes's migration wrote {count} default values into the config of {profile}. They were taken out, so that they keep following Hermes.",
  provider_changed:
    'The memory provider of {profile} changed from "{before}" to "{after}". Choose it again under Providers, or roll back.',
  provider_package_missing:
    'The memory provider of {profile}, {provider}, has lost its package {packages}. Run "hermes memory setup", or roll back.',
  gateway_stale: 'The gateway of {profile} still runs the code from before. Restart it with "memdesk update restart".',
  gateway_down: 'The gateway of {profile} did not come back. Read its log, and start it with "memdesk update restart".',
  gateway_by_hand:
    'memdesk cannot restart the gateway of {profile}. Restart it yourself, or it keeps the code from before.',
  database_damaged:
    '{file} of {profile} fails its integrity check. Stop Hermes and restore the file from restore point {point}.',
  not_verified: '{file} of {profile} could not be checked. {reason}',
  file_missing: '{file} of {profile} is gone. Restore it from restore point {point}.',
  records_lost: '{file} of {profile} had {before} records and now has {after}. Restore it from restore point {point}.',
  memory_changed:
    '{file} of {profile} changed meanwhile, and {count} of its entries are gone or reworded. History can undo that.',
  database_too_new:
    "The older code cannot open today's state.db of {profile}. The one from the restore point is put back, and today's is kept beside it.",
  database_unavailable:
    "The older code may not open today's state.db of {profile}, and the restore point has no copy. If Hermes does not start, move the file aside.",
  no_conversations: 'The restore point has no conversations for {profile}, so they stay as they are.',
  database_kept: 'The newer database of {profile} is kept as {path}.',
  file_kept: '{file} of {profile} held a text that you erased, which no restore point stores. It is kept as {path}.',
  erased_text: '{file} of {profile} has "[erased]" where you erased a text. If that was a key, enter it again.',
  profile_gone: 'The profile {profile} no longer exists, and is passed over. Its restore point can bring it back.',
  point_partial:
    'This restore point holds no conversations, and may lack skills and databases too. Restore them from the files of a fuller one.',
  point_broken:
    'Hermes was broken when restore point {point} was made, so going back to it will probably break it again.',
  provider_kept: 'The memory provider of {profile}, {provider}, was turned on since. It stays on, with its settings.',
  provider_not_kept:
    'This switches off the memory provider of {profile}, {provider}, as the older config cannot be edited. Turn it on again under Providers.',
  checkout_gone: 'There is no checkout at {path} any more, so only files in the home are restored.',
  generation_crossed:
    'This goes back to the older way of installing, so its packages are installed afresh. If "hermes" is not found afterwards, run the one in {path}.',
  uninstaller_failed: "Hermes's uninstaller did not run through ({reason}), so memdesk removed the files itself.",
  left_behind: 'Left in place: {path}. Disable and remove it by hand.',
  path_lines_left: "Any line that Hermes's installer added to your shell's start-up file is still there.",
} as const;

export type NoticeCode = keyof typeof NOTICE_TEXTS;
export const NOTICE_CODES = Object.keys(NOTICE_TEXTS) as NoticeCode[];

/** The message is English. Other languages are built from the code and the values. */
export interface Notice {
  code: NoticeCode;
  values: Record<string, string | number>;
  message: string;
}

/** These report something that was done, and ask for nothing. */
const PLAIN: NoticeCode[] = [
  'commits_kept',
  'edits_kept',
  'comments_restored',
  'defaults_removed',
  'database_kept',
  'parked_branch',
  'provider_kept',
];

export function isWarning({ code }: Notice): boolean {
  return !PLAIN.includes(code);
}

export function warningsFirst(notices: readonly Notice[]): Notice[] {
  return notices.toSorted((a, b) => Number(isWarning(b)) - Number(isWarning(a)));
}

type Blanks<Text> = Text extends `${string}{${infer Name}}${infer Rest}` ? Name | Blanks<Rest> : never;

export function notice<Code extends NoticeCode>(
  code: Code,
  given: Record<Blanks<(typeof NOTICE_TEXTS)[Code]>, string | number>,
): Notice {
  const values: Notice['values'] = given;
  return { code, values, message: NOTICE_TEXTS[code].replace(/\{(\w+)\}/g, (_, name: string) => String(values[name])) };
}
