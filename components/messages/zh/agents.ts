import type { agentsErrors as codes } from '@/server/rules/error-codes/agents';
import type { agents as english } from '../en/agents';

export const agents: typeof english = {};

export const agentsErrors: Record<keyof typeof codes, string> = {
  owner_only: '只有所有者可以这样做。智能体令牌只能使用所属档案的工具和会话。',
  profile_not_granted: '没有访问档案“{profile}”的权限。',
  token_exists: '这个档案已有名为“{name}”的令牌。请先吊销它，或换一个名字。',
  token_not_found: '找不到这个令牌，它可能已经被吊销了。',
  session_ended: '会话 {id} 已结束，请开始新的会话。',
  session_full: '一个会话最多保存 {limit} 条消息，请开始新的会话。',
  session_read_only: '会话 {id} 属于 Hermes，memdesk 只能读取。请在那个聊天里发送 /new，或到 Hermes 中删除它。',
};
