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
};
