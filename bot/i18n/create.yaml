# Making personas and worlds in the chat. Discord allows 45 characters for a title or a box.
how:
  en: "Give a name and a few words:\n/rp library create Old Tom: a ferryman who never takes coin\n/rp library create world Saltfen: a marsh where the tide keeps secrets"
  zh: "写上名字和几句介绍：\n/rp library create 阿青 在桥头卖花的少女\n/rp library create 世界 盐沼 潮水会替人保守秘密的沼泽"
bad_name:
  en: "Nothing was made. Give a name of at most {most} characters."
  zh: "没有创建。请起一个名字，最多 {most} 个字。"
too_long:
  en: "Nothing was saved: that is longer than {most} characters. Shorten it, or put it in a file for /rp library import."
  zh: "没有保存：内容超过了 {most} 个字。请缩短，或写成文件后用 /rp library import 导入。"
taken:
  en: "There is already one called {name}. Choose another name, or change it with /rp library edit {id}."
  zh: "已经有叫{name}的了。请换个名字，或用 /rp library edit {id} 修改它。"
persona_made:
  en: "{name} is ready.\n/rp use {id} starts a story, and /rp cast add {id} joins this one.\n/rp library draft {id} has the model draft the rest, for you to check.\nPlayers can read the description. Secrets go in /rp library edit {id} prompt."
  zh: "{name}建好了。\n/rp use {id} 开始故事；/rp cast add {id} 加入当前的故事。\n/rp library draft {id} 让模型起草其余部分，由你过目。\n描述对玩家公开；秘密请写在 /rp library edit {id} 设定 里。"
world_made:
  en: "The world {name} is ready.\n/rp story world {id} attaches it to this story.\n/rp library draft {id} has the model draft more of it, for you to check.\n/rp library edit {id} core changes it, and /rp library edit {id} new adds lore."
  zh: "世界“{name}”建好了。\n/rp story world {id} 把它附加到当前的故事。\n/rp library draft {id} 让模型起草更多内容，由你过目。\n/rp library edit {id} 核心 修改设定；/rp library edit {id} 新建 添加条目。"
add_portrait:
  en: "/rp library portrait {id} adds a picture."
  zh: "/rp library portrait {id} 添加头像。"
portrait_set:
  en: "That picture is {name}'s portrait."
  zh: "已把这张图设为{name}的头像。"
no_portrait:
  en: "There is no portrait yet. {reason} /rp library portrait {id} takes another picture."
  zh: "还没有头像。{reason}可用 /rp library portrait {id} 换一张图。"
send_picture:
  en: "Send the picture as your next message."
  zh: "请在下一条消息里发送图片。"
name_path:
  en: "Name the picture's file: /rp library portrait {id} <path>"
  zh: "请写出图片的路径：/rp library portrait {id} <路径>"
cannot_read:
  en: "That file could not be read ({reason}). Check its path."
  zh: "无法读取这个文件（{reason}）。请检查路径。"
not_a_picture:
  en: "That file is not a PNG, JPEG, GIF or WebP picture of up to {megapixels} megapixels."
  zh: "这个文件不是 {megapixels} 百万像素以内的 PNG、JPEG、GIF 或 WebP 图片。"
core:
  en: "core"
  zh: "核心"
entry:
  en: "entry"
  zh: "条目"
secret:
  en: "Secret: {text}"
  zh: "秘密：{text}"
title_persona:
  en: "A new persona"
  zh: "新角色"
title_world:
  en: "A new world"
  zh: "新世界"
box_name:
  en: "Name"
  zh: "名字"
box_description:
  en: "Description, which players can read"
  zh: "描述（玩家可见）"
box_prompt:
  en: "Background and secrets, for the model"
  zh: "背景和秘密（只给模型看）"
box_personality:
  en: "Personality"
  zh: "性格"
box_greeting:
  en: "Greeting"
  zh: "开场白"
box_nicknames:
  en: "Nicknames, with commas between"
  zh: "昵称，用逗号分隔"
