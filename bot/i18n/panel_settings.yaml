# The settings' forms. An entry is “label | help”. Without the bar, the help is the field's docstring.
Settings.language:
  en: "Language"
  zh: "语言 | 机器人自身消息所用的语言。"
Settings.persona:
  en: "Default persona"
  zh: "默认角色 | 未指定角色时由谁出场。留空则使用标记为 default 的角色卡。"
Settings.time_injection:
  en: "Tell the model the real time"
  zh: "告知模型真实时间 | 告诉模型真实的日期时间、聊天名称和发言者的 ID。"
Settings.time_zone:
  en: "Time zone"
  zh: "时区 | IANA 时区，例如 Asia/Shanghai。留空则使用本机时区。"
Settings.state_persistence:
  en: "Remember a card's output fields"
  zh: "记住角色卡的输出字段 | 把角色卡上一次的 outputFormat 字段再提供给它。"
Settings.templates:
  en: "Templates that may run"
  zh: "允许运行的模板 | 运行哪些 EJS 模板：own 仅限你自己的库，all 包括上传的，none 都不运行。"
Settings.plugins:
  en: "Plugins"
  zh: "插件 | 要加载的已安装插件的名称，按顺序填写。"
Spending.model:
  en: "Model"
  zh: "模型 | 默认模型。"
Spending.models:
  en: "More models"
  zh: "更多模型 | 供管理员选择的其他模型，各有一个名称。"
Spending.presets:
  en: "Ways of sampling"
  zh: "采样方式 | 供管理员选择的采样方式，各有一个名称。"
Spending.limits:
  en: "Caps and allow-lists"
  zh: "限额与白名单 | 频率限制、每日限额和白名单。"
Spending.currency:
  en: "Currency sign"
  zh: "货币符号 | 写在金额前面的符号。"
Remembering.recall:
  en: "Recall | How characters search a long story's past."
  zh: "回忆 | 角色如何检索长篇故事的过往。"
Remembering.embedding:
  en: "Embedding model"
  zh: "嵌入模型 | 有了它，回忆除了按字词，还会按语义排序。"
Remembering.embeddings:
  en: "More embedding models"
  zh: "更多嵌入模型 | 其他嵌入模型，名称由你决定。"
Simulating.simulation:
  en: "Simulation | The models and limits of simulations."
  zh: "模拟 | 世界模拟所用的模型和限制。"
Operation.database:
  en: "Database | A SQLite file in the home, or postgresql://user@host:5432/name. Stories and sign-ins do not move with it: restore a backup into the new one."
  zh: "数据库 | 主目录下的 SQLite 文件，或 postgresql://user@host:5432/name。故事和登录状态不会随之迁移：请把备份恢复到新数据库。"
Operation.database_password_env:
  en: "PostgreSQL's password"
  zh: "PostgreSQL 密码 |"
Operation.story_cache_mib:
  en: "Memory for stories, in MiB | Recall's index gets half as much again."
  zh: "故事占用的内存（MiB） | 回忆索引另外再占它的一半。"
Operation.log_story_text:
  en: "Allow story text in the log"
  zh: "允许日志包含故事文本 | 同时记录意外错误和服务商的消息，其中可能引用故事内容。"
Operation.proxy:
  en: "Proxy"
  zh: "代理 | 对外连接所用的 HTTP 或 SOCKS 代理，none 表示不用。留空则使用系统代理。"
Operation.discord:
  en: "Discord | A bot in Discord's servers and private chats."
  zh: "Discord | 在 Discord 服务器和私聊中运行。"
Operation.onebot:
  en: "QQ (NapCat) | QQ through a client such as NapCat."
  zh: "QQ（NapCat） | 通过 NapCat 等客户端接入 QQ。"
Operation.official_qq:
  en: "Official QQ bot | A bot registered on QQ's open platform."
  zh: "QQ 官方机器人 | 在 QQ 开放平台注册的机器人。"
Operation.backup:
  en: "Backups | When they are made, and how many are kept."
  zh: "备份 | 何时备份，保留多少份。"
Operation.health:
  en: "Health and metrics | Addresses for a probe and for Prometheus."
  zh: "健康检查与指标 | 供探针和 Prometheus 访问的地址。"
