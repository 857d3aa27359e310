# The panel's pages for running the bot.

# The navigation.
imports:
  en: "Import"
  zh: "导入"
health:
  en: "Health"
  zh: "运行状况"
usage:
  en: "Usage"
  zh: "用量"
limits:
  en: "Limits"
  zh: "限额"
backups:
  en: "Backups"
  zh: "备份"
settings:
  en: "Settings"
  zh: "设置"
setup:
  en: "Set-up"
  zh: "初始设置"
library:
  en: "Library"
  zh: "库"

# Saving.
awaits_restart:
  en: "Saved changes take effect when the bot restarts."
  zh: "已保存的更改将在机器人重启后生效。"
awaits_start:
  en: "Saved changes are not in use yet."
  zh: "已保存的更改尚未生效。"
restart_now:
  en: "Restart now"
  zh: "立即重启"
apply:
  en: "Use them now"
  zh: "立即生效"
unsaved:
  en: "Nothing was saved."
  zh: "未保存任何更改。"
see_marked:
  en: "The marked fields say why."
  zh: "原因见标红的项。"
key_not_kept:
  en: "A key is never sent back to a page, so type it again."
  zh: "密钥不会回传到页面，请重新输入。"
key_saved:
  en: "Saved, and never shown"
  zh: "已保存，不会显示"
key_is_set:
  en: "Kept as `{name}`. Leave this empty to keep it, or type a new one."
  zh: "保存在 `{name}` 中。留空则保持不变，也可以输入新的。"
key_is_unset:
  en: "It is kept in `.env` on this machine, and never shown again."
  zh: "它会保存在本机的 `.env` 中，之后不再显示。"
remove_key:
  en: "Remove the saved one"
  zh: "移除已保存的"
on:
  en: "On"
  zh: "开启"
off:
  en: "Off"
  zh: "关闭"
default_is:
  en: "Default ({value})"
  zh: "默认（{value}）"
not_set:
  en: "Not set"
  zh: "未设置"
settings_lede:
  en: "These are kept in talekeep.yaml. Saving here leaves the file's comments as they are."
  zh: "这些设置保存在 talekeep.yaml 中。在这里保存不会丢失文件里的注释。"
shelf_running:
  en: "Running"
  zh: "运行"
shelf_models:
  en: "Models and money"
  zh: "模型与开销"
shelf_platforms:
  en: "Platforms"
  zh: "平台"
shelf_memory:
  en: "Memory and simulation"
  zh: "记忆与模拟"
general:
  en: "General"
  zh: "常规"
general_about:
  en: "Language, time zone, proxy, database and plugins."
  zh: "语言、时区、代理、数据库和插件。"
add:
  en: "Add"
  zh: "添加"
new_name:
  en: "A new name"
  zh: "新名称"
new_id:
  en: "A server's id"
  zh: "服务器 ID"
turn_on:
  en: "Turn on"
  zh: "开启"
turn_off:
  en: "Turn off"
  zh: "关闭"
turn_off_sure:
  en: "Remove these settings? A saved key stays in .env."
  zh: "要移除这些设置吗？已保存的密钥仍留在 .env 中。"
empty_is_default:
  en: "An empty field takes its default."
  zh: "留空的项使用默认值。"
panel_needs_process:
  en: "These take effect only when the `talekeep` process itself is started again."
  zh: "这些设置要在 `talekeep` 进程本身重新启动后才会生效。"

# The first run.
step_model:
  en: "Model"
  zh: "模型"
step_test:
  en: "Test"
  zh: "测试"
step_platforms:
  en: "Platforms"
  zh: "平台"
step_start:
  en: "Start"
  zh: "启动"
back:
  en: "Back"
  zh: "返回"
providers_title:
  en: "Who will tell the story?"
  zh: "由谁来讲故事？"
providers_lede:
  en: "Talekeep needs a language model to play its characters. Choose where yours comes from."
  zh: "Talekeep 需要一个语言模型来扮演角色。请选择模型的来源。"
has_model:
  en: "The default model is now {name}. Choosing here takes its place."
  zh: "当前的默认模型是 {name}。在这里选择会替换它。"
