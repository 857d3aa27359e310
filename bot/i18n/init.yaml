exists:
  en: "{file} already exists, and nothing was changed. Edit it, or move it away and run this again."
  zh: "{file} 已存在，未作任何改动。请直接编辑它，或移走后重新运行。"
language:
  en: "Language / 语言"
  zh: "Language / 语言"
choice:
  en: "Number"
  zh: "编号"
pick_a_number:
  en: "Type a number from 1 to {most}."
  zh: "请输入 1 到 {most} 之间的编号。"
provider:
  en: "Which model provider?"
  zh: "使用哪家模型服务？"
any_url:
  en: "Another OpenAI-compatible URL"
  zh: "其他兼容 OpenAI 的地址"
embedded:
  en: "None: the embedded demo model"
  zh: "不使用：内置的演示模型"
base_url:
  en: "Address (usually ends in /v1)"
  zh: "地址（通常以 /v1 结尾）"
model_name:
  en: "Model name"
  zh: "模型名称"
api_key:
  en: "API key (not shown; Enter to add it later)"
  zh: "API 密钥（输入不显示；直接回车可稍后再填）"
optional_key:
  en: "API key (not shown; Enter if there is none)"
  zh: "API 密钥（输入不显示；没有则直接回车）"
platforms:
  en: "Where will you play?"
  zh: "在哪里游玩？"
both:
  en: "Both (Discord and NapCat)"
  zh: "两个都要 (Discord 和 NapCat)"
terminal_only:
  en: "Terminal only"
  zh: "只在终端"
discord_steps:
  en: "At https://discord.com/developers/applications, create an application. Under Bot, turn on Message Content Intent and copy the token."
  zh: "请在 https://discord.com/developers/applications 创建应用，在 Bot 页开启 Message Content Intent，并复制令牌。"
discord_token:
  en: "Discord bot token (not shown; Enter to add it later)"
  zh: "Discord 机器人令牌（输入不显示；直接回车可稍后再填）"
application_id:
  en: "Application ID, for the invite link (Enter to skip)"
  zh: "应用 ID，用于生成邀请链接（直接回车跳过）"
written:
  en: "\nThe home is ready: {folder}"
  zh: "\n主目录已就绪：{folder}"
invite:
  en: "• Invite the bot to Discord: {link}"
  zh: "• 邀请机器人加入 Discord：{link}"
napcat:
  en: "• In NapCat, add a WebSocket client with the address {address} and the token {token}"
  zh: "• 在 NapCat 中新建 WebSocket 客户端，地址填 {address} ，Token 填 {token}"
fill_in:
  en: "• Fill in {name} in .env."
  zh: "• 请在 .env 中填写 {name}。"
add_secrets:
  en: "• .env already exists and was left alone. Add these lines to it:\n{lines}"
  zh: "• .env 已存在，未作改动。请把下面几行加进去：\n{lines}"
next_run:
  en: "• Start with `talekeep run` (in a checkout: `python start.py run`), then type /rp use mira in a channel. If anything fails, `talekeep doctor` says why."
  zh: "• 用 `talekeep run` 启动（在源码目录中：`python start.py run`），然后在群里输入 /rp 使用 小爱（Discord 上是 /rp use alice）。遇到问题时，`talekeep doctor` 会指出原因。"
next_chat:
  en: "• Play with `talekeep chat` (in a checkout: `python start.py`)."
  zh: "• 用 `talekeep chat` 开始（在源码目录中：`python start.py`）。"
next_prove:
  en: "• `talekeep doctor --play` plays a short scene on this model, and says what works and what a turn costs."
  zh: "• `talekeep doctor --play` 会用这个模型试演一小段，告诉你哪些功能正常、每回合花费多少。"
step:
  en: "• {text}"
  zh: "• {text}"
needs_amount:
  en: "Type a number from {least} to {most}."
  zh: "请输入 {least} 到 {most} 之间的数。"

# The model.
anthropic:
  en: "Anthropic (Claude)"
  zh: "Anthropic (Claude)"
dashscope:
  en: "DashScope (Qwen)"
  zh: "阿里云百炼 (DashScope)"
siliconflow:
  en: "SiliconFlow"
  zh: "硅基流动 (SiliconFlow)"
glm:
  en: "GLM (Zhipu)"
  zh: "智谱 (GLM)"
kimi:
  en: "Kimi (Moonshot)"
  zh: "Kimi (月之暗面)"
models:
  en: "The provider lists these models:"
  zh: "服务商列出了这些模型："
more_models:
  en: "  …and {count} more. Type a part of a name to search."
  zh: "  ……还有 {count} 个。输入名称的一部分即可搜索。"
model_choice:
  en: "Model (a number or a name)"
  zh: "模型（编号或名称）"
needs_name:
  en: "Type the model's name."
  zh: "请输入模型名称。"
pick_or_repeat:
  en: "Choose one, or type “{name}” again to use it as it is."
  zh: "请选一个；再输入一次“{name}”则按原样使用。"
not_listed:
  en: "The provider does not list “{name}”. It is kept, and `talekeep doctor` will try it."
  zh: "服务商的列表里没有“{name}”。已按原样保留，可用 `talekeep doctor` 试一试。"
no_list_key:
  en: "The provider needs a valid key to list its models ({reason})."
  zh: "服务商需要有效的密钥才能列出模型（{reason}）。"
no_list_unreachable:
  en: "The provider could not be reached to list its models ({reason})."
  zh: "连不上服务商，无法列出模型（{reason}）。"
no_list_proxy:
  en: "The provider could not be reached through the proxy to list its models ({reason})."
  zh: "经代理连不上服务商，无法列出模型（{reason}）。"