Operation.panel:
  en: "This panel | Where it listens, and its public address."
  zh: "本面板 | 监听的位置和公开地址。"
PanelSettings.host:
  en: "Listen on"
  zh: "监听地址 | 面板监听的地址。"
PanelSettings.port:
  en: "Port"
  zh: "端口 | 面板监听的端口。"
PanelSettings.public_url:
  en: "Public address"
  zh: "公开地址 | 位于反向代理之后时，浏览器访问面板所用的地址。"
ModelSettings.base_url:
  en: "Address | The provider's address. Without it, the default model is the embedded demo, and a further model is at the default's provider."
  zh: "地址 | 服务商的地址。留空时，默认模型为内置演示模型，其他模型则沿用默认模型的服务商。"
ModelSettings.name:
  en: "Model's name"
  zh: "模型名称 | 服务商对该模型的称呼。"
ModelSettings.api_key_env:
  en: "API key"
  zh: "API 密钥 |"
ModelSettings.proxy:
  en: "Own proxy"
  zh: "单独的代理 | 此模型专用的代理，none 表示直连。"
ModelSettings.context_tokens:
  en: "Context, in tokens"
  zh: "上下文（token） | 提示词与回复之和。默认 16000，Ollama 为 4096。"
ModelSettings.reply_tokens:
  en: "Longest reply, in tokens"
  zh: "回复上限（token） | 限制回复及其推理的长度。留空则为上下文的一半，最多 8000。"
ModelSettings.inline_reasoning:
  en: "Reasons without a tag"
  zh: "推理不带起始标签 | 模型推理时是否不带起始标签。不设置则自动检测。"
ModelSettings.timeout_seconds:
  en: "Time for a reply, in seconds"
  zh: "回复时限（秒） | 含重试和排队时间。默认 180，本地服务为 600。"
ModelSettings.stall_seconds:
  en: "Longest silence, in seconds"
  zh: "无输出时限（秒） | 默认 60；首次输出前为 120，本地服务为 300。"
ModelSettings.retries:
  en: "Retries"
  zh: "重试次数 | 遇到可能自行恢复的故障时重试。"
ModelSettings.state:
  en: "Recording facts | inline records them with the reply, sidecar in a second request, and off not at all."
  zh: "事实的记录方式 | inline 随回复记录，sidecar 另发一次请求，off 不记录。"
ModelSettings.summaries:
  en: "Summaries"
  zh: "摘要 | 是否为较早的历史生成摘要。除内置模型外默认开启。"
ModelSettings.threads:
  en: "Cores"
  zh: "核心数 | 内置模型可以使用的 CPU 核心数。"
ModelSettings.concurrency:
  en: "Requests at once"
  zh: "并发请求数 | 同时发往该地址的请求数。默认 100，已知的本地服务为 1 到 4。"
ModelSettings.queue:
  en: "Requests that may wait | Beyond this many, a request is refused."
  zh: "排队请求数 | 超过此数量的请求会被拒绝。"
ModelSettings.fallback:
  en: "Fallback | The name of another of your models, or default, to ask when this one fails."
  zh: "备用模型 | 此模型失败时改用的另一个模型的名称，或 default。"
ModelSettings.price:
  en: "Price"
  zh: "价格 | 有了价格，用量就能按金额显示和限制。"
ModelSettings.api:
  en: "API"
  zh: "API | 使用哪种 API。不设置则由地址决定。"
ModelSettings.cache:
  en: "Claude's prompt cache"
  zh: "Claude 的提示词缓存 | Claude 保留提示词的时长：short 为 5 分钟，long 为 1 小时，off 为不缓存。"
Sampling.temperature:
  en: "Temperature"
  zh: "温度 | 仅在设置后才发送。"
Sampling.top_p:
  en: "Top P"
  zh: "Top P | 仅在设置后才发送。"
Sampling.thinking:
  en: "Reasoning"
  zh: "推理 | 开启或关闭推理。"
Sampling.extra_body:
  en: "Further request fields | As JSON, such as {{\"top_k\": 40}}."
  zh: "附加请求字段 | JSON 格式，例如 {{\"top_k\": 40}}。"
Price.input:
  en: "Prompt"
  zh: "提示词 | 每百万提示词 token 的价格。"
