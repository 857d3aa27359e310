# Why a reply failed, for moderators.
key:
  en: "The provider refused the API key. The operator should check the variable that model.api_key_env names."
  zh: "服务商拒绝了 API 密钥。请机器人主人检查 model.api_key_env 指定的变量。"
credit:
  en: "The provider account has no credit, or has spent its allowance. The operator should top it up, or raise its limit there."
  zh: "服务商账户余额不足，或额度已用完。请机器人主人充值，或在服务商处调高限额。"
not_found:
  en: "The provider does not know this address or model. The operator should check model.base_url (it usually ends in /v1) and model.name."
  zh: "服务商找不到这个地址或模型。请机器人主人检查 model.base_url（通常以 /v1 结尾）和 model.name。"
rate_limited:
  en: "The provider is limiting requests. Wait a little, or raise the account's quota."
  zh: "服务商正在限流。请稍等，或提高账户配额。"
unavailable:
  en: "The provider has a fault of its own. Try again later."
  zh: "服务商自身出了故障。请稍后再试。"
refused:
  en: "The provider refused the request. The operator should check the model settings."
  zh: "服务商拒绝了请求。请机器人主人检查 model 配置。"
context:
  en: "The request was longer than the model takes. The operator should lower model.context_tokens."
  zh: "请求超出了模型的长度上限。请机器人主人调低 model.context_tokens。"
unreachable:
  en: "The connection to the provider failed. The operator should check model.base_url and the network."
  zh: "连接服务商失败。请机器人主人检查 model.base_url 和网络。"
proxy:
  en: "The connection through the proxy failed. The operator should check that the proxy is running, that its kind (http or socks5), port and password are right, and that it can reach the provider. `talekeep doctor` shows where it is set."
  zh: "经代理连接失败。请机器人主人确认代理正在运行，类型（http 或 socks5）、端口和密码无误，并且它能连上服务商。`talekeep doctor` 会显示代理是在哪里设置的。"
region:
  en: "The provider does not serve the region that the request came from. The operator should set model.proxy to a proxy in a region that it serves, or use another provider."
  zh: "服务商不向请求所在的地区提供服务。请机器人主人把 model.proxy 设为位于受支持地区的代理，或改用其他服务商。"
refused_cap:
  en: "The provider refused the cap on a reply's length. The operator should set model.reply_tokens to 500 below the most that the model takes."
  zh: "服务商不接受回复的长度上限。请机器人主人把 model.reply_tokens 设为比模型允许的最大值小 500。"
timeout:
  en: "The model took too long. Try again, or raise model.timeout_seconds and model.stall_seconds."
  zh: "模型响应超时。请重试，或调高 model.timeout_seconds 和 model.stall_seconds。"
cut_off:
  en: "The provider stopped in the middle of the reply. Try again."
  zh: "服务商在回复中途断开了。请重试。"
garbled:
  en: "The answer was not a chat completion. The operator should check model.base_url, and that model.api names the API spoken there."
  zh: "收到的不是对话补全结果。请机器人主人检查 model.base_url，并确认 model.api 与该地址的接口一致。"
filtered:
  en: "The provider's content filter refused. Leave out the line that it objects to with /rp turn omit, or use another model."
  zh: "服务商的内容过滤拒绝了请求。请用 /rp turn omit 略去触发过滤的发言，或改用其他模型。"
only_reasoning:
  en: "The model reasoned and gave no reply. Raise model.reply_tokens, or set model.thinking to false."
  zh: "模型只输出了思考，没有回复。请调高 model.reply_tokens，或把 model.thinking 设为 false。"
bad_format:
  en: "The reply did not follow the card's outputFormat. Raise outputFormatRetries, or use /rp settings set disableOutputFormat true."
  zh: "回复不符合角色卡的 outputFormat。请调高 outputFormatRetries，或使用 /rp settings set disableOutputFormat true。"
no_proposal:
  en: "The model did not answer the sidecar with a proposal. Use a stronger model, or set model.state to off."
  zh: "模型没有向 sidecar 返回提案。请换用更强的模型，或把 model.state 设为 off。"

# The embedded model, for the operator.
demo:
  en: "Using the embedded model {name}. It is a demo: small, slow and often wrong. For real play, set up a provider with `talekeep init`."
  zh: "正在使用内置模型 {name}。它只是演示：小、慢，而且经常出错。正式游玩请用 `talekeep init` 配置服务商。"
fallback:
  en: "{wanted} cannot be downloaded from here, so {used} is used instead. It speaks English only. HF_ENDPOINT can name a mirror."
  zh: "这里无法下载 {wanted}，改用 {used}。它只会英文。可用环境变量 HF_ENDPOINT 指定镜像。"
downloading:
  en: "Downloading {name} (once)…"
  zh: "正在下载 {name}（仅首次）……"