box_core:
  en: "Core: what every persona knows of it"
  zh: "核心：每个角色都知道的设定"
box_entry:
  en: "Entry, as “name, other keys: text”"
  zh: "条目，格式为“名称，其他关键词：内容”"
button_draft:
  en: "Draft the rest"
  zh: "起草其余部分"
button_accept:
  en: "Accept"
  zh: "确认"
button_edit:
  en: "Edit and accept"
  zh: "修改后确认"
button_again:
  en: "Draft again"
  zh: "重新起草"
drafted:
  en: "A draft for {name}. Nothing is saved yet. In the ⟦channel|group⟧ where you asked:\n/rp library draft {id} accept saves it.\n/rp library draft {id} edit {part} <text> changes a part; a lone - drops it.\n/rp library draft {id} <wish> drafts again."
  zh: "这是{name}的草稿，还没有保存。请在刚才的⟦频道|群⟧里：\n/rp library draft {id} 确认 保存草稿。\n/rp library draft {id} 修改 {part} <内容> 修改其中一项；只写一个 - 则去掉。\n/rp library draft {id} <要求> 重新起草。"
persona_accepted:
  en: "Saved in {name}: {parts}. /rp use {id} starts a story."
  zh: "已为{name}保存：{parts}。用 /rp use {id} 开始故事。"
world_accepted:
  en: "Saved in {name}: {parts}. /rp story world {id} attaches it to this story."
  zh: "已为{name}保存：{parts}。用 /rp story world {id} 把它附加到当前的故事。"
no_draft:
  en: "No draft of that is waiting here. Make one with /rp library draft {id}."
  zh: "这里没有它的草稿。请先用 /rp library draft {id} 起草。"
stale_draft:
  en: "The draft has changed since, so nothing was saved. /rp library draft {id} edit shows the latest."
  zh: "草稿后来有过变动，因此没有保存。用 /rp library draft {id} 修改 查看最新的草稿。"
bad_entry:
  en: "Nothing is saved yet, since an entry needs keys, a colon and text: /rp library draft {id} edit {part} Mill, miller: It burned down."
  zh: "还没有保存，因为条目需要关键词、冒号和内容：/rp library draft {id} 修改 {part} 磨坊，磨坊主：已被烧毁。"
nothing_to_draft:
  en: "{name} has every part that a draft would add. To have one drafted anew, empty it first: /rp library edit {id} greeting -"
  zh: "{name}已经有草稿会补上的全部内容。想重新起草某一项，请先清空它：/rp library edit {id} 开场白 -"
task_persona:
  en: "A game master is making a character for a roleplay among several players. Draft the parts that the card lacks. Keep every fact that is given, follow the game master's wish if there is one, and write in the language of the notes. Prefer one concrete detail to three adjectives. Give the character something to want from the players. The greeting opens a scene and ends where a player can answer; it never speaks or acts for a player, and gives away no secret. Use no placeholders."
  zh: "一位主持人正在为多人角色扮演创建角色。请起草角色卡还缺少的部分。保留已给出的每个事实；主持人若有要求，请照办；使用与资料相同的语言。宁要一个具体的细节，不要三个形容词。让角色对玩家有所求。开场白要展开一个场景，停在玩家可以接话的地方；不要替玩家说话或行动，也不要泄露秘密。不要使用占位符。"
task_world:
  en: "A game master is making a world for a roleplay among several players. Draft an addition to its core, and lore entries that it does not have yet. Keep every fact that is given and repeat none, follow the game master's wish if there is one, and write in the language of the notes. Every character reads the core, so it holds only common knowledge. Each entry is one named place, person or thing, with a detail that players can act on. What is hidden goes only in an entry's secret."
  zh: "一位主持人正在为多人角色扮演创建世界。请起草对核心设定的补充，以及还没有的条目。保留已给出的每个事实，但不要复述；主持人若有要求，请照办；使用与资料相同的语言。每个角色都会读到核心设定，所以其中只写常识。每个条目写一个有名字的地点、人物或事物，并带一个玩家可以着手的细节。隐情只写在条目的 secret 里。"
