export const providersErrors = {
  unknown_provider: 'memdesk 不支持名为“{provider}”的记忆服务。目前支持：{known}。',
  no_provider: '档案“{profile}”还没有启用记忆服务。请先在“记忆服务”页面启用一个。',
  provider_not_configured:
    '{provider} 还没有配置好。{missing, select, program {找不到 brv 命令，请先运行 npm install -g byterover-cli。} endpoint {请先在设置里填写服务地址。} other {请先在设置里填写密钥。}}',
  provider_bad_setting: '{provider} 的设置项 {setting} 无法使用，请检查它的写法。',
  provider_needs_user: '这个档案没有为 {provider} 设置 peerName，无法确定该看谁的记忆。请先选择一位用户。',
  provider_key_needed: '已保存的 {provider} 密钥不会发往新地址。修改地址时，请重新填写密钥。',
  provider_unsupported: '{provider} 不支持在 Hermes 之外进行这项操作。',
  provider_bad_id: '“{id}”不是 {provider} 中可以删除的记忆编号。请从列表里复制编号。',
  provider_memory_not_found: '{provider} 里没有编号为“{id}”的记忆，可能已经删除了。',
  provider_text_too_long: '{provider} 每条最多接受 {limit, number} 个字符，这段文字有 {chars, number} 个。请拆开再存。',
  provider_not_installed:
    'Hermes 在档案“{profile}”里加载不了 {provider}，移过去的条目它会找不到。请先安装插件；如果插件被禁用，请重新启用。',
  provider_unconfirmed:
    '{provider} 收下了“{entry}”，但还读不回原文，所以条目仍留在文件里。请稍后重试，或者确认它保存的内容无误后自己删除条目。',
  provider_not_recalled:
    '{provider} 已存下“{entry}”，但按 Hermes 的方式召回时，得不到它的全部内容，所以条目仍留在文件里。服务可能还在处理，请稍后重试；也可以用召回预览查看智能体会得到什么。',
  provider_hidden:
    '由于 {provider} 的设置项 {setting}，Hermes 不能在每个会话里都召回移过去的条目，所以条目仍留在文件里。',
  provider_per_user:
    '{provider} 为 {platform} 的每位用户单独保存记忆，Hermes 在那些会话里召回不到移过去的条目，所以条目仍留在文件里。{setting, select, user {} other {如果那些会话都是你自己的，请修改它的 {setting} 设置。}}',
  provider_store_uncertain:
    '无法确定 {provider} 是否存下了这段文字，memdesk 没有重发。可以放心重试：重试前会先检查是否已经存在。原因：{reason}',
  provider_bad_key: '{provider} 不接受这个密钥（HTTP {status}）。请换一个有效的密钥。',
  provider_rate_limited: '{provider} 正在限流，请稍后再试。',
  provider_timeout: '{provider} 在 {seconds} 秒内没有响应。请重试，或调大 MEMDESK_PROVIDER_TIMEOUT。',
  provider_unreachable: '连不上 {address} 的 {provider}（{reason}）。请检查地址，并确认服务正在运行。',
  provider_redirect:
    '{provider} 把请求重定向到了 {address}。为了不泄露密钥，memdesk 不跟随重定向。如果这个地址没错，请把它设为服务地址。',
  provider_reply_too_large: '{provider} 的响应超过了 {limit}，已丢弃。',
  provider_bad_reply: '{provider} 的响应格式不对（{reason}）。请确认服务地址指向它的 API。',
  provider_reported_error: '{provider} 有响应，但报告了错误：{reason}',
  provider_http_error: '{provider} 请求失败（HTTP {status}）。{reason}',
  provider_command_failed: '{provider} 的命令执行失败：{reason}',
  provider_busy: '另一个程序已经锁住 {path} 达 {seconds} 秒。请重试；如果一直锁着，请重启 Hermes。',
  provider_file_unreadable: '{path} 不是可用的 Holographic 数据库（{reason}）。文件没有被改动，请从备份恢复。',
  provider_read_only: '{path} 来自更新版本的 Holographic 插件，memdesk 只读不写。请通过 Hermes 修改。',
  provider_demo_sealed:
    '演示模式不安装任何东西，也不碰演示目录之外的文件。请在自己的 Hermes 主目录上启动 memdesk 再操作。',
  plugin_not_in_catalog: '插件目录里找不到记忆插件“{name}”。请更新 Hermes，或运行 hermes plugins search 获取最新目录。',
  plugin_removed: '“{name}”已从 Hermes 的插件目录下架，memdesk 不会安装它。{reason}',
  plugin_no_hermes: '插件要由 Hermes 来安装，但找不到 hermes 命令。请用 --install-dir 指定它的安装目录。',
  plugin_pin_changed: '“{name}”的目录条目在你查看之后变了。请重新阅读，再安装。',
  plugin_provider_changed: '当前启用的记忆服务已变为“{provider}”，所以没有安装。请重新查看，再决定是否取代它。',
  plugin_install_running: '另一个插件正在安装，请等它完成。',
  plugin_install_failed: 'Hermes 没能安装“{name}”：{reason}',
  plugin_not_verified: 'Hermes 报告安装成功，但 {path} 里没有记忆插件“{name}”。请查看它的输出。',
} as const;
