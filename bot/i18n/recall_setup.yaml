# What is wrong with recall's settings or models, for the operator.
needs_name:
  en: "Add `name`: the provider's model or, without base_url, a Hugging Face repository or a folder."
  zh: "请加上 `name`：服务商的模型名；没有 base_url 时，则是 Hugging Face 仓库名或文件夹。"
filter_needs_root:
  en: "Write base_url without /v1/systemone, which is added to it."
  zh: "base_url 不要包含 /v1/systemone，它会被自动加上。"
ollama_not_local:
  en: "manage_ollama needs a base_url on this machine with no path, such as http://127.0.0.1:11434. For any other, set manage_ollama to false."
  zh: "manage_ollama 要求 base_url 是本机地址且不带路径，例如 http://127.0.0.1:11434。其他地址请把 manage_ollama 设为 false。"
filter_incomplete:
  en: "Add {keys}. Without a managed Ollama, the filter has no defaults for them."
  zh: "请加上 {keys}。不托管 Ollama 时，它们没有默认值。"
no_vault:
  en: "recall.obsidian_vault is “{path}”, which is not a folder. Name an existing vault, or remove the key."
  zh: "recall.obsidian_vault 的值“{path}”不是文件夹。请填写已有的仓库，或删除这一项。"
needs_local_extra:
  en: "A local embedding model or reranker is configured, and cannot run. Install Talekeep again with its [local] extra, or give the embedding model a base_url and remove recall.reranker."
  zh: "配置了本地嵌入模型或重排模型，但无法运行。请带上 [local] 附加项重新安装 Talekeep，或为嵌入模型加上 base_url 并删除 recall.reranker。"
no_embedding:
  en: "This needs an embedding model. The operator should add `embedding` to talekeep.yaml."
  zh: "此功能需要嵌入模型。请机器人主人在 talekeep.yaml 中加上 `embedding`。"
unknown_embedding:
  en: "There is no embedding model “{name}”. The operator has named these under `embeddings`: {known}."
  zh: "没有嵌入模型“{name}”。机器人主人在 `embeddings` 下配置的有：{known}。"
embedding_key:
  en: "The provider of the embedding model {name} refused the API key ({detail}). The operator should check the variable that its api_key_env names."
  zh: "嵌入模型 {name} 的服务商拒绝了 API 密钥（{detail}）。请机器人主人检查它的 api_key_env 指定的变量。"
embedding_garbled:
  en: "The embedding model {name} gave no usable vectors ({detail}). The operator should check that its base_url is an OpenAI-compatible endpoint."
  zh: "嵌入模型 {name} 没有返回可用的向量（{detail}）。请机器人主人确认它的 base_url 是兼容 OpenAI 的接口。"
embedding_failed:
  en: "The embedding model {name} failed ({detail}). If this goes on, the operator should check its base_url, name, batch_size and input_tokens."
  zh: "嵌入模型 {name} 出错（{detail}）。如果持续出现，请机器人主人检查它的 base_url、name、batch_size 和 input_tokens。"
embedding_limit:
  en: "The embedding model {name} was not asked, since today's spending limit is reached. Wait until tomorrow, or have the operator raise it."
  zh: "已达到今天的用量上限，没有调用嵌入模型 {name}。请等到明天，或请机器人主人调高上限。"
embedding_not_loaded:
  en: "The local embedding model {name} cannot be loaded ({detail}). The operator should check the name and the network, set HF_ENDPOINT to a mirror, or name a folder that has the model."
  zh: "无法加载本地嵌入模型 {name}（{detail}）。请机器人主人检查名称和网络、用 HF_ENDPOINT 指定镜像，或改为存放模型的文件夹。"