providers_hosted:
  en: "A provider, with a key"
  zh: "服务商（需要密钥）"
providers_local:
  en: "On your own machine"
  zh: "在你自己的机器上"
providers_other:
  en: "Something else"
  zh: "其他"
provider_lede:
  en: "Talekeep will ask it which models it has. Nothing is saved until you choose one."
  zh: "Talekeep 会向它查询有哪些模型。在你选定之前不会保存任何内容。"
embedded_lede:
  en: "A small model that needs no account."
  zh: "一个不需要账号的小模型。"
embedded_about:
  en: "It runs on this machine, and about 3 GB are downloaded when the bot first starts. It is slow and records no facts, so it is for a first look and not for real play."
  zh: "它在本机运行，机器人首次启动时会下载约 3 GB。它速度慢，也不记录事实，适合初步体验，不适合正式游玩。"
use_embedded:
  en: "Use the demo model"
  zh: "使用演示模型"
api_key:
  en: "API key"
  zh: "API 密钥"
key_may_stay:
  en: "Leave this empty to use the saved key, at the same address."
  zh: "地址不变时，留空即可沿用已保存的密钥。"
key_optional:
  en: "Leave this empty if it needs none. A key is never shown again."
  zh: "不需要密钥则留空。密钥之后不再显示。"
through_proxy:
  en: "Reach it through a proxy"
  zh: "通过代理连接"
proxy:
  en: "Proxy"
  zh: "代理"
proxy_hint:
  en: "Discord and your other connections will use it too."
  zh: "Discord 和其他连接也会使用它。"
list_models:
  en: "List its models"
  zh: "列出模型"
offer_gone:
  en: "Choose the provider again: its answer is no longer kept."
  zh: "请重新选择服务商：之前的查询结果已不再保留。"
model_title:
  en: "Choose a model"
  zh: "选择模型"
model_lede:
  en: "You can add others later, for moderators to choose from."
  zh: "之后还可以添加其他模型，供管理员选择。"
no_list_hint:
  en: "Go back to correct the address or to add a proxy, or type the model's name."
  zh: "可以返回修改地址或添加代理，也可以直接输入模型名称。"
context_of:
  en: "{tokens} tokens of context"
  zh: "上下文 {tokens} token"
price_of:
  en: "${input} in and ${output} out, for a million"
  zh: "每百万输入 ${input}，输出 ${output}"
other_name:
  en: "Or type a name"
  zh: "或者输入名称"
context_hint:
  en: "Left empty, it is what the provider states, up to {largest}, or else {usual}. A long story fills it, and each turn then pays for all of it."
  zh: "留空则采用服务商给出的值（最多 {largest}），未给出时为 {usual}。长篇故事会把它填满，之后每个回合都要为全部内容付费。"
claude_api:
  en: "API, if the model is Claude"
  zh: "API（仅当模型是 Claude 时）"
save_and_test:
  en: "Save and test"
  zh: "保存并测试"
test_title:
  en: "Test the model"
  zh: "测试模型"
cramped:
  en: "This context is too short for large cards. Raise it in the model's server, and then in the settings here."
  zh: "这个上下文对大型角色卡来说太短。请先在模型的服务端调大，再到这里的设置中调大。"
answers_title:
  en: "Does it answer?"
  zh: "它能回答吗？"
ask_it:
  en: "Ask it"
  zh: "问问看"
scene_title:
  en: "Can it keep a story straight?"
  zh: "它能把故事讲对吗？"
scene_about:
  en: "It plays three turns at an inn, with a haircut, a payment and a horse to remember. That takes about 15,000 tokens."
  zh: "它会在一家旅店里演三个回合：剪一次头发，付一笔钱，记住一匹马。大约消耗 15,000 token。"
play_scene:
  en: "Play the scene"
  zh: "试演一段"
no_scene_for_embedded:
  en: "To try the demo model, run `talekeep doctor --play`, which downloads it."
  zh: "要试演演示模型，请运行 `talekeep doctor --play`，它会下载该模型。"
to_platforms:
  en: "Next: platforms"
  zh: "下一步：平台"