Price.cached_input:
  en: "Cached prompt | For a million that the provider had cached. Without it, as the prompt's."
  zh: "缓存命中 | 每百万已缓存 token 的价格。留空则同提示词。"
Price.output:
  en: "Reply"
  zh: "回复 | 每百万回复和推理 token 的价格。"
Price.cache_write:
  en: "Writing to the cache | For a million tokens. Without it, 1.25 times the prompt's, or twice with the long cache."
  zh: "写入缓存 | 每百万 token 的价格。留空则为提示词的 1.25 倍，长缓存为 2 倍。"
Cap.turns:
  en: "Turns a day"
  zh: "每日回合数 | 玩家请求的回复次数。"
Cap.calls:
  en: "Requests a day"
  zh: "每日请求数 | 对任何模型的请求，包括重试和后台任务。"
Cap.tokens:
  en: "Tokens a day"
  zh: "每日 token 数 | 提示词与回复之和。"
Cap.money:
  en: "Money a day"
  zh: "每日金额 | 按各模型的价格计算。"
DailyCaps.player:
  en: "Daily caps for each player | Over all servers."
  zh: "每位玩家的每日限额 | 所有服务器合计。"
DailyCaps.server:
  en: "Daily caps for each server | A group or a private chat counts as a server."
  zh: "每个服务器的每日限额 | 群和私聊也各算一个服务器。"
DailyCaps.overall:
  en: "Daily caps for the whole bot | They reset at midnight, in your time zone."
  zh: "整个机器人的每日限额 | 在你所设时区的午夜重置。"
Limits.player_turns_per_minute:
  en: "A player's turns a minute"
  zh: "每位玩家每分钟回合数 | 0 表示不限制。"
Limits.server_turns_per_minute:
  en: "A server's turns a minute"
  zh: "每个服务器每分钟回合数 | 服务器内所有玩家合计。0 表示不限制。"
Limits.calls_per_turn:
  en: "Requests for one message"
  zh: "每条消息的请求数 | 一条消息引发的对话模型请求，包括每个角色的重试和查询。"
Limits.stories_mib:
  en: "Room for a server's stories, in MiB"
  zh: "每个服务器的故事空间（MiB） | 一个服务器的故事在数据库中可占用的空间。0 表示不限制。"
Limits.private_stories_mib:
  en: "Room for a private chat's, in MiB | 0 turns it off."
  zh: "每个私聊的故事空间（MiB） | 0 表示不限制。"
Limits.daily:
  en: "Daily caps"
  zh: "每日限额 | 在所设时区的午夜重置。"
Limits.servers:
  en: "Caps for single servers | By id. They take the place of the caps for each server."
  zh: "单个服务器的限额 | 按 ID 设置，取代“每个服务器的每日限额”。"
Limits.allowed_servers:
  en: "Allowed servers and groups | Ids of the only ones to play in, with commas between them. Left empty, any. [] allows none."
  zh: "允许的服务器和群 | 只在这些 ID 的服务器和群里游玩，用逗号分隔。留空则不限，[] 表示都不允许。"
Limits.allowed_private_chats:
  en: "Allowed private chats | Ids of the only people to play with in private, or all. Left empty, nobody if servers are listed, and otherwise anyone."
  zh: "允许的私聊 | 只与这些 ID 的人私聊游玩，或填 all。留空时，若已列出服务器则都不允许，否则不限。"
Limits.open_library_in_private:
  en: "Open your library in private chats"
  zh: "在私聊中开放你的库 | 允许任何人在私聊中阅读、编辑和导出你的角色卡和世界。"
RecallSettings.limit:
  en: "Results"
  zh: "结果数 | 检索每个阶段的结果数量。"
RecallSettings.unasked_tokens:
  en: "Recalled unasked, in tokens"
  zh: "主动回忆（token） | 未经请求放入提示词的回忆上限。0 表示关闭。"
RecallSettings.unasked_wait_seconds:
  en: "Wait for an embedding, in seconds"
  zh: "等待嵌入（秒） | 一个回合最多等待发言的嵌入多久。为 0 时按字词回忆。"
RecallSettings.lookups:
  en: "The model may look things up"
  zh: "允许模型自行查询 | 是否向模型提供 recall_memory 和 recall_around。"
