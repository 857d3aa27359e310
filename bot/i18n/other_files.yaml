# Files of a kind that is known, and not imported.
settings:
  en: "This is SillyTavern's settings file, which Talekeep does not import. Export your chat-completion preset and your personas from SillyTavern, and import those."
  zh: "这是 SillyTavern 的设置文件，Talekeep 不导入它。请在 SillyTavern 里导出聊天补全预设和用户设定，再导入那两个文件。"
secrets:
  en: "This is SillyTavern's file of API keys. Nothing of it was kept. If others could see the file, replace those keys."
  zh: "这是 SillyTavern 的 API 密钥文件，其中的内容都没有保存。如果别人看得到这个文件，请更换这些密钥。"
formatting:
  en: "This is a set of SillyTavern's formatting templates for text completion. Talekeep uses chat completion: import a chat-completion preset."
  zh: "这是 SillyTavern 用于文本补全的整套格式模板。Talekeep 使用聊天补全，请导入聊天补全预设。"
instruct:
  en: "This is a SillyTavern instruct template, for text completion. Talekeep needs none, since the model's server applies its own."
  zh: "这是 SillyTavern 用于文本补全的指令模板。模型服务会套用自己的模板，所以 Talekeep 不需要它。"
context:
  en: "This is a SillyTavern context template, for text completion. To order the prompt here, import a chat-completion preset."
  zh: "这是 SillyTavern 用于文本补全的上下文模板。要调整提示词的顺序，请导入聊天补全预设。"
system_prompt:
  en: "This is a SillyTavern system prompt, for text completion. Put its text in a card's systemPrompt (/rp library edit), or import a chat-completion preset."
  zh: "这是 SillyTavern 用于文本补全的系统提示词。可以把其中的文字填进角色的 systemPrompt（/rp library edit），或导入聊天补全预设。"
reasoning:
  en: "This is a SillyTavern reasoning template. Talekeep needs none, since it finds a model's reasoning by itself."
  zh: "这是 SillyTavern 的推理模板。Talekeep 会自行识别模型的思考内容，不需要它。"
old_preset:
  en: "This is a chat-completion preset without a list of prompts, as old versions of SillyTavern wrote them. Open it in SillyTavern, and export it again."
  zh: "这是没有提示词列表的聊天补全预设，出自旧版 SillyTavern。请在 SillyTavern 里打开并重新导出。"
risu_preset:
  en: "This is a RisuAI preset. Talekeep takes SillyTavern's chat-completion presets."
  zh: "这是 RisuAI 的预设。Talekeep 接受的是 SillyTavern 的聊天补全预设。"
samplers:
  en: "This is a text-completion preset, which holds only samplers. Import a chat-completion preset, or have the operator put its values under presets in the settings."
  zh: "这是文本补全预设，里面只有采样参数。请导入聊天补全预设，或请机器人主人把这些数值写进设置的 presets。"
quick_replies:
  en: "This is a set of SillyTavern's quick replies. They run its slash commands, which Talekeep does not have."
  zh: "这是 SillyTavern 的快速回复。它们执行的是 SillyTavern 的斜杠命令，Talekeep 没有这些命令。"
theme:
  en: "This is a SillyTavern theme or layout. It changes only how SillyTavern looks, so there is nothing to import."
  zh: "这是 SillyTavern 的界面主题或布局，只影响它的外观，没有可导入的内容。"
group:
  en: "This is a SillyTavern group, which only lists its members. Import their cards, and bring them together with /rp cast add."
  zh: "这是 SillyTavern 的群聊文件，里面只有成员名单。请导入各个成员的角色卡，再用 /rp cast add 把他们加到一起。"
tags:
  en: "This is a backup of SillyTavern's tags. Talekeep reads each card's own tags when the card is imported."
  zh: "这是 SillyTavern 的标签备份。导入角色卡时，Talekeep 会读取卡里自带的标签。"
helper_script:
  en: "This is a Tavern Helper script. It needs a browser, so it cannot run here."
  zh: "这是酒馆助手脚本，需要浏览器，无法在这里运行。"
logit_bias:
  en: "This is a SillyTavern logit bias list. Talekeep does not import it, since its words would have to be turned into each model's own tokens."
  zh: "这是 SillyTavern 的 Logit 偏置列表。其中的词需要换算成各个模型自己的 token，Talekeep 不导入它。"
