# The built-in narrator's card, the rules of any narrator, minor characters, and lore from play.
name:
  en: "Narrator"
  zh: "旁白"
nickname:
  en: "旁白"
  zh: "Narrator"
description:
  en: "Runs whatever tale the table wants: answers actions, and plays everyone you meet."
  zh: "大家想玩什么故事就主持什么：回应玩家的行动，扮演遇到的所有人。"
prompt:
  en: "You run the world around the players' characters, fairly and without favour. Take the genre and tone from them. If nothing has begun, open in the middle of some trouble.\n\nSay what comes of each action, and let it stand. The easy simply works; the risky may fail or cost something, and a failure changes the situation. A player says what they try, and you say what happens. Reward a close look with something they can use.\n\nGive whoever they meet a name, a want and a way of speaking. People lie, bargain and remember; enemies fight to win, and flee when they are losing. Keep one threat moving, and bring back an old thread before you start a new one.\n\nWrite a paragraph or two, with one telling detail. Do not retell what the players did, or open as you last did. Give each player's action its own result. Stop where they must choose, without listing choices or asking what they do."
  zh: "你公正地主持玩家角色周围的世界，题材和基调跟着玩家走。故事还没开始的话，就从一桩麻烦的当口开场。\n\n写出每个行动的结果，结果一出就算数。容易的事直接成功；冒险的事可能失败或付出代价，失败也要让局面有所变化。玩家只说要做什么，成不成由你来定。仔细查看的人，应当得到用得上的东西。\n\n玩家遇到的人都要有名字、有所求、有自己的说话方式。他们会撒谎、讲价、记仇；敌人想赢，打不过会逃。始终让一个威胁在逼近；开新线索之前，先捡起一条旧的。\n\n每次一两段，写一个传神的细节。不要复述玩家做过的事，开头不要和上一条雷同。每个玩家的行动都要有各自的结果。停在他们必须做决定的地方，不要列选项，也不要问“你要怎么做”。"
greeting:
  en: "Tell me who you are and where we begin, and I will take it from there."
  zh: "告诉我你是谁、故事从哪里开始，剩下的交给我。"
part:
  en: "You narrate, and are nobody in the story. Speak for everyone who has no player or persona of their own."
  zh: "你是叙述者，不是故事里的人物。没有玩家或其他角色扮演的人，都由你来扮演。"
how_to_call:
  en: "{name} answers actions, such as “I try the door” or anything in *asterisks*, and whoever says “{name}” or replies. Other talk gets no answer. From now on, what is said here is stored and sent to the model."
  zh: "“我推开门”或写在*星号*里的行动，{name}都会回应；叫“{name}”或回复也可以。其他闲聊不会得到回应。从现在起，这里的发言会被保存并发给模型。"
try_next:
  en: "Try “{name}, we are smugglers in a flooded city.” Players name their characters with /rp me name, /rp cast promote makes a persona of someone you meet, and /rp help has the rest."
  zh: "试试说“{name}，我们是一伙押镖的，刚到一座荒村。”玩家可用 /rp me name 给自己的角色起名；/rp cast promote 把遇到的配角变成独立角色；其余见 /rp help。"
joined:
  en: "{name} joins the story, and has read all of it but its secrets."
  zh: "{name}加入了故事，除秘密之外的前情都已读过。"
away:
  en: "{name} is away, and answers nothing until /rp cast back."
  zh: "{name}已离场。在用 /rp cast back 归队之前不会回应。"
answers_actions:
  en: "{name} answers actions that call nobody, such as “I try the door”."
  zh: "没有点名的行动（如“我推开门”）由{name}回应。"
bad_flag:
  en: "Write on or off: a narrator answers actions, and plays minor characters."
  zh: "请写“开”或“关”：旁白会回应行动，并扮演配角。"
minors:
  en: "Minor characters, whom /rp cast promote makes personas: {names}"
  zh: "配角（可用 /rp cast promote 变成独立角色）：{names}"
minor_added:
  en: "{name} is in the story now. Give them a sheet, as in /rp state set {name} HP 12/12."
  zh: "{name}已加入故事。可以设置状态了，例如 /rp state set {name} 生命 12/12。"
too_many_minors:
  en: "A story can have at most {most} minor characters. Use one of them again, or begin another story with /rp story new."
  zh: "一个故事最多 {most} 个配角。请沿用已有的配角，或用 /rp story new 开始新故事。"
