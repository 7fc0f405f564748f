export const profiles = {
  found: '发现以前的档案“{name}”留下的记录',
  decide: '请确认它是不是现有的某个档案',
  title: '以前的档案留下的记录',
  about:
    '这些档案的目录已经不在了。如果它只是被复制过，或是从备份恢复的，请指出它现在是哪个档案：该档案会找回历史和会话，原来的智能体令牌也会重新生效。',
  holds:
    '{revisions} 条历史 · {conversations} 个会话 · {tokens} 个智能体令牌{restorePoints, plural, =0 {} other { · # 个还原点}}',
  which: '它现在是哪个档案',
  claim: '就是现在的“{profile}”',
  keepApart: '不是，分开保存',
  claimed: '“{profile}”已找回以前的记录',
};
