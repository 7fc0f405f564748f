import type * as en from '../en/always-on';

export const notifications: typeof en.notifications = {
  title: '通知',
  about: '对所有档案生效。只要 memdesk 在运行，即使没开页面，也能通过 ntfy 或 Webhook 通知你。',
  browser: {
    title: '在此浏览器中通知',
    about: '需要开着一个 memdesk 标签页，放在后台也可以。',
    unsupported: '此浏览器在这里无法显示通知，需要通过 HTTPS 或 127.0.0.1 访问。手机上建议用 ntfy。',
    blocked: '浏览器没有允许通知。请在它的网站设置里允许后再试。',
    failed: '浏览器没能显示通知：{cause}',
  },
  add: '添加通知地址',
  kind: '类型',
  kinds: { ntfy: 'ntfy', webhook: 'Webhook' },
  address: '地址',
  addressAbout: {
    ntfy: '请在 ntfy 应用里订阅这个主题。在公共服务器上，知道主题名的人都能看到消息，所以请取一个又长又随机的名字。',
    webhook: '它会收到一个 JSON 格式的 POST 请求，内含标题、正文和链接。',
  },
  token: '访问令牌（如果需要）',
  when: '何时通知',
  events: {
    update_failed: '更新失败',
    waiting: '有写入等待审核',
    lost: '智能体删除或删减了条目',
    nearly_full: '记忆快满了',
  },
  withText: '附上记忆内容',
  withTextAbout: '附上每个条目或写入的开头部分。通知经过的地方都能看到这些内容。',
  quotes: '含记忆内容',
  language: '通知的语言',
  save: '保存',
  test: '发送测试',
  tested: '服务器已收下测试消息。',
  change: '修改',
  remove: '移除',
  removeAbout: '以后不再往这里发送通知，memdesk 也会删掉这个地址和它的令牌。',
  sent: '上次通知：<time></time>',
  neverSent: '还没有发过通知',
  retrying: '有一条通知等待重试',
  failing: '通知发不出去',
};

export const access: typeof en.access = {
  title: '已登录的浏览器',
  about: '它们和你一样，可以查看和修改所有内容。',
  current: '当前浏览器',
  signedIn: '登录：<time></time>',
  used: '上次使用：<time></time>',
  revoke: '退出登录',
  revokeNamed: '让 {name} 退出登录',
  revokeAbout: '它会立即被锁定，要用令牌或新的二维码才能再登录。',
  revokeCurrent: '这是你正在用的浏览器。之后要用令牌或新的二维码才能再登录。',
  pair: '在手机上登录',
  pairAbout: '请用手机相机扫码。它只能登录一个浏览器，五分钟内有效。',
  paired: '{name} 已登录。',
  qrCode: '下方链接的二维码',
  newCode: '重新生成二维码',
  address: '手机能访问到的地址',
  plainHttp: 'HTTP 不加密，请只在 Tailscale、VPN 或你信任的网络里使用。',
  loopbackOnly: '现在只有这台机器能访问 memdesk。请用下面任一方式重新启动。',
  behindProxy: '通过 Tailscale Serve 或其他 HTTPS 代理访问时，写上它的域名：',
  onNetwork: '在你信任的网络里直接访问：',
};

export const service: typeof en.service = {
  title: '常驻运行',
  about: '作为后台服务运行时，不开终端，memdesk 也会记录改动、发送通知。',
  states: {
    running: '后台服务正在运行。',
    waiting: '停止终端里的 memdesk 后，后台服务会接手。',
    stopped: '后台服务已安装，但没有运行。',
    not_installed: '关闭终端后，memdesk 就会停止。',
    unsupported: '这个系统既没有 systemd，也没有 launchd。',
  },
  install: '安装后台服务',
  reinstall: '重新安装',
  uninstall: '移除后台服务',
  logs: '查看原因：',
  linger: '你注销后它会停止。要让它一直运行并随开机启动：',
  self: '这个页面由它提供，所以只能在终端里移除：',
};

export const alwaysOnErrors = {
  too_many_attempts: '错误的令牌试得太多了，请等 {seconds} 秒再试。',
  browser_not_found: '没有编号为“{id}”的浏览器，它可能已经退出登录了。',
  no_outside_address: '其他设备现在连不上 memdesk。请在启动时加上 --allow-host 或 --host。',
  host_unavailable: '{host} 不是这台机器的地址。请给 --host 一个本机地址，或用 0.0.0.0 表示全部。',
  service_unsupported:
    '后台服务需要 systemd（Linux）或 launchd（macOS）。请改用系统自带的方式在开机时运行 memdesk serve --no-open。',
  service_not_ours: '{path} 不是 memdesk 写的，所以没有改动它。请先把它移走。',
  service_is_self: '这个页面正是由后台服务提供的，不能在这里改动它。请在终端里运行 memdesk service。',
  service_failed: '{command} 没有成功：{cause}',
  service_not_started: '后台服务已安装，但没有启动起来。请查看日志：{logs}',
  channel_not_found: '没有编号为 {id} 的通知地址，它可能已被移除。',
  channel_exists: '这个地址已经添加过了（编号 {id}）。要换令牌，请先移除它。',
  channel_address_invalid:
    '{fault, select, no_topic {ntfy 地址要以主题名结尾，主题名最多 64 个英文字母、数字、- 或 _，例如 https://ntfy.sh/my-topic。} other {这不是一个网址。请填写以 http:// 或 https:// 开头的完整地址。}}',
  channel_unreachable: '连不上 {host}（{cause}）。请检查地址和网络。',
  channel_refused:
    '{host} 拒收了消息（HTTP {status}）。{fault, select, credentials {请检查令牌或密码。} redirect {这个地址会跳转，请改填跳转后的地址。} other {}}',
};
