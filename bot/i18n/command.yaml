unknown:
  en: "There is no command “{words}”.{hint} /rp help shows what there is."
  zh: "没有“{words}”这个命令。{hint}用 /rp help 查看有哪些命令。"
incomplete:
  en: "Use one of these:\n{usages}"
  zh: "请使用以下命令之一：\n{usages}"
surplus:
  en: "“{extra}” is more than this command takes. Usage: {usage}"
  zh: "“{extra}”是多余的参数。用法：{usage}"
missing:
  en: "“{name}” is missing. Usage: {usage}"
  zh: "缺少“{name}”。用法：{usage}"
invalid:
  en: "That is not a valid value for “{name}”. Usage: {usage}"
  zh: "“{name}”的值不对。用法：{usage}"
moderators_only:
  en: "Only a moderator can use /rp {path}. Ask one, or play in a private chat with the bot."
  zh: "只有管理员可以使用 /rp {path}。请找管理员，或私聊机器人自己玩。"
sent_privately:
  en: "Sent to you privately."
  zh: "已私聊发给你。"
cannot_send_privately:
  en: "This answer is private, and could not be sent to you. Add the bot as a friend and try again."
  zh: "这条结果只能私聊发送，但没有发出去。请先加机器人为好友再试。"
joined:
  en: "{name} joins the story."
  zh: "{name}登场了。"
resumed:
  en: "{name} is here, and the story goes on."
  zh: "{name}在场，故事继续。"
how_to_call:
  en: "For an answer, say a name ({names}), mention the bot, or reply to a message of theirs. From now on, what is said here is stored and sent to the model."
  zh: "叫名字（{names}）、@机器人或回复角色的消息，就会得到回应。从现在起，这里的发言会被保存并发给模型。"
try_next:
  en: "Try “{name}, what is going on here?” Players name their characters with /rp me name, /rp cast add brings in another persona, and /rp help has the rest."
  zh: "试试说“{name}，这里出什么事了？”玩家可用 /rp me name 给自己的角色起名；/rp cast add 再加一个角色；其余见 /rp help。"
try_next_unnamed:
  en: "Every message here is answered, so say or do something. /rp retry gets another reply, and /rp help has the rest."
  zh: "这里每条消息都会得到回应，说点什么或做点什么吧。/rp retry 换一条回复；其余见 /rp help。"
"off":
  en: "Play is off here: nothing is answered or stored. /rp use {id} goes on with the story."
  zh: "已在这里停用：不再回复，也不再保存发言。用 /rp use {id} 可以继续这个故事。"
already_off:
  en: "Play is already off here."
  zh: "这里本来就没有启用。"
new_story:
  en: "A new story begins with {name}. Until the first reply, /rp use can choose someone else."
  zh: "和{name}的新故事开始了。在第一次回复之前，还可以用 /rp use 换人。"
new_empty:
  en: "A new story is ready. Choose its lead with /rp use <persona>."
  zh: "新故事已建好。请用 /rp use <角色> 选择主角。"
personas:
  en: "Personas (a moderator starts one with /rp use <id>):"
  zh: "角色（管理员用 /rp use <id> 开始）："
preview_names:
  en: "Also answers to: {names}"
  zh: "也可以叫：{names}"
preview_prompt:
  en: "Card: {text}"
  zh: "设定：{text}"
preview_greeting:
  en: "Greeting: {text}"
  zh: "开场白：{text}"
preview_worlds:
  en: "Worlds: {worlds}"
  zh: "世界：{worlds}"
preview_use:
  en: "A moderator starts it with /rp use {id}."
  zh: "管理员用 /rp use {id} 开始。"
other_matches:
  en: "Others that match:"
  zh: "其他匹配的角色："
how_to_preview:
  en: "/rp list <words> searches, and /rp list <id> shows one."
  zh: "/rp list <关键词> 搜索；/rp list <id> 查看一个角色。"
"true":
  en: "true"
  zh: "开"
"false":
  en: "false"
  zh: "关"
no_match:
  en: "Nothing matches “{search}”. Leave it out to see everything."
  zh: "没有与“{search}”匹配的内容。不带参数可查看全部。"
more_problems:
  en: "…and {count} more. Check one with /rp library validate <id>."
  zh: "……还有 {count} 条。用 /rp library validate <id> 单独检查。"
more_paths:
  en: "…and {count} more. Narrow it down with /rp library path <id>."
  zh: "……还有 {count} 个。用 /rp library path <id> 缩小范围。"
copied:
  en: "Copied into the home folder, where the operator can edit them:\n{files}\nThis starts nothing: /rp use <persona> does."
  zh: "已复制到主目录，机器人主人可以直接修改：\n{files}\n这不会开始游玩；要开始请用 /rp use <角色>。"
copied_to_server:
  en: "Copied into this ⟦server|group⟧'s library, where /rp library edit changes them:\n{files}\nThis starts nothing: /rp use <persona> does."
  zh: "已复制到本⟦服务器|群⟧的库，可用 /rp library edit 修改：\n{files}\n这不会开始游玩；要开始请用 /rp use <角色>。"
none_copied:
  en: "The library already has the examples, so nothing was changed."
  zh: "库里已经有这些示例，未作改动。"
