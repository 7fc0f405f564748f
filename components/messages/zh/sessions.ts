import type { sessionsErrors as codes } from '@/server/rules/error-codes/sessions';
import type { sessions as english } from '../en/sessions';

export const sessions: typeof english = {};

export const sessionsErrors: Record<keyof typeof codes, string> = {
  session_not_found: '配置 {profile} 中没有会话 {id}。它可能已被删除，或属于其他配置。',
  message_not_found: '这段对话中没有消息 {messageId}。它可能已被撤回或删除。',
  state_db_missing: '还没有对话：{path} 不存在或为空。第一次聊天时 Hermes 会创建它。',
  state_db_locked: '{path} 被其他程序锁定，暂时读不了其中的对话。请稍后再试。',
  state_db_damaged: '{path} 已损坏（{reason}）。请运行“hermes doctor”，或从备份恢复。记忆不受影响。',
  state_db_unreadable: '无法读取 {path}（{reason}）。请在同一台机器上，用运行 Hermes 的用户运行 memdesk。',
};
