# `talekeep doctor`.
fine:
  en: "ok       {part}: {text}"
  zh: "正常  {part}：{text}"
note:
  en: "note     {part}: {text}"
  zh: "提示  {part}：{text}"
problem:
  en: "PROBLEM  {part}: {text}"
  zh: "问题  {part}：{text}"
well:
  en: "No problems found."
  zh: "没有发现问题。"
unwell:
  en: "Problems to fix: {count}."
  zh: "有 {count} 个问题需要解决。"
because:
  en: "{text} ({reason})"
  zh: "{text}（{reason}）"
no_answer:
  en: "No answer in {seconds} seconds. Check its address and the network."
  zh: "{seconds} 秒内没有回应。请检查地址和网络。"
home:
  en: "The home is {folder}."
  zh: "主目录是 {folder}。"
unknown_keys:
  en: "Unknown keys, named above: {count}. Correct or remove them."
  zh: "有 {count} 个未知的配置项（见上方）。请改正或删除。"
no_backups:
  en: "No backups are scheduled. Set backup.every_hours, such as 24."
  zh: "没有定时备份。请设置 backup.every_hours，例如 24。"
run_validate:
  en: "{summary} `talekeep validate` names each error."
  zh: "{summary} 运行 `talekeep validate` 可查看每个错误。"
database_new:
  en: "{engine} is empty, and will be set up at the first start."
  zh: "{engine} 是空的，首次启动时会自动建表。"
database_old:
  en: "{engine} will be backed up and upgraded at the next start."
  zh: "{engine} 会在下次启动时先备份再升级。"
database_current:
  en: "{engine} is up to date."
  zh: "{engine} 已是最新版本。"
read_only:
  en: "{file} cannot be written. Give this user the file and its folder."
  zh: "{file} 不可写。请把该文件及其目录的权限交给当前用户。"
damaged_database:
  en: "{file} is damaged. Bring back a backup with `talekeep restore FILE --replace`."
  zh: "{file} 已损坏。请用 `talekeep restore 文件 --replace` 恢复备份。"
little_room:
  en: "Only {megabytes} MB of the disk is free. Make room."
  zh: "磁盘只剩 {megabytes} MB。请清理空间。"
cannot_create:
  en: "This PostgreSQL user may not create tables. Make it the database's owner: ALTER DATABASE … OWNER TO …"
  zh: "这个 PostgreSQL 用户无权建表。请把它设为数据库的所有者：ALTER DATABASE … OWNER TO …"
embedded:
  en: "The embedded demo model will be used, and downloaded if need be. For real play, set model.base_url and model.name."
  zh: "将使用内置的演示模型（需要时会自动下载）。正式游玩请设置 model.base_url 和 model.name。"
answers:
  en: "{name} answers."
  zh: "{name} 可以正常回答。"
not_tried:
  en: "{name} runs on this machine, and was not tried: it is downloaded when first used."
  zh: "{name} 在本机运行，未作测试：首次使用时才会下载。"
no_ollama:
  en: "Ollama is neither running nor installed ({reason}). Install it, or give the filter a base_url."
  zh: "Ollama 既没有运行也没有安装（{reason}）。请安装它，或给相关性筛选设置 base_url。"
filter_failed:
  en: "The relevance filter's decision model failed ({reason}). Check its base_url, name and key."
  zh: "相关性筛选的判定模型出错（{reason}）。请检查它的 base_url、name 和密钥。"
signed_in:
  en: "Signed in as {name}."
  zh: "已登录为 {name}。"
interactions_endpoint:
  en: "Slash commands go to a web address instead of the bot. Clear Interactions Endpoint URL in the Developer Portal, under General Information."
  zh: "斜杠命令被发往一个网址，而不是机器人。请在开发者门户的 General Information 页清空 Interactions Endpoint URL。"
no_server:
  en: "The bot is in no server. Invite it: {link}"
  zh: "机器人还没有加入任何服务器。请邀请它：{link}"
more_servers:
  en: "Only the first {count} servers were checked."
  zh: "只检查了前 {count} 个服务器。"
server_fine:
  en: "“{server}” grants every permission that is needed."
  zh: "“{server}”已授予所需的全部权限。"
server_lacks:
  en: "“{server}” does not grant {missing}. Add that to the bot's role, or invite it again: {link}"
  zh: "“{server}”没有授予 {missing}。请给机器人的身份组加上，或重新邀请：{link}"
