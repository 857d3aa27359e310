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
  en: "Both"
  zh: "两个都要"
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
