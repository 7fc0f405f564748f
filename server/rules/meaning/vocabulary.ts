const list = (text: string) => text.trim().split(/\s+/);

export const ARTICLES = new Set(list('a an the'));

/** Words that say nothing about which fact is meant, including those for asking about one. */
export const STOP_WORDS = new Set(
  list(`
    i me my mine we us our ours you your yours he him his she her it its they them their user users this that these
    those there here am is are was were be been being do does did has have had will would shall should can could may
    might must of in on at to for from by with as into onto about and or but so if then than also too very just really
    each every any some what which who whom when where how please remember forget forgot told said s m re ve ll d
  `),
);

export const NEGATIONS = new Set(
  list('not no never nor neither without cannot dislike dislikes hate hates avoid avoids'),
);

/** Words that people swap freely when they retell a fact. They count for little and are never its value. */
export const LIGHT_WORDS = list(`
  use go keep store save live locate sit put get make run work call name prefer like love want need say explain tell
  mean happen set stay place location address path number always usually only now currently still one thing project
  favourite favorite listen hold due take require
`);

export const IRREGULAR_FORMS = new Map(
  list(`
    written:write wrote:write kept:keep went:go goes:go gone:go ran:run made:make got:get built:build sent:send
    paid:pay bought:buy held:hold met:meet taken:take took:take children:child people:person born:birth
    mon:monday tue:tuesday tues:tuesday wed:wednesday thu:thursday thurs:thursday fri:friday
    jan:january feb:february apr:april aug:august sep:september sept:september oct:october nov:november dec:december
    nightly:night daily:day weekly:week monthly:month yearly:year annual:year annually:year allergic:allergy
  `).map((pair) => pair.split(':') as [string, string]),
);

/** Each word counts as the first of its group. */
export const SYNONYMS = list(`
  short,concise,brief,terse answer,reply,response folder,directory,dir disk,drive photo,picture,image bike,bicycle
  server,host,machine,computer repo,repository config,configuration postgres,postgresql database,db email,mail
  begin,start finish,end delete,remove buy,purchase doc,document phone,mobile child,kid mother,mum,mom father,dad
`).map((group) => group.split(','));

/** Closed sets, where one member in place of another is another fact. */
export const VALUE_WORDS = list(`
  monday tuesday wednesday thursday friday saturday sunday january february march april june july august september
  october november december red orange yellow green blue purple pink brown black white grey gray
`);

export const NUMBER_WORDS = list('zero - two three four five six seven eight nine ten eleven twelve');

export const CHINESE_STOP_WORDS = list(`
  什么时候 为什么 记不记得 我们 我家 你们 他们 咱们 用户 什么 怎么 多少 哪里 哪儿 哪个 这个 那个 一个 一下 已经 记住 记得 就是 还有 以及 而且 不过 不仅 不但
  我 你 您 他 她 它 的 了 是 在 和 与 也 都 就 很 把 被 给 吗 呢 吧 啊 呀 哦 请 着 这 那
`);

export const CHINESE_LIGHT_WORDS = list(`
  使用 采用 喜欢 偏好 习惯 名字 叫做 位于 位置 地址 路径 存放 保存 目前 现在 一般 通常 总是 需要 时间 项目 用 叫 放 有 要 做 每 住
`);

export const CHINESE_NEGATIONS = list('不要 没有 讨厌 禁止 不 没');

/** People near the user. What an entry says of one of them, it does not say of the user. */
export const RELATIVES = {
  english: list(`
    wife husband partner spouse girlfriend boyfriend fianc[eé]e? son daughter child children kid baby mother father mum mom
    dad parent sister brother sibling grand\\w+ aunt uncle cousin nephew niece friend neighbou?r roommate flatmate
    colleague coworker boss manager cat dog
  `).join('|'),
  chinese: list(`
    妻子 丈夫 先生 老婆 老公 太太 爱人 伴侣 女朋友 男朋友 女友 男友 儿子 女儿 孩子 宝宝 母亲 父亲 父母 妈 爸 姐姐 妹妹 哥哥 弟弟 奶奶 爷爷 外婆
    外公 婆婆 岳父 岳母 孙子 孙女 侄子 侄女 朋友 邻居 室友 同事 老板 猫 狗
  `).join('|'),
};

/** With one of these, a clause tells of what was, might be or is wished for, and not of what is. */
export const HEDGES =
  /\b(?:used to|former(?:ly)?|previously|no longer|plans? to|planning|wants? to|hopes? to|considering|might|maybe|if|unless|until|except)\b|曾|以前|原来|过去|打算|计划|想|可能|如果|除非/i;

/** Words whose two sides cannot change places. */
export const DIRECTIONS = new Set(list('over than to into before after 比 到 给'));

const IRREGULAR_PAST = list(`
  ate became began bought broke brought built came caught chose cut did drank drew drove fell felt flew forgot fought found
  gave got grew heard held hid kept knew led left lent lost made meant met paid put quit ran rang read rode said sang sat
  saw sent set slept sold spent split spoke stood swam taught thought threw told took understood went woke won wore wrote
`).join('|');

/** A verb in the past tense, as the inside of a pattern. */
export const PAST_VERB = String.raw`(?:re-?)?(?:\p{L}{2,}[^\se]ed|used|${IRREGULAR_PAST})\b`;
