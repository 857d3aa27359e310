# The cast, whispers, and players' own characters.
joined:
  en: "{name} joins the story, and knows only what happens from now on."
  zh: "{name}加入了故事，只会知道从现在起发生的事。"
now_present:
  en: "{name} is in the scene."
  zh: "{name}在场。"
now_away:
  en: "{name} is away, and will not know what happens until /rp cast back."
  zh: "{name}已离场。在用 /rp cast back 归队之前，不会知道发生的事。"
now_removed:
  en: "{name} has left the story."
  zh: "{name}已退出故事。"
here:
  en: "• {name} (in the scene)"
  zh: "• {name}（在场）"
absent:
  en: "• {name} (away)"
  zh: "• {name}（不在场）"
status:
  en: "In the scene: {names}"
  zh: "在场：{names}"
full:
  en: "A story can have at most {most} personas. Make room with /rp cast remove."
  zh: "一个故事最多 {most} 个角色。请先用 /rp cast remove 移除一个。"
last_one:
  en: "{name} is the only persona here. Add another first, or stop with /rp off."
  zh: "{name}是这里唯一的角色。请先添加别的角色，或用 /rp off 停止。"
no_member:
  en: "“{name}” is not in this story. Its personas are: {names}."
  zh: "“{name}”不在这个故事里。现有角色：{names}。"
too_long:
  en: "That is too long. Shorten it to {most} characters."
  zh: "太长了，请缩短到 {most} 个字符以内。"
name_taken:
  en: "Someone else in this story is called {name}. Choose another name."
  zh: "这个故事里已经有人叫{name}了，请换一个名字。"
named:
  en: "{player} plays {name}."
  zh: "{player}扮演{name}。"
described:
  en: "The personas see your character like this:"
  zh: "你的形象已设为："
undescribed:
  en: "Your character has no description. Give one with /rp me describe <text>."
  zh: "你的角色还没有描述。可用 /rp me describe <内容> 添加。"
whispers:
  en: "🤫 {name}:"
  zh: "🤫 {name}："
no_whisper:
  en: "That persona has not whispered to you lately. Try /rp whisper {id} <text>."
  zh: "这个角色最近没有对你说过悄悄话。试试 /rp whisper {id} <内容>。"
whisper_waits:
  en: "There is no answer yet. /rp whisper with only the persona's name shows the latest answer."
  zh: "还没有回答。稍后用 /rp whisper 只写角色的名字，可查看最新的回答。"
whisper_undone:
  en: "Your whisper and its answer are taken back."
  zh: "你的悄悄话和回复已撤销。"
bad_number:
  en: "Write a whole number from {least} to {most}."
  zh: "请写 {least} 到 {most} 之间的整数。"
not_served:
  en: "The operator has not allowed this bot here. Ask them to allow this ⟦server|group⟧ or chat."
  zh: "机器人主人没有允许在这里使用机器人。请联系机器人主人开通。"
not_a_member:
  en: "You do not seem to be in that ⟦channel|group⟧ any more. If you are, say something there, and then whisper again."
  zh: "你似乎已经不在那个⟦频道|群⟧里了。如果还在，请先在那里说句话，再发悄悄话。"
