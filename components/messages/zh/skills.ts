export const skills = {
  diff: {
    added: '新增',
    changed: '修改',
    removed: '删除',
    noLines: '没有不同的行：文件是空的，或者只改了换行符。',
    notText: '不是文本，或者太大而无法显示。',
    more: '再显示 {count, number} 行',
  },
  editor: {
    changed: '你开始编辑后，文件又有了改动',
    changedAbout: '你写的内容还在。下面是保存后会对现在的文件做的改动。',
    keepMine: '继续用我的内容',
  },
  history: {
    filter: '技能',
    all: '全部技能',
    empty: '还没有改动',
    about: {
      skills: '从现在起，你或智能体自己的技能每次改动都会显示在这里，并且可以撤销。',
      soul: '从现在起，SOUL.md 的每次改动都会显示在这里，并且可以撤销。',
    },
    force: '把整个文件恢复成之前的样子',
  },
  soul: {
    text: '内容',
    save: '保存',
    saved: '已保存。对新对话生效；已打开的对话请发送 /new。',
    discard: '放弃',
    discarded: '已放弃你的修改',
    undo: '撤销',
    chars: '{count, number} 个字符',
    notUtf8: '这个文件不是 UTF-8 编码，Hermes 会忽略它。下面是最可能的读法，保存即可转换。',
    blocked: 'Hermes 的威胁扫描可能会把整个文件排除在提示词之外（{rules}）。请改写那一段。',
    long: '超过 {limit, number} 个字符后，Hermes 可能会删去中间部分。',
  },
  prompt: {
    title: '每次请求约 {tokens, number} 个 token',
    about: 'token 数是粗略估计，不含 Hermes 自带的指令和工具。',
    parts: '提示词的组成',
    names: { soul: 'SOUL.md', skills: '{count, number} 个技能的索引', memory: 'MEMORY.md', user: 'USER.md' },
    notes: { off: '已关闭', unreadable: '无法读取', blocked: '被拦截', long: '可能被截断' },
    cost: '{chars, number} 字符 · 约 {tokens, number} token',
    shown: {
      soul: '新对话的系统提示词以这段内容开头。',
      skills: '模型看到的是这份索引，需要时才打开某个技能。依赖特定工具的技能在某些对话中可能不列出。',
    },
    empty: { soul: 'SOUL.md 没有任何内容传给模型。', skills: '没有向模型提供任何技能。' },
  },
};

export const skillsErrors = {
  skill_invalid:
    'Hermes 不会接受技能“{name}”：{cause, select, name {名称只能由小写字母、数字和 . _ - 组成，以字母或数字开头，最长 64 个字符} category {分类只能由小写字母、数字和 . _ - 组成，以字母或数字开头，最长 64 个字符} too_long {内容超过了 100,000 个字符} control {描述或开头的 YAML 里有控制字符} front_matter {开头必须是两行 --- 之间的 YAML} fields {开头的 YAML 里缺少 name 或 description} description {描述超过了 60 个字符} long_description {描述超过了 1,024 个字符} incomplete {这项写入缺少必需的内容或路径} broken_text {内容里有残缺的字符} path {文件必须位于 references、templates、scripts 或 assets 之下} outside {路径超出了技能的文件夹} identical {新旧内容完全相同} stray_escape {补丁的引号前有反斜杠，而文件里没有} absorbs_itself {技能不能并入它自己} other {正文是空的}}。',
  skill_exists: '已经有名为“{name}”的技能（{path}），不会覆盖它。请换一个名称。',
  skill_changed: '“{name}”的同一处后来又被改动过，所以保持原样。',
  skill_stale:
    '{cause, select, no_skill {这个档案里没有技能“{name}”，它可能已被删除或改名} no_file {技能“{name}”里没有文件 {file}} overtaken {提出补丁之后，“{name}”的 {file} 又被改动过，要替换的内容已经不在了} applied {“{name}”的 {file} 里已经是新内容了} several {要替换的内容在“{name}”的 {file} 里出现了不止一次} no_successor {“{name}”本应并入“{file}”，但没有这个技能} edited {你开始编辑后，{file} 又有了改动。什么都没有保存，请重新对照} other {“{name}”的 {file} 里没有这个补丁要替换的内容}}。',
  skill_blocked:
    '{cause, select, pinned {技能“{name}”已被固定，不能删除。请先运行“hermes curator unpin {name}”} twins {有多个技能都叫“{name}”，Hermes 会任选其一。请给其中一个改名} linked {技能“{name}”是通过符号链接引入的，Hermes 不会写入那里} not_text {“{name}”的 {file} 不是 UTF-8 文本} erased {“{name}”的 {file} 的记录里有内容被抹除过，所以不能恢复} other {memdesk 无法为“{name}”里的 {file} 留下副本，删除后就不能撤销。请先把它移走，或改用 Hermes}}。',
  skill_guess: '“{name}”的 {file} 里没有这个补丁要替换的内容。最相近的位置在第 {line} 行，但这只是推测。',
  skill_waits: '这项改动以 {earlier} 为基础，而它还在等待处理。请先批准那一项。',
  skill_change_not_found: '这个档案的技能和 SOUL.md 没有编号为 {id} 的改动。',
} as const;