another_model:
  en: "Choose another model"
  zh: "换一个模型"
platforms_lede:
  en: "Connect one platform or several. Each is checked as soon as you save it."
  zh: "可以连接一个或多个平台。保存后会立即检查。"
to_start:
  en: "Next: start"
  zh: "下一步：启动"
no_platform_yet:
  en: "Go on without one"
  zh: "暂不连接"
other_platforms:
  en: "Other platforms"
  zh: "其他平台"
howto_discord:
  en: "Create an application at https://discord.com/developers/applications\nUnder Bot, turn on Message Content Intent, and copy the token.\nSave the token here, and then invite the bot to your server."
  zh: "在 https://discord.com/developers/applications 创建一个应用。\n在 Bot 页开启 Message Content Intent，并复制令牌。\n在这里保存令牌，然后把机器人邀请到你的服务器。"
howto_onebot:
  en: "Install NapCat, and sign in with the bot's QQ account.\nIn its network settings, add a WebSocket client with the address `{address}` and the token below.\nSave here. NapCat connects once the bot has started."
  zh: "安装 NapCat，并登录机器人的 QQ 账号。\n在它的网络配置里新建 WebSocket 客户端，地址填 `{address}`，Token 填下方的令牌。\n在这里保存。机器人启动后 NapCat 就会连上。"
howto_official_qq:
  en: "Create a bot at https://q.qq.com and copy its AppID and AppSecret.\nIf its page there has a list of IP addresses, add this machine's.\nSave here, and then add the bot to a QQ group."
  zh: "在 https://q.qq.com 创建机器人，并复制它的 AppID 和 AppSecret。\n如果机器人页面有 IP 白名单，请加入本机的公网 IP。\n在这里保存，然后把机器人加入 QQ 群。"
new_token:
  en: "This one was just made for you. Copy it into NapCat before you save, since it is never shown again."
  zh: "这是刚为你生成的令牌。保存前请先复制到 NapCat，之后不再显示。"
save_and_check:
  en: "Save and check"
  zh: "保存并检查"
invite:
  en: "Invite the bot"
  zh: "邀请机器人"
start_title:
  en: "Before the doors open"
  zh: "开门之前"
about_ids:
  en: "The cap is for the whole bot. An id is a QQ group's number, or a Discord server's (Copy Server ID, in Developer Mode). Any that is turned away appears under Limits, where you can allow it."
  zh: "限额针对整个机器人。ID 指 QQ 群号，或 Discord 服务器 ID（开发者模式下可复制）。被拒绝的会出现在“限额”页，可以在那里允许。"
without_platform:
  en: "No platform is connected, so there is no bot to start yet. You can still build your library here, and play with `talekeep chat`."
  zh: "还没有连接平台，因此暂时没有可启动的机器人。你仍可以在这里整理库，并用 `talekeep chat` 游玩。"
start:
  en: "Start the bot"
  zh: "启动机器人"
finish:
  en: "Finish"
  zh: "完成"

# Health.
state_playing:
  en: "The bot is playing"
  zh: "机器人正在运行"
state_playing_about:
  en: "To begin a story, type `/rp use mira` in a channel."
  zh: "在频道里输入 `/rp use mira` 即可开始一个故事。"
state_partly:
  en: "Not everything is connected"
  zh: "部分连接尚未就绪"
state_partly_about:
  en: "The bot plays wherever it can, and this page follows along."
  zh: "机器人会在已连接的地方照常运行，本页会自动更新。"
state_starting:
  en: "The bot is starting"
  zh: "机器人正在启动"
state_starting_about:
  en: "This takes a few seconds, or some minutes if a model has to be downloaded."
  zh: "通常只需几秒；如需下载模型，则要几分钟。"
state_standing_by:
  en: "The bot is not running"
  zh: "机器人未在运行"
state_standing_by_about:
  en: "Nobody is answered in the chats. This panel still works."
  zh: "聊天里不会有人得到回复。本面板仍可使用。"
restart:
  en: "Restart"
  zh: "重启"
stop:
  en: "Stop"
  zh: "停止"
