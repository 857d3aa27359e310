# Chat-completion presets, and players' characters that were imported.
dropped:
  en: "Keys and addresses are never imported. These were left out: {names}."
  zh: "密钥和地址一律不导入，已去掉：{names}。"
no_order:
  en: "It has no prompt_order, so only the standard prompts are used, in their usual order. Export it from SillyTavern again to keep the others."
  zh: "它没有 prompt_order，因此只按默认顺序使用标准条目。要保留其他条目，请从 SillyTavern 重新导出。"
no_history:
  en: "It leaves out the chat history. That is sent all the same, or the model would not hear the players."
  zh: "它没有启用聊天记录。聊天记录仍会发送，否则模型听不到玩家的话。"
bad_samplers:
  en: "These samplers are out of range, and are not sent: {names}."
  zh: "这些采样参数超出了范围，不会发送：{names}。"
too_many_prompts:
  en: "A preset can use at most {most} prompts. Remove some, and export it again."
  zh: "一个预设最多使用 {most} 个条目。请删去一些后重新导出。"
no_data:
  en: "The preset.json beside it cannot be read ({reason}). Import the preset again."
  zh: "读不到它旁边的 preset.json（{reason}）。请重新导入这个预设。"
bad_data:
  en: "The preset.json beside it is not a preset's JSON ({reason}). Mend it, or import the preset again."
  zh: "它旁边的 preset.json 不是有效的预设（{reason}）。请修正，或重新导入这个预设。"
loose_file:
  en: "This file is not read where it lies. Bring it in with talekeep import."
  zh: "放在这里的文件不会被读取。请用 talekeep import 导入。"
no_such_preset:
  en: "There is no preset “{name}”.{hint}"
  zh: "没有名为“{name}”的预设。{hint}"
no_players:
  en: "This file of personas is empty. Make one in SillyTavern's Persona Management, and back them up again."
  zh: "这个用户设定文件是空的。请先在 SillyTavern 的用户设定管理里创建一个，再重新备份。"
too_many_players:
  en: "A file can hold at most {most} personas. Remove some, and back them up again."
  zh: "一个文件最多包含 {most} 个用户设定。请删去一些后重新备份。"
player_book:
  en: "Its lorebook “{name}” is not in this file. Import that book, and attach it with /rp story world."
  zh: "它的世界书“{name}”不在这个文件里。请导入那本世界书，再用 /rp story world 加入故事。"
no_such_player:
  en: "There is no player's character “{name}”.{hint} /rp me use lists them."
  zh: "没有名为“{name}”的玩家角色。{hint}/rp me use 会列出全部。"
rules:
  en: "Several players may share this story. Each one's message starts with the speaker's name; a number after # tells namesakes apart, and is never said aloud. A message marked <gm> is from the game master: whatever it narrates is true. Do not start a reply with your own name, and write no line under a player's name. A <notes> block comes from the game, not from a player: draw on it when it matters, and never mention it. Nobody else heard a whisper or your answer to it: keep those, and whatever is marked secret, to those who know."
  zh: "这个故事可能有多位玩家。每条消息都以说话人的名字开头；名字后的 # 编号用来区分同名的人，不要念出来。标有 <gm> 的消息来自主持人，其中叙述的事都是真的。回复开头不要写自己的名字，也不要以玩家的名字另起一行发言。<notes> 里的内容来自游戏而不是玩家：需要时加以利用，但不要提起它。耳语和你对它的回答都没有别人听见；这些内容和标为秘密的事，不要让不知情的人知道。"
too_large:
  en: "The preset {id} takes about {size} tokens, and {name}'s card leaves it {room}. Switch some prompts off with /rp settings prompts, choose another preset, or raise model.context_tokens. Messages are kept."
  zh: "预设 {id} 约占 {size} 个 token，而{name}的角色卡只给它留下 {room} 个。请用 /rp settings prompts 关掉一些条目、换一个预设，或调高 model.context_tokens。消息都会保留。"
missing:
  en: "This ⟦channel|group⟧'s preset is not in the library, so replies are written without it. A moderator can choose again with /rp settings set preset."
  zh: "库里找不到本⟦频道|群⟧选用的预设，回复暂时不使用预设。管理员可用 /rp settings set preset 重新选择。"
too_narrow:
  en: "The preset {id} keeps prompts within {most} tokens, which is too few for itself and {name}'s card. Raise its context size in SillyTavern and import it again, or choose another preset. Messages are kept."
  zh: "预设 {id} 把提示词限制在 {most} 个 token 以内，放不下它自己和{name}的角色卡。请在 SillyTavern 里调高它的上下文长度后重新导入，或换一个预设。消息都会保留。"