converting:
  en: "Converting it for llama.cpp (once)…"
  zh: "正在转换为 llama.cpp 格式（仅首次）……"
needs_local_extra:
  en: "No model is configured, and the embedded one is not installed. Run `talekeep init` to set up a provider, or install Talekeep again with its [local] extra."
  zh: "没有配置模型，也没有安装内置模型。请运行 `talekeep init` 配置服务商，或带上 [local] 附加项重新安装 Talekeep。"
not_embeddable:
  en: "model.name is “{name}”, which is neither a GGUF file nor an owner/repository. Correct it, or add model.base_url if it is a provider's model."
  zh: "model.name 的值“{name}”既不是 GGUF 文件，也不是“作者/仓库”。请改正；如果它是服务商的模型，请加上 model.base_url。"
no_gguf:
  en: "{name} has no single GGUF file to use. Name a repository that has one, or a file on disk."
  zh: "{name} 里没有可用的单个 GGUF 文件。请指定带有 GGUF 的仓库，或本地文件。"
cannot_download:
  en: "{name} cannot be downloaded ({reason}). Check the network, set proxy, name a mirror with HF_ENDPOINT in .env, or set model.name to a GGUF file on disk."
  zh: "无法下载 {name}（{reason}）。请检查网络、设置 proxy、在 .env 里用 HF_ENDPOINT 指定镜像，或把 model.name 设为本地的 GGUF 文件。"
cannot_convert:
  en: "The converted model cannot be written to {folder} ({reason}). Make room there, or set HF_HOME to another folder."
  zh: "无法把转换后的模型写入 {folder}（{reason}）。请腾出空间，或用 HF_HOME 指定其他文件夹。"
cannot_load:
  en: "llama.cpp could not load {file}; {log} says why. If the file is damaged, delete it and try again."
  zh: "llama.cpp 无法加载 {file}，原因见 {log}。如果文件已损坏，请删除后重试。"

# Refusals of our own.
busy:
  en: "Too many requests are waiting for the model. Try again, or raise model.concurrency and model.queue."
  zh: "等待模型的请求太多了。请重试，或调高 model.concurrency 和 model.queue。"
wrong_shape:
  en: "The model answered in prose, or not in the shape that was asked for. Try again; if it keeps happening, the operator should choose a model that can call tools or write JSON."
  zh: "模型用散文作答，或者没有按要求的格式回答。请重试；如果总是这样，请机器人主人换一个会调用工具或输出 JSON 的模型。"
empty:
  en: "The model answered with nothing. Try again; if it keeps happening, the model may be too small, or a filter may be at work, and /rp turn omit leaves out what was last said."
  zh: "模型返回了空内容。请重试；如果总是这样，可能是模型太小，也可能是被过滤了，可用 /rp turn omit 略去最近的发言。"

# What a provider has shown about itself, for moderators and the log.
learnt_field:
  en: "The provider refuses {subject}: {value}, so that is not sent."
  zh: "服务商不接受 {subject}: {value}，因此不再发送。"
learnt_cache_marks:
  en: "The provider refuses marks for its prompt cache, so none are sent."
  zh: "服务商不接受提示词缓存标记，因此不再发送。"
learnt_cap_field:
  en: "The provider has another name for the cap on length, so that name is used."
  zh: "服务商对长度上限用的是另一个字段名，已改用该名称。"
learnt_stated_cap:
  en: "The provider caps a reply at {value} tokens, so no more is asked for. model.reply_tokens sets a lower cap."
  zh: "服务商把回复限制在 {value} 个 token 以内，因此不再要求更多。可用 model.reply_tokens 设定更低的上限。"
learnt_smaller_cap:
  en: "The provider refuses the usual cap on length, so a smaller one is sent. model.reply_tokens sets your own."
  zh: "服务商不接受默认的长度上限，已改用较小的上限。可用 model.reply_tokens 自行设定。"
learnt_later_system:
  en: "The provider takes a system message only at the start, so a preset's later ones are sent as the user's."
  zh: "服务商只接受开头的 system 消息，因此预设里靠后的 system 条目改以 user 身份发送。"
learnt_prefill:
  en: "The provider refuses a request that ends on the assistant's words, so a preset's prefill is followed by a line that asks it to go on."
  zh: "服务商不接受以 assistant 消息结尾的请求，因此会在预设的预填充之后加一句“继续”。"
learnt_no_cap:
  en: "The provider refuses our caps on length, so none is sent. model.reply_tokens sets your own."
  zh: "服务商不接受我们的长度上限，因此不再发送。可用 model.reply_tokens 自行设定。"
learnt_reasoning_field:
  en: "With tools, the provider needs reasoning_content on earlier replies, so an empty one is sent."
  zh: "使用工具时，服务商要求之前的回复带有 reasoning_content，已补上空值。"
