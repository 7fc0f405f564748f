import type * as english from '../en/overview';

export const overview: typeof english.overview = {
  demoHome: '一个虚构的智能体，各项功能都有示例可看。',
  needsYou: '需要处理',
  allWell: '目前没有需要处理的事。',
  inProfile: '档案 {profile}',
  high: '{file} 已用 {percent}%',
  over: '{file} 超出上限 {count, number} 个字符',
  blocked: '{file} 中有 {count} 条记忆可能对模型不可见',
  needsRepair: '{file} 目前无法使用',
  brokenConfig: 'config.yaml 无法读取',
  unreadable: '{file} 无法读取',
  off: '{file}（已关闭）',
  latest: '最近的改动',
  noChanges: '还没有改动',
  noChangesAdvice: '从现在起，你或智能体对记忆的每次改动都会列在这里，并且可以撤销。',
  moreChanges: '另有 {count} 处',
};
