import type { checkup as english } from '../en/checkup';

export const checkup: typeof english = {
  title: '体检',
  about: '找出重复、矛盾、过期、放错文件或含有密码的条目。每一项处理都可以撤销。',
  count: '体检发现 {count} 个问题',
  none: '没有发现问题。',
  unsure: '值得一看（{count}）',
  unsureAbout: '这些只是猜测，不计入问题数。',
  kept: '已保留（{count}）',
  keptAbout: '条目改动之后会重新列出。',
  guess: '猜测：{kind}',
  kinds: {
    secret: '密码或密钥',
    contradiction: '矛盾',
    duplicate: '重复',
    expired: '已过期',
    task_log: '任务流水',
    misfiled: '放错文件',
  },
  reasons: {
    secret: '里面似乎有密码或密钥，每次提示词都会把它发给模型。',
    contradiction: '这两条对同一件事给出了不同的说法。',
    duplicate: '第一条说的内容，第二条里都有。',
    expired: '它说的日期已经过去了。',
    task_log: '它记的是做完的事，而不是下次需要知道的事。',
    misfiled: '关于你本人的内容应放在 USER.md，机器和项目的笔记应放在 MEMORY.md。',
  },
  proposal: { duplicate: '记忆里已经有了：', contradiction: '记忆里的说法不同：' },
  newer: { history: '较新', position: '在文件里靠后，可能较新' },
  fixes: { remove: '删除', rewrite: '去掉这部分', mask: '去掉密码', move: '移到 {file}' },
  frees: '省 {count, number} 字符',
  keep: '保留',
  unkeep: '重新列出',
  fixed: '已处理，对之后开始的会话生效。',
  secretFixed: '已从条目里去掉。历史里仍有记录，可以在“记忆”页面彻底抹除。',
};

export const checkupErrors = {
  finding_not_found: '这个问题已不在列表里，相关条目可能刚刚变了。',
} as const;