learnt_no_effort:
  en: "The provider takes tools only without reasoning, so requests with tools turn it off."
  zh: "服务商只在关闭思考时接受工具，因此带工具的请求会关闭思考。"
learnt_refused_route:
  en: "The provider refuses to shape an answer by “{subject}”, so the next way is used."
  zh: "服务商不支持用“{subject}”方式限定回答格式，已改用下一种方式。"
learnt_ignored_route:
  en: "The provider ignored a request to shape an answer by “{subject}”, so the next way is used."
  zh: "服务商忽略了用“{subject}”方式限定回答格式的要求，已改用下一种方式。"
learnt_cut_prompt:
  en: "The server counted less than half of a prompt, so it has probably cut off the rest. The operator should raise the server's own context length, or lower model.context_tokens."
  zh: "服务器统计到的提示词不足一半，很可能截掉了其余部分。请机器人主人调高服务器自身的上下文长度，或调低 model.context_tokens。"
tools_refused:
  en: "The provider refused a request with tools, so for now they are not offered here, and facts take a second request."
  zh: "服务商拒绝了带工具的请求，因此这里暂时不提供工具，记录事实需要多一次请求。"
tools_missed:
  en: "The model has not been proposing facts along with its replies, so for now they take a second request here."
  zh: "模型一直没有在回复的同时提交事实，因此这里暂时改为另发一次请求来记录。"

# Summaries, for moderators.
summary_failed:
  en: "Summarising failed. The earlier summary stays, and the same messages are tried again in a few turns. {advice}"
  zh: "生成摘要失败。之前的摘要保持不变，几个回合后会重试这些消息。{advice}"
no_summary:
  en: "The model answered with something that is not a summary. If it keeps happening, use another model."
  zh: "模型的回答不是摘要。如果总是这样，请改用其他模型。"

# Why there is no reply, for players.
told_filtered:
  en: "{name} cannot answer: the provider's content filter refused. Try /rp retry. If it refuses again, a moderator can leave out the line that it objects to, and play on, with /rp turn omit <a few of its words>."
  zh: "{name}无法回复：服务商的内容过滤拒绝了这次请求。可以试试 /rp retry。如果仍被拒绝，管理员可用 /rp turn omit <那句话里的几个字> 略去触发过滤的发言，然后继续。"
told_credit:
  en: "{name} cannot answer just now: the bot's account is out of credit. Your message is kept: call again once its operator has topped it up."
  zh: "{name}暂时无法回复：机器人的账户余额不足。你的消息已保留，请等机器人主人充值后再叫一次。"
told_key:
  en: "{name} cannot answer just now: the provider has turned the bot away. Your message is kept: call again once its operator has put that right. (Moderators: /rp inspect model)"
  zh: "{name}暂时无法回复：服务商不认可机器人的凭据。你的消息已保留，请等机器人主人处理后再叫一次。（管理员可用 /rp inspect model 查看原因）"
told_context:
  en: "{name} cannot answer: this is more than the model can read at once. After a very long message, /rp undo takes it back; otherwise the bot's operator must change a setting. (Moderators: /rp inspect model)"
  zh: "{name}无法回复：内容超出了模型一次能读的长度。如果刚发了很长的消息，可用 /rp undo 撤回；否则需要机器人主人调整设置。（管理员可用 /rp inspect model 查看原因）"

# Leaving lines out.
omitted:
  en: "Left out of the story: {count} message(s), from {names}."
  zh: "已从故事中略去 {count} 条消息，来自{names}。"
nothing_to_omit:
  en: "Nobody has posted since the last reply. To leave out an earlier message, give a few of its words: /rp turn omit <words>."
  zh: "上一条回复之后还没有人发言。要略去更早的消息，请给出其中的几个字：/rp turn omit <文字>。"
no_such_line:
  en: "No recent message from a player has those words. For a persona's own reply, use /rp turn edit or /rp undo."
  zh: "最近没有哪条玩家消息包含这些文字。如果是角色自己的回复，请用 /rp turn edit 或 /rp undo。"
picture_as_address:
  en: "The service gave a link, and no picture. The operator should add response_format: b64_json to drawing.extra_body."
  zh: "绘图服务返回的是链接而不是图片。请机器人主人在 drawing.extra_body 中加上 response_format: b64_json。"
no_picture:
  en: "The workflow ended without a picture. The operator should run it in ComfyUI, which shows why."
  zh: "工作流结束了，但没有产出图片。请机器人主人在 ComfyUI 里运行它，查看原因。"
declined:
  en: "The chat model declined. Ask for something else, or use another model."
  zh: "对话模型拒绝了这个请求。请换一种要求，或改用其他模型。"