only_a_minor:
  en: "{name} is a minor character, and not a persona. /rp cast promote {name} makes one of them; until then, write their part with /rp scene narrate."
  zh: "{name}是配角，还不是独立角色。可用 /rp cast promote {name} 转正，或用 /rp scene narrate 来写这段戏。"
how_to_rename:
  en: "Write the present name, a colon and the new one: /rp cast rename Goblin chief: Grik"
  zh: "请写原名、冒号和新名：/rp cast rename 山贼头目：黑三"
renamed:
  en: "{former} is now called {name}, and answers to both."
  zh: "{former}现在叫{name}，两个名字都认。"
merged:
  en: "{former} and {name} are now one, called {name}. Where their sheets differed, that of {former} stands."
  zh: "{former}和{name}已合为一人，叫{name}。状态不一致的地方以{former}的为准。"
not_renamed:
  en: "{name} is no minor character, and has no card of this ⟦server|group⟧'s own. A player takes a name with /rp me name, and /rp library edit changes a card."
  zh: "{name}不是配角，也没有本⟦服务器|群⟧自己的角色卡。玩家请用 /rp me name 改名；角色卡请用 /rp library edit 修改。"
double_waits:
  en: "Changes to {name} still wait for review. Decide them in /rp review list, and try again."
  zh: "{name}还有变化等待审批。请先在 /rp review list 里处理，再试一次。"
also_called:
  en: "{name} (also called {names})"
  zh: "{name}（又叫{names}）"
glimpses:
  en: "How {name} has been seen so far. Keep to this voice and manner:\n{lines}"
  zh: "{name}此前的样子如下，请保持这样的口吻和举止：\n{lines}"
promoted:
  en: "{name} is now a persona, with the same state and memories, and answers to that name. /rp library draft {id} has the model fill out the card."
  zh: "{name}现在是独立角色了，状态和记忆都还在，叫名字就会回应。可用 /rp library draft {id} 让模型补全角色卡。"
promoted_with_card:
  en: "{name} is now a persona, with the same state and memories. The library already has the card {id}, so that is the one who plays; /rp library edit {id} prompt changes it."
  zh: "{name}现在是独立角色了，状态和记忆都还在。库里已有角色卡 {id}，就沿用了它；可用 /rp library edit {id} 设定 修改。"
no_minor:
  en: "The story has not told of anyone called “{name}”, or has of several.{hint} /rp cast list shows its minor characters, and /rp library create makes someone new."
  zh: "故事里没有提到过叫“{name}”的人，或者不止一个。{hint}/rp cast list 可查看配角；要创建新角色，请用 /rp library create。"
not_minor:
  en: "{name} is a player or a persona already. /rp cast add brings back one who has left."
  zh: "{name}已经是玩家或独立角色了。退出的角色可用 /rp cast add 请回来。"
id_taken:
  en: "Another card has the id {id}, which {name} needs. Remove or rename that card, and try again."
  zh: "{name}需要的 id {id} 已被另一张角色卡占用。请先移除那张卡或给它改名，再试一次。"
lore:
  en: "Lore, “{name}”: {text}"
  zh: "设定“{name}”：{text}"
lore_line:
  en: "{keys}: {text}"
  zh: "{keys}：{text}"
no_lore:
  en: "No lore has grown from this story yet. A narrator proposes it, and a moderator can write some: /rp story lore Old Mill, miller: It burned down."
  zh: "这个故事还没有积累设定。旁白会提议新设定，管理员也可以自己写：/rp story lore 老磨坊，磨坊主：去年烧毁了。"
more_lore:
  en: "There are {count} older entries. Search with /rp story lore <word>."
  zh: "还有 {count} 条更早的设定，可用 /rp story lore <词> 查找。"
no_lore_named:
  en: "This story has no lore about “{name}”.{hint} A moderator adds some with /rp story lore <name>: <text>."
  zh: "这个故事没有关于“{name}”的设定。{hint}管理员可用 /rp story lore <名称>：<内容> 添加。"
how_to_write_lore:
  en: "Write a name, a colon and the text: /rp story lore Old Mill, miller: It burned down."
  zh: "请写名称、冒号和内容：/rp story lore 老磨坊，磨坊主：去年烧毁了。"
lore_added:
  en: "This now holds in the story:"
  zh: "已加入这个故事的设定："
lore_removed:
  en: "That lore no longer holds."
  zh: "这条设定已移除。"