stop_sure:
  en: "Stop answering in every chat? The panel stays up."
  zh: "要停止在所有聊天中回复吗？面板会继续运行。"
busy:
  en: "An import or a backup is under way. Try again when it is done."
  zh: "正在导入或备份。请等它完成后再试。"
connect_platform:
  en: "Connect a platform"
  zh: "连接平台"
all_failed:
  en: "The bot has stopped, because no platform could run. The failures below say why."
  zh: "没有任何平台能够运行，机器人已停止。原因见下方的故障记录。"
connected:
  en: "Connected"
  zh: "已连接"
waiting:
  en: "Waiting"
  zh: "等待中"
stopped:
  en: "Stopped"
  zh: "已停止"
no_client:
  en: "No client has connected. Check that NapCat is signed in, and that its WebSocket client has the token and the address `{address}`."
  zh: "还没有客户端连上。请检查 NapCat 是否已登录，以及它的 WebSocket 客户端是否填了令牌和地址 `{address}`。"
see_failures:
  en: "If this lasts, the failures below say why."
  zh: "若持续如此，原因见下方的故障记录。"
load_writing:
  en: "Turns being written"
  zh: "正在生成的回合"
load_queued:
  en: "Requests waiting"
  zh: "排队的请求"
load_unsent:
  en: "Messages to send"
  zh: "待发送的消息"
failures:
  en: "Recent failures"
  zh: "最近的故障"
failures_about:
  en: "The log's warnings and errors since this process began."
  zh: "本进程启动以来日志中的警告和错误。"
no_failures:
  en: "Nothing has gone wrong"
  zh: "没有故障记录"
error:
  en: "Error"
  zh: "错误"
warning:
  en: "Warning"
  zh: "警告"
times:
  en: "{count} times"
  zh: "共 {count} 次"
checks:
  en: "Checks"
  zh: "检查"
checks_about:
  en: "Everything that `talekeep doctor` tries, on the saved settings. Each model gets one short request."
  zh: "对已保存的设置执行 `talekeep doctor` 的全部检查。每个模型会收到一条简短的请求。"
run_checks:
  en: "Run the checks"
  zh: "开始检查"
check_again:
  en: "Check again"
  zh: "重新检查"
checking:
  en: "Checking…"
  zh: "正在检查…"
reload:
  en: "See how far it is"
  zh: "查看进度"
level_fine:
  en: "Fine"
  zh: "正常"
level_note:
  en: "Note"
  zh: "提示"
level_problem:
  en: "Problem"
  zh: "问题"

# Usage.
usage_lede:
  en: "Every request to a model, and what it cost."
  zh: "发给模型的每一次请求，以及它的花费。"
all_servers:
  en: "Show all servers"
  zh: "查看所有服务器"
period:
  en: "Period"
  zh: "时间范围"
days:
  en: "{count} days"
  zh: "{count} 天"
measure:
  en: "Measure"
  zh: "指标"
measure_money:
  en: "Cost"
  zh: "费用"
measure_tokens:
  en: "Tokens"
  zh: "Token"
measure_calls:
  en: "Requests"
  zh: "请求"
measure_turns:
  en: "Turns"
  zh: "回合"
cached:
  en: "Prompts cached"
  zh: "提示词缓存率"
failed_calls:
  en: "Failed"
  zh: "失败"
estimated:
  en: "Some tokens are estimates, since the provider did not count them."
  zh: "部分 token 数为估算值，因为服务商没有给出。"
no_prices:
  en: "Give the model its price, to see the cost too."
  zh: "为模型填写价格后，还能看到费用。"
no_usage:
  en: "No model was asked in this time"
  zh: "这段时间没有调用过模型"
no_usage_hint:
  en: "Charts appear here with the first reply."
  zh: "有了第一条回复，这里就会出现图表。"
by_day:
  en: "By day"
  zh: "按日期"
by_server:
  en: "By server"
  zh: "按服务器"
by_purpose:
  en: "By purpose"
  zh: "按用途"
by_model:
  en: "By model"
  zh: "按模型"
chart_about:
  en: "A bar for each day, divided by purpose. The figures follow as a table."
  zh: "每天一根柱，按用途分段。数字见后面的表格。"
