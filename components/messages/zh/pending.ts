import type { pendingErrors as codes } from '@/server/rules/error-codes/pending';
import type { pending as english } from '../en/pending';

export const pending: typeof english = {};

export const pendingErrors: Record<keyof typeof codes, string> = {
  pending_not_found: '队列里没有 {id}，它可能已经在 Hermes 里处理过了。',
  pending_decided: '{id} 已经{outcome, select, approved {批准} rejected {拒绝} other {丢弃}}过了。',
  pending_claimed: '{id} 正在别处批准，或者上次批准中途被打断了。如果一直如此，请在“待审核”页处理这条遗留记录。',
  pending_changed: '在你查看之后，{id} 或它要改的条目又变了，本次没有执行。请重新查看。',
  pending_invalid:
    '这条记录无法执行，只能拒绝：{cause, select, not_json {它不是完整的 UTF-8 JSON，多半是写到一半中断了} too_large {它超过了 1 MiB} not_a_file {它不是普通文件} unreadable {memdesk 没有权限读取它} envelope {它的编号、类别、时间或内容缺失，或与文件名不符} other {其中的操作格式有误}}。',
  pending_unsupported: '这条记录是其他工具（比如外部记忆服务）放进来的。请到那个工具里批准，或在这里拒绝。',
  pending_store_off: '这个档案关闭了 {file}，Hermes 会拒绝写入。请先在“设置”里开启。',
  pending_superseded: '这条提议写下之后，同一条目的另一项提议已被批准；再批准它会盖掉那次改动。',
  pending_replayed: '这条记录之前已经批准过，文件却又出现了。请拒绝它；如果确实要再执行一次，请先编辑。',
  pending_lossy: '批准它会丢失已有内容，请单独查看后再决定。',
  pending_competes: '还有别的提议要改同一条目，请选定其中一项。',
  pending_duplicate: '它与刚批准的 {twin} 重复。',
  pending_hermes_only: 'memdesk 只能批准新建技能。要批准这项改动，请向 Hermes 发送“/skills approve {id}”。',
  pending_exists: '队列里已有另一条编号为 {id} 的记录，不会覆盖它。',
  pending_folder_linked: '{path} 是符号链接，Hermes 不接受这样的队列目录。请换成真实的目录。',
  pending_incomplete: '有 {failed} 项没有成功，仍留在队列里。',
  decision_not_found: '这个档案里没有这条处理记录。',
  decision_undone: '这次处理已经撤销过了。',
  decision_not_kept: '{id} 当时无法读取，没有留下副本，所以不能放回。',
  skill_invalid:
    'Hermes 不会接受技能“{name}”：{cause, select, name {名称只能由小写字母、数字和 . _ - 组成，以字母或数字开头，最长 64 个字符} category {分类只能由小写字母、数字和 . _ - 组成，以字母或数字开头，最长 64 个字符} too_long {内容超过了 100,000 个字符} front_matter {开头必须是两行 --- 之间的 YAML} fields {开头的 YAML 里缺少 name 或 description} description {描述超过了 60 个字符} other {正文是空的}}。',
  skill_exists: '已经有名为“{name}”的技能（{path}），不会覆盖它。请换一个名称。',
  skill_changed: '技能“{name}”创建后又被改动过，所以保持原样。',
  config_uneditable:
    '无法单独修改 {path} 里的 {key}：它通过 YAML 锚点与别处共用，或所在的段落不是键值映射。请用编辑器修改。',
  config_managed: '{key} 由这台机器的托管配置决定，档案里的设置对它无效。请联系管理员。',
  config_changed:
    '这份备份之后 config.yaml 又被改动过，恢复会把那些改动一并退回。确实需要的话，请在“设置”页的备份列表里恢复。',
  config_backup_not_found: '这个档案没有这份配置备份。',
  config_backup_erased: '这份备份含有已彻底抹除的文字，所以不再保留。请重新设置各项的值。',
};