reloaded:
  en: "Reloaded. Personas: {personas}, worlds: {worlds}."
  zh: "已重新加载 {personas} 个角色、{worlds} 个世界。"
persona_path:
  en: "persona {id}: {origin}"
  zh: "角色 {id}：{origin}"
preset_path:
  en: "preset {id}: {origin}"
  zh: "预设 {id}：{origin}"
regex_path:
  en: "regex scripts {id}: {origin}"
  zh: "正则脚本 {id}：{origin}"
player_path:
  en: "player's character {id}: {origin}"
  zh: "玩家角色 {id}：{origin}"
world_path:
  en: "world {id}: {origin}"
  zh: "世界 {id}：{origin}"
origin_home:
  en: "{file} in the home folder"
  zh: "主目录中的 {file}"
origin_bundled:
  en: "bundled example {file}"
  zh: "自带示例 {file}"
origin_built_in:
  en: "built in"
  zh: "内置"
setting:
  en: "{key} = {value} ({source}) — {about}"
  zh: "{key} = {value}（{source}）— {about}"
set_for_channel:
  en: "set for this ⟦channel|group⟧"
  zh: "本⟦频道|群⟧的设置"
set_for_server:
  en: "set for this ⟦server|group⟧"
  zh: "本⟦服务器|群⟧的设置"
by_default:
  en: "default"
  zh: "默认"
how_to_set:
  en: "Change one with /rp settings set <key> <value>; the value “default” resets it."
  zh: "用 /rp settings set <设置项> <值> 修改；值写“默认”即可恢复。"
unknown_setting:
  en: "There is no setting “{key}”.{hint} /rp settings show lists them."
  zh: "没有“{key}”这个设置项。{hint}用 /rp settings show 查看全部。"
bad_setting:
  en: "{key} was not changed. {reason}"
  zh: "{key} 未修改。{reason}"
status_playing:
  en: "Playing: {name} ({id})"
  zh: "当前角色：{name}（{id}）"
status_off:
  en: "Play is off. /rp use {id} brings {name} back."
  zh: "已停用。用 /rp use {id} 让{name}回来。"
status_locked:
  en: "The lead is locked; /rp story new starts over."
  zh: "主角已锁定；用 /rp story new 重新开始。"
status_unlocked:
  en: "The lead can be changed until the first reply."
  zh: "第一次回复之前还可以更换主角。"
status_story:
  en: "Story: {title} ({id}) · turns: {turns} · messages: {messages}"
  zh: "故事：{title}（{id}）· {turns} 回合 · {messages} 条消息"
untitled:
  en: "untitled"
  zh: "未命名"
status_worlds:
  en: "Worlds: {worlds}"
  zh: "世界：{worlds}"
status_model:
  en: "Model: {name}"
  zh: "模型：{name}"
status_demo:
  en: "Model: {name} (embedded; a demo)"
  zh: "模型：{name}（内置，仅供演示）"
status_waiting:
  en: "Messages waiting for a reply: {count}"
  zh: "等待回复的消息：{count} 条"
inspect_character:
  en: "The card, as it opens the system message (about {size} tokens):"
  zh: "系统消息开头的角色卡（约 {size} 个 token）："
inspect_system:
  en: "The system message (about {size} tokens):"
  zh: "系统消息（约 {size} 个 token）："
inspect_world:
  en: "The world in {which}:"
  zh: "{which}中的世界内容："
inspect_all:
  en: "All of {which} (about {size} of {limit} tokens):"
  zh: "{which}的全部内容（约 {size} 个 token，上限 {limit}）："
last_request:
  en: "the last request"
  zh: "上一次请求"
next_request:
  en: "a request made now"
  zh: "此刻发出的请求"
inspect_model:
  en: "Model: {name}, with a context of {context} tokens."
  zh: "模型：{name}，上下文 {context} 个 token。"
no_failure:
  en: "Nothing has failed here lately."
  zh: "这里最近没有出错。"
last_failure:
  en: "Last failure, {minutes} min ago: {advice}"
  zh: "上一次出错在 {minutes} 分钟前：{advice}"
no_lore:
  en: "No lore entry fired."
  zh: "没有触发任何条目。"
origin_server:
  en: "this ⟦server|group⟧'s own"
  zh: "本⟦服务器|群⟧自有"
set_by_card:
  en: "from {name}'s card"
  zh: "来自{name}的角色卡"
last_failure_just_now:
  en: "The last failure was just now: {advice}"
  zh: "刚刚出过错：{advice}"
operators_own:
  en: "That would show the operator's own cards or worlds, which can be played in a private chat but not read. Upload your own with /rp library import, or ask the operator to set limits.open_library_in_private."
  zh: "这会显示机器人主人的角色卡或世界；私聊里可以玩，但不能查看。请用 /rp library import 上传你自己的，或请机器人主人开启 limits.open_library_in_private。"
needs_moderator:
  en: "Only a moderator can do that here."
  zh: "这里只有管理员可以这样做。"
plugin_failed:
  en: "The plugin {name} could not do that. The operator can find the cause in the log."
  zh: "插件 {name} 未能完成此操作。运营者可以在日志中查看原因。"
no_reply:
  en: "There was no reply. {advice}"
  zh: "没有得到回复。{advice}"