as_table:
  en: "The figures"
  zh: "具体数字"
day:
  en: "Day"
  zh: "日期"
the_rest:
  en: "The rest"
  zh: "其余"
own_calls:
  en: "Outside any server"
  zh: "不属于任何服务器"
for_reply:
  en: "Replies"
  zh: "回复"
for_sidecar:
  en: "Recording facts"
  zh: "记录事实"
for_summary:
  en: "Summaries"
  zh: "摘要"
for_recap:
  en: "Recaps"
  zh: "前情提要"
for_joining:
  en: "Joining in unasked"
  zh: "主动插话"
for_silence:
  en: "Breaking a silence"
  zh: "打破沉默"
for_seeing:
  en: "Describing pictures"
  zh: "描述图片"
for_hearing:
  en: "Voice messages"
  zh: "语音转文字"
for_speech:
  en: "Reading aloud"
  zh: "朗读"
for_drawing:
  en: "Drawing"
  zh: "绘图"
for_draft:
  en: "Drafting cards"
  zh: "起草角色卡"
for_embedding:
  en: "Embeddings"
  zh: "嵌入"
for_filter:
  en: "Relevance filter"
  zh: "相关性过滤"
for_leader:
  en: "Simulation: leader"
  zh: "模拟：主管"
for_actor:
  en: "Simulation: actors"
  zh: "模拟：演员"
for_writer:
  en: "Simulation: writer"
  zh: "模拟：执笔人"
for_trial:
  en: "Trying a persona"
  zh: "试聊角色"
for_other:
  en: "Other"
  zh: "其他"

# Limits.
change_limits:
  en: "Change caps and lists"
  zh: "修改限额和名单"
cap_overall:
  en: "The whole bot, today"
  zh: "整个机器人（今日）"
cap_server:
  en: "Each server, a day"
  zh: "每个服务器（每日）"
cap_player:
  en: "Each player, a day"
  zh: "每位玩家（每日）"
no_cap:
  en: "No cap"
  zh: "不限"
who_may_play:
  en: "Who may play"
  zh: "谁可以游玩"
servers_open:
  en: "Any server or group may."
  zh: "任何服务器和群都可以。"
servers_listed:
  en: "Only the servers and groups on your list may ({count})."
  zh: "只有名单上的服务器和群可以（{count} 个）。"
servers_closed:
  en: "No server or group may."
  zh: "任何服务器和群都不可以。"
private_open:
  en: "Anyone may play in private."
  zh: "任何人都可以私聊游玩。"
private_listed:
  en: "Only the people on your list may play in private ({count})."
  zh: "只有名单上的人可以私聊游玩（{count} 位）。"
private_closed:
  en: "Nobody may play in private."
  zh: "任何人都不可以私聊游玩。"
allowed:
  en: "Allowed"
  zh: "已允许"
turned_away:
  en: "Turned away"
  zh: "已被拒绝"
not_listed:
  en: "Not on the list"
  zh: "不在名单上"
has_own_caps:
  en: "Own caps"
  zh: "单独限额"
own_caps:
  en: "Set its caps"
  zh: "设置限额"
allow:
  en: "Allow"
  zh: "允许"
disallow:
  en: "Take off the list"
  zh: "移出名单"
today:
  en: "Requests today: {calls} · tokens: {tokens}"
  zh: "今日请求 {calls} 次 · {tokens} token"
search_guests:
  en: "Search by name or id"
  zh: "按名称或 ID 搜索"
no_guests:
  en: "Nobody has come yet"
  zh: "还没有人来过"
no_guests_hint:
  en: "Servers appear here once they play, or are turned away."
  zh: "服务器开始游玩或被拒绝后，就会出现在这里。"

# Backups.
backups_lede:
  en: "Each is a zip of every story, the library and the settings. It holds no keys."
  zh: "每份备份都是一个 zip，包含所有故事、库和设置，不含密钥。"
back_up:
  en: "Back up now"
  zh: "立即备份"
backing_up:
  en: "Backing up. Play goes on meanwhile."
  zh: "正在备份，游玩不受影响。"