RecallSettings.reranker:
  en: "Reranker"
  zh: "重排模型 | 在本机运行的交叉编码器：Hugging Face 仓库或文件夹。"
RecallSettings.obsidian_vault:
  en: "Obsidian vault"
  zh: "Obsidian 仓库 | 一个已存在的文件夹，每次检索都会在其中写一篇笔记。"
RecallSettings.filter:
  en: "Relevance filter"
  zh: "相关性过滤 | 用 System One 模型剔除无关结果。"
FilterSettings.base_url:
  en: "Address"
  zh: "地址 | 其后会加上 /v1/systemone。留空则使用本机托管的 Ollama。"
FilterSettings.name:
  en: "Model's name"
  zh: "模型名称 | 决策模型。除非托管 Ollama，否则必须填写。"
FilterSettings.api_key_env:
  en: "API key"
  zh: "API 密钥 |"
FilterSettings.context_tokens:
  en: "Context, in tokens"
  zh: "上下文（token） | 输入预算。除非托管 Ollama，否则必须填写；托管时只能调低。"
FilterSettings.manage_ollama:
  en: "Manage Ollama | Whether to start Ollama and pull the model. On if there is no address."
  zh: "托管 Ollama | 是否启动 Ollama 并拉取模型。没有地址时默认开启。"
FilterSettings.timeout_seconds:
  en: "Time for a request, in seconds |"
  zh: "请求时限（秒） |"
FilterSettings.retry_seconds:
  en: "Pause after a failure, in seconds"
  zh: "失败后暂停（秒） | 失败之后，检索在多长时间内不做过滤。"
FilterSettings.price:
  en: "Price"
  zh: "价格 | 该服务的收费。"
EmbeddingSettings.base_url:
  en: "Address"
  zh: "地址 | 兼容 OpenAI 的接口。留空则在本机运行模型。"
EmbeddingSettings.name:
  en: "Model's name | The provider's model or, without an address, a Hugging Face repository or a folder."
  zh: "模型名称 | 服务商的模型；没有地址时为 Hugging Face 仓库或文件夹。"
EmbeddingSettings.api_key_env:
  en: "API key"
  zh: "API 密钥 |"
EmbeddingSettings.dimensions:
  en: "Dimensions"
  zh: "维度 | 仅在设置后才发送。"
EmbeddingSettings.query_prefix:
  en: "Prefix for questions"
  zh: "查询前缀 | 加在问题前面，例如 E5 的 query:。"
EmbeddingSettings.passage_prefix:
  en: "Prefix for passages"
  zh: "段落前缀 | 加在其他文本前面，例如 E5 的 passage:。"
EmbeddingSettings.input_tokens:
  en: "Longest text, in tokens"
  zh: "文本上限（token） | 更长的文本只嵌入开头部分。"
EmbeddingSettings.batch_size:
  en: "Texts in one request |"
  zh: "每次请求的文本数 |"
EmbeddingSettings.timeout_seconds:
  en: "Time for a request, in seconds |"
  zh: "请求时限（秒） |"
EmbeddingSettings.price:
  en: "Price"
  zh: "价格 | 该接口的收费。"
SimulationSettings.models:
  en: "A model for each role |"
  zh: "各职责的模型 |"
SimulationSettings.recall:
  en: "How subjects recall"
  zh: "主体的回忆方式 | embedding 按语义，keywords 按关键词且不需要模型。"
SimulationSettings.recall_tokens:
  en: "An actor's past, in tokens"
  zh: "演员的过往（token） | 一个 tick 中提供给演员的过往上限。"
SimulationSettings.local_embedding:
  en: "Local embedding model"
  zh: "本地嵌入模型 | 使用内置模型且未设置嵌入模型时，主体用它来回忆。"
SimulationSettings.max_calls:
  en: "Requests in a tick"
  zh: "每个 tick 的请求数 | 其中三次属于主管和执笔人。"
SimulationSettings.wait_seconds:
  en: "Wait for players, in seconds"
  zh: "等待玩家（秒） | 一个 tick 等待场景中其他玩家的时长。"