no_list_region:
  en: "The provider does not serve this region, so it needs a proxy in another ({reason})."
  zh: "服务商不向本地区提供服务，需要位于其他地区的代理（{reason}）。"
no_list_other:
  en: "The provider did not list its models ({reason})."
  zh: "服务商没有列出模型（{reason}）。"
another_key:
  en: "API key (not shown; Enter to go on without a list)"
  zh: "API 密钥（输入不显示；直接回车则跳过列表）"
proxy:
  en: "Proxy, such as socks5://127.0.0.1:1080 (Enter to go on without a list)"
  zh: "代理地址，例如 http://127.0.0.1:7890（直接回车则跳过列表）"
about_api:
  en: "Claude's prompts are cached only on Anthropic's own API, which makes a long story far cheaper. Most relays speak it; choose openai if yours does not."
  zh: "只有走 Anthropic 自己的接口，Claude 的提示词才会被缓存，长篇故事因此便宜得多。多数中转站都支持；如果你的不支持，请选 openai。"
api:
  en: "API (anthropic or openai)"
  zh: "接口（anthropic 或 openai）"
needs_api:
  en: "Type anthropic or openai."
  zh: "请输入 anthropic 或 openai。"
uncached:
  en: "Claude's prompts are not cached on the openai API. If the relay speaks Anthropic's, add `api: anthropic` under `model` in talekeep.yaml."
  zh: "走 openai 接口时，Claude 的提示词不会被缓存。如果中转站支持 Anthropic 的接口，请在 talekeep.yaml 的 `model` 下加上 `api: anthropic`。"
context_stated:
  en: "The provider gives this model a context of {tokens} tokens."
  zh: "服务商给这个模型的上下文长度是 {tokens} 个 token。"
context_long:
  en: "This model takes {tokens} tokens. A long story fills whatever you allow, and each turn then pays for all of it."
  zh: "这个模型最多可用 {tokens} 个 token。长故事会用满你给的长度，之后每回合都按这个长度计费。"
context_unknown:
  en: "How long a context may the model be sent? Large cards want 32,000 tokens or more. Do not go above what its server takes."
  zh: "每次最多给模型发送多长的上下文？较大的角色卡需要 32,000 个 token 以上。请不要超过服务端的上限。"
context:
  en: "Context, in tokens"
  zh: "上下文长度（token 数）"
cramped:
  en: "• A context of {tokens} tokens is too short for large cards. {fix} Then raise model.context_tokens to match."
  zh: "• {tokens} 个 token 的上下文装不下较大的角色卡。{fix}然后把 model.context_tokens 调到相同的值。"

# Official QQ.
official_qq:
  en: "Official QQ bot"
  zh: "QQ 官方机器人 (official)"
discord_and_official_qq:
  en: "Discord and an official QQ bot"
  zh: "Discord 和 QQ 官方机器人"
official_qq_steps:
  en: "At https://q.qq.com, create a bot, and copy its AppID and AppSecret."
  zh: "请在 https://q.qq.com 创建机器人，并复制它的 AppID 和 AppSecret。"
app_id:
  en: "AppID"
  zh: "AppID"
app_secret:
  en: "AppSecret (not shown; Enter to add it later)"
  zh: "AppSecret（输入不显示；直接回车可稍后再填）"
official_qq_next:
  en: "• Add the official bot to a QQ group. If its page at q.qq.com has a list of IP addresses, add this machine's."
  zh: "• 把官方机器人加入 QQ 群。如果 q.qq.com 的机器人页面有 IP 白名单，请加入本机的公网 IP。"

# Recall.
recall:
  en: "In a simulation, how should characters search their past?"
  zh: "在模拟中，角色用什么方式回想往事？"
recall_keywords:
  en: "By keywords (nothing to set up)"
  zh: "按关键词 (keywords)，无需任何配置"
recall_local:
  en: "By meaning, with a local model (downloads about 500 MB; other stories recall with it too)"
  zh: "按语义，用本机模型 (local)，需下载约 500 MB；普通故事的回忆也会用上"
recall_endpoint:
  en: "By meaning, with a provider's embedding model (other stories recall with it too)"
  zh: "按语义，用服务商的嵌入模型 (embedding)；普通故事的回忆也会用上"
embedding_name:
  en: "Embedding model's name"
  zh: "嵌入模型的名称"

# Limits.
about_limits:
  en: "Anyone who can reach the bot can spend your credit. A daily cap and an allow-list limit that."
  zh: "能接触到机器人的人都会消耗你的额度。每日上限和白名单可以加以限制。"
daily_calls:
  en: "Most model requests a day; a reply takes one or two (Enter for no cap)"
  zh: "每天最多请求模型多少次；一条回复约用一到两次（直接回车则不限）"
daily_money:
  en: "Most dollars a day (Enter for no cap)"
  zh: "每天最多花费多少美元（直接回车则不限）"
about_ids:
  en: "An id is a QQ group's number, or a Discord server's (Copy Server ID, in Developer Mode). The log names each one that is turned away."
  zh: "ID 指 QQ 群号，或 Discord 服务器 ID（开发者模式下可复制）。被拒绝的 ID 会写在日志里。"
allowed_servers:
  en: "Allow-list: ids of the only servers and groups to play in (Enter for any)"
  zh: "白名单：只在这些群或服务器里游玩（直接回车则不限）"
allowed_people:
  en: "Ids of the people who may play in private, or all (Enter for nobody)"
  zh: "允许私聊游玩的人的 ID，或填 all（直接回车则不允许私聊）"
needs_ids:
  en: "Type ids with commas between them, such as 123456, 789012."
  zh: "请输入 ID，用逗号分隔，例如 123456, 789012。"
