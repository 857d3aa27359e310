# Settings and start-up.
unreadable:
  en: "{file}:{line}: {reason}"
  zh: "{file}:{line}：{reason}"
bad_settings:
  en: "The settings cannot be used:\n{problems}"
  zh: "配置无法使用：\n{problems}"
bad_key:
  en: "{origin}: {key}: {reason}"
  zh: "{origin}：{key}：{reason}"
unknown_key:
  en: "warning: {origin}: “{key}” is not a known setting, and is ignored.{hint}"
  zh: "警告：{origin}：“{key}”不是已知的配置项，已忽略。{hint}"
needs_ge:
  en: "Write {limit} or more."
  zh: "请写不小于 {limit} 的数。"
needs_gt:
  en: "Write more than {limit}."
  zh: "请写大于 {limit} 的数。"
needs_le:
  en: "Write {limit} or less."
  zh: "请写不大于 {limit} 的数。"
needs_whole_number:
  en: "Write a whole number, in digits only."
  zh: "请写整数，只用数字。"
needs_number:
  en: "Write a number, with a point for decimals."
  zh: "请写数字，小数用小数点。"
needs_section:
  en: "Write its settings below it, indented, as “key: value”."
  zh: "请在它下方缩进写“键: 值”。"
needs_text:
  en: "Write one value, as text."
  zh: "请写一个文字值。"
bad_flag:
  en: "Write true or false."
  zh: "请写 true 或 false（也可写“开”或“关”）。"
bad_role:
  en: "Mention a Discord role, or give its id."
  zh: "请提及一个 Discord 身份组，或填写它的 ID。"
bad_time_zone:
  en: "Write an IANA time zone, such as Asia/Shanghai or Europe/London.{hint}"
  zh: "请写 IANA 时区，例如 Asia/Shanghai 或 Europe/London。{hint}"
bad_language:
  en: "Write en or zh."
  zh: "请写 en 或 zh。"
bad_url:
  en: "Write a whole address, such as https://example.com/v1."
  zh: "请写完整的地址，例如 https://example.com/v1。"
bad_proxy:
  en: "Write a proxy's address, such as http://127.0.0.1:7890 or socks5://127.0.0.1:1080, or none."
  zh: "请写代理的地址，例如 http://127.0.0.1:7890 或 socks5://127.0.0.1:1080；不用代理则写 none。"
damaged_weights:
  en: "{file} is damaged ({reason}). Delete it, and it will be downloaded again."
  zh: "{file} 已损坏（{reason}）。删除后会重新下载。"
bad_variable:
  en: "Write the name of a variable, such as MODEL_API_KEY, and put the secret itself in .env."
  zh: "请写变量名（例如 MODEL_API_KEY），密钥本身放在 .env 里。"
model_needs_name:
  en: "With base_url, also give the model's name."
  zh: "写了 base_url，就还需要写模型的 name。"
reply_fills_context:
  en: "Make reply_tokens at most half of context_tokens, to leave room for the prompt."
  zh: "reply_tokens 不能超过 context_tokens 的一半，要给提示词留出空间。"
missing_secret:
  en: "The variable {name} is not set. Add the line {name}=… to .env in the home folder."
  zh: "没有设置变量 {name}。请在主目录的 .env 中加一行 {name}=…。"
odd_secret:
  en: "The variable {name} holds a character that no key has, such as a curly quote. Copy it again."
  zh: "变量 {name} 含有密钥里不会出现的字符（例如中文引号）。请重新复制。"
no_platform:
  en: "No platform is configured. Run `talekeep init`, or add a discord, onebot or official_qq section to talekeep.yaml. `talekeep chat` needs no platform."
  zh: "没有配置任何平台。请运行 `talekeep init`，或在 talekeep.yaml 中加上 discord、onebot 或 official_qq。`talekeep chat` 不需要平台。"
all_platforms_failed:
  en: "Stopped, because no platform is running. The errors before this one say why."
  zh: "没有任何平台在运行，机器人已停止。原因见此前的错误。"
os_error:
  en: "The system refused: {reason}. Check that the home folder can be written."
  zh: "系统拒绝了操作：{reason}。请检查主目录是否可写。"
