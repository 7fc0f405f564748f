// The search index narrows a million messages down to those that the patterns then judge. It matches stems, and any
// part of a Chinese sentence. Common words such as "saved" are left out: a bare "Saved." is reached by its request.

const list = (text: string) => text.split(',').map((cue) => cue.trim());

const LATER = `
  next time, future, for later, for good, permanently, long term, from now on, going forward, later sessions,
  later conversations, later chats, across sessions, between sessions, new session, new conversation, new chat,
  every conversation, every session, 以后, 今后, 往后, 下次, 下回, 永久, 长期`;
const REMEMBERING = `
  remember, memorize, memorise, memory, forget, in mind, a note, mental note, jot, retain, hold on to, hold onto,
  hang on to, hang onto, 记住, 牢记, 记好, 记牢, 记着, 记一, 记下, 记得, 记忆, 存下来, 存起来`;

export const REQUEST_CUES = list(`${LATER}, ${REMEMBERING},
  note down, note this, note that, note it, note my, write down, this down, that down, it down, save this, save that,
  save it, save my, save our, store this, store that, store it, store my, record that, record my, bookmark, your notes,
  my profile, keep track, on file, on record, your mind, always know, you to know, have on me, know about me,
  记录一下, 记个, 存一下, 保存这, 别忘, 不要忘, 不许忘, 不准忘, 从现在, 从今, 留个底, 留着, 背下来, 更新一下我, 更新我的`);

export const CLAIM_CUES = list(`${LATER}, ${REMEMBERING},
  taken note, note to, my notes, my records, your profile, user profile, user md, about you, tell me again, remind me,
  noted that, saved that, stored that, recorded that, logged that, your preference, preference saved, preference noted,
  记上, 记在, 记心, 记了, 不会忘, 忘不了, 档案, 画像, 偏好, 小本本, 备忘, 我的笔记, 我的记录, 提醒我, 后续, 新开`);

/** The commonest cues, each one term of the index. Phrases cost too much to look up for every verdict. */
export const QUICK_CUES = list(`
  remember, memorize, memorise, memory, forget, mind, note, save, store, future,
  记住, 记下, 记一, 记好, 记着, 记得, 记忆, 牢记, 别忘, 保存, 今后`);
