const list = (words: string) => words.trim().split(/\s+/);

/** Indexed, so that a phrase can hold them, but left out of a query that has other words. They are in their folded form. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  list(`
    a about after again all also am an and any are aren as at be because been before being both but by can could
    couldn d did didn do does doesn doing don during each for from had hadn has hasn have haven having he her here hers
    herself him himself his how i if in into is isn it its itself just ll m me might more most much must my myself no nor
    not of on once only or other our ours ourselves own re s same shall she should shouldn so some such t than that the
    their theirs them themselves then there these they this those through to too until us ve very was wasn we were
    weren what when where which while who whom whose why will with would wouldn you your yours yourself
    的 地 得 了 著 过 是 在 有 和 与 及 或 也 都 就 还 又 很 把 被 给 对 从 吗 呢 吧 啊 呀 嘛 么 哦 请 个 们 这 那 哪 谁 几 啥 不
    我 你 您 他 她 它 我们 你们 他们 她们 咱们 我的 你的 他的 她的 它的 是的 的是 这个 那个 这些 那些 这是 那是 哪个 哪些 哪里 哪儿 一个
    一下 一些 什么 怎么 怎样 怎么样 如何 为什么 多少 是否 是不是 有没有 还是 就是 可以 请问 以及 或者 但是 因为 所以 如果 关于
    は が を に で と も の へ か です ます
  `),
);

/** Forms that no suffix rule leads back to their word. Those that are as often another word are left alone. */
const IRREGULAR = `
  arise:arose,arisen awake:awoke,awoken beat:beaten become:became begin:began,begun bend:bent bite:bitten bleed:bled
  blow:blew,blown break:broke,broken breed:bred bring:brought build:built burn:burnt buy:bought catch:caught
  choose:chose,chosen come:came creep:crept deal:dealt dig:dug draw:drew,drawn dream:dreamt drink:drank,drunk
  drive:drove,driven eat:ate,eaten fall:fell,fallen feed:fed feel:felt fight:fought find:found flee:fled fly:flew,flown
  forbid:forbade,forbidden forget:forgot,forgotten forgive:forgave,forgiven freeze:froze,frozen get:got,gotten
  give:gave,given go:went,gone,goes grow:grew,grown hang:hung hear:heard hide:hid,hidden hold:held keep:kept
  know:knew,known lead:led learn:learnt lend:lent lose:lost make:made mean:meant meet:met overwrite:overwrote,overwritten
  pay:paid rebuild:rebuilt rewrite:rewrote,rewritten ride:rode,ridden ring:rang rise:risen run:ran say:said see:saw,seen
  seek:sought sell:sold send:sent shake:shook,shaken shoot:shot show:shown shrink:shrank,shrunk sing:sang,sung
  sink:sank,sunk sit:sat sleep:slept slide:slid speak:spoke,spoken spend:spent spin:spun stand:stood steal:stole,stolen
  stick:stuck strike:struck swear:swore,sworn sweep:swept swim:swam,swum swing:swung take:took,taken teach:taught
  tear:tore,torn tell:told think:thought throw:threw,thrown understand:understood wake:woke,woken wear:wore,worn
  win:won withdraw:withdrew,withdrawn write:wrote,written
  child:children foot:feet goose:geese half:halves index:indices knife:knives man:men mouse:mice person:people
  shelf:shelves tooth:teeth wife:wives wolf:wolves woman:women
`;

export const BASE_FORMS: ReadonlyMap<string, string> = new Map(
  list(IRREGULAR).flatMap((line) => {
    const [base = '', ...forms] = line.split(/[:,]/);
    return forms.map((form) => [form, base] as const);
  }),
);