SimulationSettings.unattended_ticks:
  en: "Ticks without a player"
  zh: "无人参与的 tick 数 | 连续定时推进这么多次后暂停，直到有玩家行动。"
RoleModels.leader:
  en: "Leader | The name of the model that plans and rules. Without it, the channel's."
  zh: "主管 | 负责规划和裁决的模型的名称。留空则使用频道的模型。"
RoleModels.actor:
  en: "Actor"
  zh: "演员 | 扮演各主体的模型。"
RoleModels.writer:
  en: "Writer"
  zh: "执笔人 | 撰写正文的模型。"
DiscordSettings.token_env:
  en: "Bot token"
  zh: "机器人令牌 |"
DiscordSettings.api_base:
  en: "REST proxy | In place of Discord's address."
  zh: "REST 代理 | 用来代替 Discord 的地址。"
DiscordSettings.gateway_url:
  en: "Gateway proxy | In place of Discord's gateway."
  zh: "网关代理 | 用来代替 Discord 的网关。"
DiscordSettings.shard_count:
  en: "Shards in all"
  zh: "分片总数 | 所有进程的分片数之和。留空则按 Discord 的要求。"
DiscordSettings.shards:
  en: "This process's shards"
  zh: "本进程的分片 | 例如 0-3 或 0, 2。留空则承担全部。"
DiscordSettings.proxy_hold_seconds:
  en: "Wait for a repost, in seconds"
  zh: "等待转发（秒） | 回复等待 PluralKit 或 Tupperbox 转发消息的时长。0 表示关闭。"
OneBotSettings.host:
  en: "Listen on"
  zh: "监听地址 | 在哪里监听客户端的反向 WebSocket。"
OneBotSettings.port:
  en: "Port |"
  zh: "端口 |"
OneBotSettings.token_env:
  en: "Token that the client shows"
  zh: "客户端令牌 |"
OneBotSettings.send_gap_seconds:
  en: "Pause between sends, in seconds"
  zh: "发送间隔（秒） | 向同一聊天连续发送的间隔。0 表示关闭。"
OneBotSettings.accounts:
  en: "QQ numbers"
  zh: "QQ 号 | 多个进程共用数据库时，本进程负责的 QQ 号。留空则不限。"
OfficialQQSettings.app_id:
  en: "AppID |"
  zh: "AppID |"
OfficialQQSettings.secret_env:
  en: "AppSecret"
  zh: "AppSecret |"
OfficialQQSettings.api_base:
  en: "API address"
  zh: "API 地址 | QQ 的 API 或其沙箱。"
OfficialQQSettings.auth_url:
  en: "Token address"
  zh: "令牌地址 | 获取访问令牌的地址。"
OfficialQQSettings.group_replies:
  en: "Replies in a group"
  zh: "群内回复条数 | QQ 允许对群里一条消息回复多少条。"
OfficialQQSettings.group_window_seconds:
  en: "Time for them, in seconds | For how long QQ takes replies in a group."
  zh: "群内回复时限（秒） | QQ 在多长时间内接受群内回复。"
OfficialQQSettings.private_replies:
  en: "Replies in private | How many messages QQ takes in answer to one in a private chat."
  zh: "私聊回复条数 | QQ 允许对私聊中一条消息回复多少条。"
OfficialQQSettings.private_window_seconds:
  en: "Time in private, in seconds | For how long QQ takes replies in a private chat."
  zh: "私聊回复时限（秒） | QQ 在多长时间内接受私聊回复。"
OfficialQQSettings.send_gap_seconds:
  en: "Pause between sends, in seconds"
  zh: "发送间隔（秒） | 向同一聊天连续发送的间隔。0 表示关闭。"
OfficialQQSettings.keyboards:
  en: "Buttons"
  zh: "按钮 | 提供按钮。若 QQ 拒绝，则改为提供文字命令。"
OfficialQQSettings.registered_urls:
  en: "Registered addresses"
  zh: "已报备的网址 | 已在 QQ 报备的网址。其他网址会写成非链接的形式。"
BackupSettings.every_hours:
  en: "Hours between backups | Left empty, none is scheduled."
  zh: "备份间隔（小时） | 留空则不定时备份。"
BackupSettings.keep:
  en: "Backups to keep"
  zh: "保留份数 | 保留多少份定时备份。其他备份不会被删除。"