channels_lack:
  en: "In “{server}”, the bot is denied {missing} in {channels}. To play there, allow it under Edit Channel, Permissions."
  zh: "在“{server}”的 {channels} 中，机器人没有 {missing} 权限。要在那里游玩，请在“编辑频道 → 权限”中允许。"
onebot:
  en: "The port is free. Point the client at {address}, with the token in {name}."
  zh: "端口可用。请让客户端连接 {address} ，Token 填 {name} 的值。"
port_in_use:
  en: "Talekeep is running, and the port is probably its own. If it is not: {text}"
  zh: "Talekeep 正在运行，端口多半是它自己在用。如果不是：{text}"
not_running:
  en: "No running bot answers at {address}."
  zh: "{address} 上没有正在运行的机器人。"
connected:
  en: "The running bot is connected to {name}."
  zh: "运行中的机器人已连上 {name}。"
waiting:
  en: "The running bot is waiting for {name}. Check the network; its log says more."
  zh: "运行中的机器人正在等待 {name}。请检查网络，详情见日志。"
no_client:
  en: "No QQ client is connected to the running bot. Check that NapCat is signed in, and its WebSocket client's address and token."
  zh: "没有 QQ 客户端连上运行中的机器人。请检查 NapCat 是否已登录，以及 WebSocket 客户端的地址和 Token。"
stopped:
  en: "In the running bot, {name} has stopped. Its log says why; fix that, and restart it."
  zh: "运行中的机器人里，{name} 已停止。原因见日志；解决后请重启。"
loads:
  en: "{name} loads."
  zh: "{name} 可以正常加载。"

# Models.
not_listed:
  en: "The provider does not list “{name}”. The nearest names are {names}."
  zh: "服务商的列表里没有“{name}”。最接近的名称有 {names}。"
context_too_long:
  en: "The server gives this model {served} tokens, but context_tokens is {ours}. {effect} Set context_tokens to {fitting}, or raise the server's. {fix}"
  zh: "服务端只给这个模型 {served} 个 token，而 context_tokens 是 {ours}。{effect}请把 context_tokens 设为 {fitting}，或调高服务端的上限。{fix}"
cuts_silently:
  en: "It silently cuts a longer prompt, so characters would forget their cards."
  zh: "更长的提示词会被悄悄截断，角色会因此忘记自己的设定。"
overflows:
  en: "A long story would be refused, or cut."
  zh: "故事变长后，请求会被拒绝或截断。"
raise_context_ollama:
  en: "Start Ollama with OLLAMA_CONTEXT_LENGTH=32768, or set the context length in its app."
  zh: "启动 Ollama 时设置 OLLAMA_CONTEXT_LENGTH=32768，或在它的应用里调整上下文长度。"
raise_context_llama_cpp:
  en: "Start llama-server with a larger --ctx-size, such as 32768."
  zh: "启动 llama-server 时加大 --ctx-size，例如 32768。"
raise_context_lm_studio:
  en: "In LM Studio, load the model with a larger Context Length."
  zh: "在 LM Studio 里用更大的 Context Length 加载模型。"
raise_context_other:
  en: "Give the model more in its server's settings, or choose one that takes more."
  zh: "可以在服务端的设置里调高，或换用上下文更长的模型。"
ollama_temperature:
  en: "Ollama samples at a temperature of 1 when none is sent, whatever the Modelfile says. If replies wander, set temperature, such as 0.7."
  zh: "未指定时，Ollama 一律按温度 1 采样，不看 Modelfile。如果回复跑偏，请设置 temperature，例如 0.7。"

# Routes.
direct:
  en: "Reached directly: {parts}."
  zh: "直连：{parts}。"
through:
  en: "Reached through {proxy}, from {origin}: {parts}."
  zh: "经 {proxy}（来自 {origin}）：{parts}。"
system_settings:
  en: "the system's settings"
  zh: "系统设置"
proxy_down:
  en: "{route} Nothing listens there. Start the proxy, correct its address, or set proxy to none."
  zh: "{route}但该地址上没有代理在运行。请启动代理、改正地址，或把 proxy 设为 none。"
proxy_fails:
  en: "{route} Nothing gets through it ({reason}). Check its kind (http or socks5), its name and password, and that it can reach those hosts."
  zh: "{route}但请求无法通过（{reason}）。请检查代理的类型（http 或 socks5）、用户名和密码，并确认它能连上这些主机。"
bad_proxy:
  en: "The proxy in {origin} cannot be used. {fix}"
  zh: "{origin} 里的代理无法使用。{fix}"
