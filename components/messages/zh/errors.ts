export const coreErrors = {
  invalid_input:
    '{fault, select, empty {必填的内容不能为空。} too_short {内容太短，至少需要 {limit, number} 个字符。} too_long {内容太长，最多 {limit, number} 个字符。} too_small {数值不能小于 {limit, number}。} too_big {数量不能超过 {limit, number}。} not_whole {请填写整数。} bad_address {地址须以 http:// 或 https:// 开头。} bad_key {密钥不能含有空格或中文等非 ASCII 字符，请重新复制。} bad_characters {内容不能含有引号、换行或变量引用。} other {输入有误：{message}}}',
  unauthorized: '需要令牌。请打开 memdesk 启动时在终端里显示的链接。',
  forbidden: '不允许这样操作：{message}',
  foreign_host: '不允许通过“{host}”访问。请改用 127.0.0.1，或用 --allow-host（或 MEMDESK_ALLOWED_HOSTS）允许这个名称。',
  foreign_origin:
    '已拒绝来自其他网站的请求，请直接在 memdesk 页面中操作。如果用了反向代理，请把它的完整地址传给 --allow-host。',
  not_found: '找不到 {subject}。',
  method_not_allowed: '这个地址只接受 {allowed} 请求。',
  home_not_found: '{path} 不存在。请用 --home 或 HERMES_HOME 指定 Hermes 主目录。',
  profile_not_found: '没有名为“{profile}”的档案。现有档案：{known}。',
  revision_not_found: '这个档案没有编号为 {id} 的历史记录。',
  profile_exists: '档案“{profile}”的目录已经存在（{path}），请换一个名称。',
  records_of_another: '这些记录属于另一个档案“{name}”，不能交给“{profile}”：两者曾同时使用，或者类型不同。',
  invalid_profile_name:
    '“{profile}”不能用作档案名。请使用 1 到 64 个小写字母、数字、_ 或 -，以字母或数字开头，且不能是：{reserved}。',
  config_invalid:
    '{kind, select, yaml {{path} 第 {line} 行不符合 YAML 语法} json {{path} 不符合 JSON 语法（不能有注释或多余的逗号）} mapping {{path} 的内容不是“键: 值”的形式} encoding {{path} 不是以 UTF-8 编码保存的} number {{path} 里的 {key} 不是整数} other {配置文件 {place} 有误（{cause}）}}。请先用编辑器修正，在此之前 memdesk 不会做任何改动。',
  file_changed: '{path} 刚被其他程序改动过，本次没有写入。请重新查看后再试。',
  nothing_to_undo: '没有更早的状态可以退回。',
  already_undone: '这次改动已经撤销过了。',
  undo_profile_gone: '这次改动还写入了另一个档案，而它已不存在，所以无法整体撤销。请改为恢复某个版本。',
  entry_erased: '“{entry}”里有已抹除的文字，不能写回。没有做任何改动。',
  undo_conflict: '“{entry}”后来又被修改或删除了。请先撤销那次改动，或直接恢复更早的版本。',
  nothing_to_repair: '{file} 没有问题，无需修复。',
  move_incomplete: '条目已复制到目标位置，但没能从原处删除。原因：{reason}',
  invalid_import:
    '无法导入：{kind, select, empty {文件里没有任何条目} binary {这不是纯文本文件} malformed {文件像是 JSON，但不完整、格式有误或夹杂了别的文字} foreign {这个 JSON 文件不是 memdesk 导出的} newer {它是更新版本的 memdesk 导出的} other {文件里有字段不对（{cause}）}}。没有做任何改动。',
  data_too_new: '{path} 是更新版本的 memdesk 写入的，已保持原样。请先升级 memdesk。',
  data_unreadable: '{path} 已损坏。把它移走后，memdesk 无需重启就会重新开始记录历史；Hermes 的文件不受影响。',
  data_record_unreadable: 'memdesk 数据库里的一条记录（{column}）已损坏，无法读取。Hermes 的文件不受影响。',
  data_busy: '{path} 正忙于其他操作，请稍后再试。',
  port_in_use: '端口 {port} 不可用，请用 --port 另选一个。',
  too_large: '{subject} 超过了 memdesk 接受的大小（{limit}）。',
  permission_denied:
    '没有权限：{path} 或其所在目录是只读的，或属于其他用户。请改为可写，或以运行 Hermes 的用户身份启动 memdesk。',
  io_error:
    '无法使用 {path}：{fault, select, EISDIR {它是目录，不是文件。} not_file {它不是普通文件。} ENOTDIR {路径中有一段是文件，不是目录。} ENOENT {它或它所在的目录不存在。} ELOOP {符号链接形成了循环。} ENAMETOOLONG {名称太长。} other {{reason}}}',
  internal: 'memdesk 出错了：{message}',
  cancelled:
    '已取消。{kind, select, erase {如果抹除已经开始，部分副本里可能还留有这段文字，再抹除一次即可完成。} restore_point {没有创建还原点。} uninstall {没有删除任何内容，也没有留下导出。如有网关已被停止，请重新启动它。} other {}}',
  lock_timeout:
    '{path} 被其他程序锁住超过 {seconds} 秒，没有做任何改动。请重试；如果一直如此，请重启 Hermes，但不要删除锁文件。',
  disk_full: '{path} 所在的磁盘已满。请腾出一些空间后重试。',

  invalid_args: '这次写入的参数有误：{message}',
  invalid_content:
    '{cause, select, separator {内容里有单独成行的 §，会把条目拆开。请删掉或改写这一行。} neighbour {条目“{entry}”里有多余的 § 行或字节序标记，保存后无法原样读回。请先修改这一条。} other {内容里有文本文件存不下的字符，请删掉。}}',
  missing_content: '内容不能为空。',
  missing_old_text: '没有说明要改哪一条。',
  no_match: '没有找到对应的条目，它可能已被修改或删除。',
  ambiguous: '对应的内容不止一处，请引用更长的一段。',
  stale_entry: '这一条刚被修改或删除，本次没有保存。请查看最新内容后再试。',
  over_budget: '这样会用到 {usedAfter, number}/{limit, number} 个字符，超出上限 {over, number} 个。请先腾出空间。',
  would_empty: '这批操作会清空整个文件，已拒绝。',
  scan_blocked: '内容触发了 Hermes 的安全扫描（{rules}），模型将看不到它。请换个说法。',
  drift:
    '{file} 里有一段 {chars, number} 个字符的文字，比整个上限（{limit, number}）还长，改动可能导致它全部丢失。请先在“记忆”页把它拆分成条目。',
  read_failed: '{file} 的编码像是 {encoding}，不是 UTF-8，Hermes 也读不了它。请先在“记忆”页转换。',
} as const;