plan:
  en: "While the bot runs, it makes one every {hours} h and keeps the last {keep}."
  zh: "机器人运行期间每 {hours} 小时备份一次，保留最近 {keep} 份。"
no_plan:
  en: "No backups are scheduled."
  zh: "尚未设置定时备份。"
change_plan:
  en: "Change the schedule"
  zh: "修改计划"
backup_talekeep:
  en: "On request"
  zh: "手动"
backup_scheduled:
  en: "Scheduled"
  zh: "定时"
backup_salvaged:
  en: "From a damaged database"
  zh: "来自损坏的数据库"
download:
  en: "Download"
  zh: "下载"
delete_backup_sure:
  en: "Delete this backup for good?"
  zh: "要永久删除这份备份吗？"
backup_deleted:
  en: "The backup is deleted."
  zh: "备份已删除。"
no_backups:
  en: "There is no backup yet"
  zh: "还没有备份"
restoring:
  en: "Bringing one back"
  zh: "恢复备份"
restoring_about:
  en: "A restore replaces the database, so it is done with Talekeep closed: run `talekeep restore FILE --replace` in its folder. `talekeep verify FILE` checks a backup and changes nothing."
  zh: "恢复会替换数据库，因此要先退出 Talekeep，再在它的目录里运行 `talekeep restore FILE --replace`。`talekeep verify FILE` 只校验备份，不做任何改动。"

# Imports.
imports_lede:
  en: "Cards, books, presets and chats, for this ⟦server|group⟧ alone."
  zh: "导入角色卡、世界书、预设和聊天记录，仅供本⟦服务器|群⟧使用。"
imports_own:
  en: "Cards, books, presets and chats. Every server can use what you add to this library."
  zh: "导入角色卡、世界书、预设和聊天记录。加入这个库的内容，所有服务器都能使用。"
chats_go_to:
  en: "Chats become stories in"
  zh: "聊天记录导入到"
drop_here:
  en: "Drop files or a folder here"
  zh: "把文件或文件夹拖到这里"
drop_what:
  en: "PNG, CHARX, JSON, JSONL or zips of them, up to {mib} MiB at a time."
  zh: "支持 PNG、CHARX、JSON、JSONL 及其 zip，每次最多 {mib} MiB。"
choose_files:
  en: "Choose files"
  zh: "选择文件"
import:
  en: "Import"
  zh: "导入"
sending:
  en: "Sending…"
  zh: "正在上传…"
importing:
  en: "Reading the files…"
  zh: "正在读取文件…"
importing_of:
  en: "Importing: {done} of {total} files"
  zh: "正在导入：{done} / {total} 个文件"
no_files:
  en: "No file arrived. Choose at least one."
  zh: "没有收到文件。请至少选择一个。"
too_many_files:
  en: "That is more than {most} files. Send fewer at a time."
  zh: "文件超过 {most} 个。请分批上传。"
upload_broke:
  en: "The upload broke off, and nothing was imported. Try again."
  zh: "上传中断，未导入任何内容。请重试。"
report:
  en: "What came of it"
  zh: "导入结果"
play_story:
  en: "Play it now"
  zh: "现在游玩"
play_story_sure:
  en: "Switch the channel to this story? The present one is kept."
  zh: "要把频道切换到这个故事吗？当前的故事会保留。"
became_card:
  en: "Persona"
  zh: "角色"
became_world:
  en: "World"
  zh: "世界"
became_preset:
  en: "Preset"
  zh: "预设"
became_regex:
  en: "Scripts"
  zh: "脚本"
became_player:
  en: "Character"
  zh: "玩家角色"
became_story:
  en: "Story"
  zh: "故事"
became_unchanged:
  en: "Already here"
  zh: "已存在"
became_skipped:
  en: "Skipped"
  zh: "已跳过"
became_failed:
  en: "Failed"
  zh: "失败"
count_lore_entries:
  en: "lore entries: {count}"
  zh: "设定条目 {count} 条"
count_alternate_greetings:
  en: "other greetings: {count}"
  zh: "备选开场白 {count} 条"
count_messages:
  en: "messages: {count}"
  zh: "消息 {count} 条"