narrower:
  en: "It keeps prompts within {most} tokens, though the model is allowed more."
  zh: "它把提示词限制在 {most} 个 token 以内，少于模型允许的长度。"
none_chosen:
  en: "No imported preset is in use here. Bring one in with /rp library import, and choose it with /rp settings set preset."
  zh: "这里没有选用导入的预设。请用 /rp library import 导入，再用 /rp settings set preset 选用。"
heading:
  en: "Preset {name}: {on} of {count} prompts are on."
  zh: "预设 {name}：共 {count} 个条目，已开启 {on} 个。"
prompt_on:
  en: "✓ {number}. {name}{mark}"
  zh: "✓ {number}. {name}{mark}"
prompt_off:
  en: "✗ {number}. {name}{mark}"
  zh: "✗ {number}. {name}{mark}"
switched:
  en: " (switched here)"
  zh: "（这里改过）"
more:
  en: "Page {page} of {of}. Next: /rp settings prompts p{next}"
  zh: "第 {page} 页，共 {of} 页。下一页：/rp settings prompts p{next}"
how_to_list:
  en: "/rp settings prompts lists and switches them."
  zh: "可用 /rp settings prompts 查看和开关。"
how_to_switch:
  en: "Switch some with /rp settings prompts on 3 5, or off 4. A number alone shows that prompt, and “default” undoes your changes."
  zh: "用“/rp settings prompts 开 3 5”或“关 4”来开关。只写序号可查看内容，写“默认”可撤销全部改动。"
was_reset:
  en: "The preset's prompts are as its author left them."
  zh: "预设的条目已恢复成作者的设置。"
text:
  en: "The prompt, before its macros are run:"
  zh: "这个条目的内容（宏尚未展开）："
no_text:
  en: "That prompt has no text of its own. It is empty, or marks where a part of the card or the story goes."
  zh: "这个条目没有自己的文字：它是空的，或只标记角色卡、故事某一部分的位置。"
history_stays:
  en: "The chat history cannot be switched off, or the model would not hear the players. Nothing was changed."
  zh: "聊天记录不能关闭，否则模型听不到玩家的话。没有做任何改动。"
no_such_number:
  en: "There is no prompt {number}: the preset has {most}. /rp settings prompts lists them."
  zh: "没有第 {number} 个条目：这个预设共有 {most} 个。/rp settings prompts 会列出全部。"
no_such_prompt:
  en: "The preset has no prompt “{name}”.{hint} /rp settings prompts lists them."
  zh: "这个预设里没有“{name}”这个条目。{hint}/rp settings prompts 会列出全部。"
which_prompt:
  en: "“{name}” fits several prompts. Use one of their numbers: {numbers}."
  zh: "有多个条目符合“{name}”。请改用序号：{numbers}。"
players:
  en: "Characters that you can play here, with /rp me use <id>:"
  zh: "可以用 /rp me use <id> 扮演的角色："
more_players:
  en: "Page {page} of {of}. Next: /rp me use p{next}"
  zh: "第 {page} 页，共 {of} 页。下一页：/rp me use p{next}"
none_offered:
  en: "The library has no players' characters. Send your own SillyTavern personas with /rp me import, or make one with /rp me name and /rp me describe."
  zh: "库里还没有玩家角色。可以用 /rp me import 发送你在 SillyTavern 的用户设定，或用 /rp me name 和 /rp me describe 现写一个。"
which_player:
  en: "Several characters are called “{name}”. Use one of their ids: {ids}."
  zh: "有多个玩家角色叫“{name}”。请改用 id：{ids}。"
player_cut:
  en: "The description is long, so only its first {most} characters are used."
  zh: "描述太长，只使用前 {most} 个字符。"
send_players:
  en: "Send your file of personas now. SillyTavern makes it with Backup, in Persona Management."
  zh: "请现在发送你的用户设定文件。它由 SillyTavern 用户设定管理里的“备份”生成。"
import_to_library:
  en: "Here, bring the file in with /rp library import, and then take a character with /rp me use."
  zh: "在这里请先用 /rp library import 导入文件，再用 /rp me use 选用角色。"
not_players:
  en: "This is not a file of personas. SillyTavern makes one with Backup, in Persona Management."
  zh: "这不是用户设定文件。请在 SillyTavern 的用户设定管理里用“备份”生成。"
no_default_player:
  en: "The file has {count} personas, and none is its default. Make one the default in SillyTavern and back them up again, or have a moderator bring them all in with /rp library import."
  zh: "文件里有 {count} 个用户设定，但没有默认的那一个。请在 SillyTavern 里设好默认后重新备份，或请管理员用 /rp library import 全部导入。"