database_unsupported:
  en: "Write the database as sqlite:///data/talekeep.db or postgresql://user@host:5432/name. A password with signs such as @ belongs in the variable that database_password_env names."
  zh: "请把数据库写成 sqlite:///data/talekeep.db 或 postgresql://用户@主机:5432/库名。含有 @ 等符号的密码请放在 database_password_env 指定的变量里。"
postgres_failed:
  en: "PostgreSQL cannot be used ({reason}). Check that the server is running and has disk space, and the host, user, password and name in the database setting."
  zh: "PostgreSQL 无法使用（{reason}）。请检查服务是否在运行、磁盘是否已满，以及 database 配置中的主机、用户、密码和库名。"
database_too_new:
  en: "The database was written by a newer Talekeep, and was left untouched. Upgrade Talekeep."
  zh: "数据库来自更新版本的 Talekeep，未作任何改动。请升级 Talekeep。"
database_failed:
  en: "The database cannot be used ({reason}). Check the database setting, the file's permissions and the free disk space. If the file is damaged, restore a backup."
  zh: "数据库无法使用（{reason}）。请检查 database 配置、文件权限和磁盘空间；如果文件已损坏，请恢复备份。"
discord_bad_token:
  en: "Discord refused the token in {name}. Reset it in the Developer Portal, under Bot, and put the new one in .env."
  zh: "Discord 拒绝了 {name} 中的令牌。请在开发者门户的 Bot 页重置令牌，并写入 .env。"
discord_needs_intent:
  en: "Discord needs Message Content Intent. Turn it on in the Developer Portal, under Bot, and start again. From 10,000 users, Discord has to approve it, and again each year."
  zh: "Discord 要求开启 Message Content Intent。请在开发者门户的 Bot 页开启后重新启动。用户达到一万时需要 Discord 审核，此后每年一次。"
discord_unreachable:
  en: "The connection to Discord failed ({reason}). Check the network and, where Discord is blocked, set proxy in talekeep.yaml. Then start again."
  zh: "连接 Discord 失败（{reason}）。请检查网络；无法直连 Discord 时，请在 talekeep.yaml 里设置 proxy，然后重新启动。"
cannot_listen:
  en: "QQ cannot listen on {host}:{port} ({reason}). Stop the program that uses the port, or change onebot.port."
  zh: "QQ 无法监听 {host}:{port}（{reason}）。请关闭占用该端口的程序，或修改 onebot.port。"
bad_choice:
  en: "Write one of {choices}."
  zh: "请写 {choices} 之一。"
bad_channel:
  en: "Mention a text channel of this Discord server, or give its id."
  zh: "请提及本 Discord 服务器的一个文字频道，或填写它的 ID。"
bad_shards:
  en: "Write shard numbers from 0, as a range or a list, such as 0-3 or 0, 2."
  zh: "请写从 0 开始的分片编号，可以是范围或列表，例如 0-3 或 0, 2。"
shards_need_count:
  en: "Set shard_count to the number of shards in all, which is more than {shard}."
  zh: "请把 shard_count 设为分片总数，它必须大于 {shard}。"
discord_needs_shards:
  en: "Discord refused these shards. Raise discord.shard_count in every process, or remove it."
  zh: "Discord 拒绝了这组分片。请在所有进程中调大 discord.shard_count，或删除这一项。"
bad_accounts:
  en: "Write QQ numbers, in digits only."
  zh: "请写 QQ 号，只用数字。"
health_cannot_listen:
  en: "Health and metrics cannot listen on {address} ({reason}). Change health.port; the bot runs without them."
  zh: "健康检查和指标无法监听 {address}（{reason}）。请修改 health.port；机器人照常运行。"
no_plugin:
  en: "The plugin {name} is not installed, so it is left out. Install its package, or take it out of plugins in talekeep.yaml. Installed: {installed}."
  zh: "插件 {name} 未安装，已跳过。请安装它的软件包，或从 talekeep.yaml 的 plugins 中删除它。已安装：{installed}。"
plugin_broken:
  en: "The plugin {name} failed to load, so it is left out ({reason}). Update it, or take it out of plugins in talekeep.yaml."
  zh: "插件 {name} 加载失败，已跳过（{reason}）。请更新它，或从 talekeep.yaml 的 plugins 中删除它。"