BackupSettings.folder:
  en: "Folder"
  zh: "文件夹 | 备份存放的位置，相对于主目录。"
HealthSettings.host:
  en: "Listen on"
  zh: "监听地址 | 没有密码，请勿对外公开。"
HealthSettings.port:
  en: "Port |"
  zh: "端口 |"
ModelSettings.vision:
  en: "Sees pictures"
  zh: "能看图片 | 这个模型是否能识图。"
Media.describer:
  en: "Model that describes pictures"
  zh: "描述图片的模型 | “更多模型”中的一个名称。留空则使用任一能看图片的模型。"
Media.hearing:
  en: "Hearing | Turns voice messages into words. Without an address, by a Whisper on this machine."
  zh: "语音识别 | 把语音消息转成文字。不填地址则使用本机的 Whisper。"
Media.speech:
  en: "Reading aloud | Personas that have a voice send their lines as voice messages too."
  zh: "朗读 | 有声音的角色会把台词再以语音发出。"
Media.drawing:
  en: "Drawing | Lets moderators have the scene or a character drawn."
  zh: "绘图 | 让管理员可以把场景或角色画出来。"
MediaService.base_url:
  en: "Address"
  zh: "地址 | 服务的地址。"
MediaService.name:
  en: "Model name"
  zh: "模型名称 | 服务对该模型的称呼。"
MediaService.api_key_env:
  en: "Key"
  zh: "密钥 |"
MediaService.proxy:
  en: "Proxy"
  zh: "代理 | 此服务专用的代理；填 none 则直连。"
MediaService.price:
  en: "Price"
  zh: "价格 | 每识别一分钟、每朗读一千字或每张图片的价格。"
MediaService.extra_body:
  en: "Further request fields"
  zh: "其他请求字段 | 附加到请求中的字段。"
HearingSettings.enabled:
  en: "Ask a model"
  zh: "使用模型 | 平台没有给出文字时，是否请模型转写。"
HearingSettings.timeout_seconds:
  en: "Time limit, in seconds"
  zh: "时限（秒） | 每条语音的时限。其间下一条回复会等待。"
SpeechSettings.api:
  en: "API"
  zh: "接口 | openai 表示任何同样格式的服务，或 gpt_sovits。"
SpeechSettings.timeout_seconds:
  en: "Time limit, in seconds"
  zh: "时限（秒） | 每条回复的时限，含排队时间。"
SpeechSettings.voices:
  en: "Voices"
  zh: "声音 | 以角色 ID 命名，或使用角色卡 voice 字段里写的名称。"
VoiceSettings.voice:
  en: "Voice"
  zh: "声音 | OpenAI 格式的服务对该声音的称呼。"
VoiceSettings.ref_audio_path:
  en: "Sample"
  zh: "参考音频 | GPT-SoVITS：该服务器上参考音频的路径。"
VoiceSettings.prompt_text:
  en: "The sample's words"
  zh: "参考文本 | GPT-SoVITS：参考音频里说的话。"
VoiceSettings.prompt_lang:
  en: "The sample's language"
  zh: "参考语种 | GPT-SoVITS：参考音频的语种。"
VoiceSettings.gpt_weights:
  en: "GPT weights"
  zh: "GPT 权重 | GPT-SoVITS：该服务器上 GPT 权重的路径。"
VoiceSettings.sovits_weights:
  en: "SoVITS weights"
  zh: "SoVITS 权重 | GPT-SoVITS：该服务器上 SoVITS 权重的路径。"
VoiceSettings.speed:
  en: "Speed"
  zh: "语速 | 1 为原速。"
DrawingSettings.api:
  en: "API"
  zh: "接口 | openai 表示任何同样格式的服务，或 comfyui。"
DrawingSettings.workflow:
  en: "Workflow"
  zh: "工作流 | ComfyUI：以 API 格式导出的工作流，路径相对于主目录。"
DrawingSettings.style:
  en: "Style"
  zh: "画风 | 加在每张图的提示词后面，例如 watercolour, muted colours。"
DrawingSettings.timeout_seconds:
  en: "Time limit, in seconds"
  zh: "时限（秒） | 每张图的时限，含排队时间。"
