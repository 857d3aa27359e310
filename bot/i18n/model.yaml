# Why a reply failed, for moderators.
key:
  en: "The provider refused the API key. The operator should check the variable that model.api_key_env names."
  zh: "服务商拒绝了 API 密钥。请机器人主人检查 model.api_key_env 指定的变量。"
credit:
  en: "The provider account has no credit. The operator should top it up."
  zh: "服务商账户余额不足。请机器人主人充值。"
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
timeout:
  en: "The model took too long. Try again, or raise model.timeout_seconds and model.stall_seconds."
  zh: "模型响应超时。请重试，或调高 model.timeout_seconds 和 model.stall_seconds。"
cut_off:
  en: "The provider stopped in the middle of the reply. Try again."
  zh: "服务商在回复中途断开了。请重试。"
garbled:
  en: "The answer was not a chat completion. The operator should check that model.base_url is an OpenAI-compatible endpoint."
  zh: "收到的不是对话补全结果。请机器人主人确认 model.base_url 是兼容 OpenAI 的接口。"
filtered:
  en: "The provider's content filter withheld the reply. Rephrase, or use another model."
  zh: "回复被服务商的内容过滤拦下了。请换个说法，或改用其他模型。"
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
  en: "{name} cannot be downloaded ({reason}). Check the network, set HF_ENDPOINT to a mirror, or set model.name to a GGUF file on disk."
  zh: "无法下载 {name}（{reason}）。请检查网络、用 HF_ENDPOINT 指定镜像，或把 model.name 设为本地的 GGUF 文件。"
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
