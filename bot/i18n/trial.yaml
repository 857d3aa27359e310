# `talekeep doctor --play`. First the scene, and then what it shows.
name:
  en: "Odile"
  zh: "阿芸"
guest:
  en: "Tam"
  zh: "林舟"
coins:
  en: "coins"
  zh: "铜钱"
horse:
  en: "Juniper"
  zh: "栗子"
card:
  en: "Odile keeps a roadside inn. Her black hair reaches her shoulders and gets in the way of her work, so she has made up her mind to cut it short today. She acts at once, takes any payment that is offered, and answers plainly, in two or three sentences."
  zh: "阿芸在路边开着一家客栈。她的黑发垂到肩上，干活碍事，所以已打定主意今天剪短。她说做就做，客人给钱就收，答话直截了当，每次两三句。"
haircut:
  en: "I have put my horse, Juniper, in your stable. Here are the scissors that you asked for, Odile. Go on: cut your hair to just below the ears, here and now."
  zh: "我的马叫栗子，已经拴在你的马厩里了。阿芸，这是你要的剪刀。来吧，现在就把头发剪到耳下。"
payment:
  en: "I count {coins} coins into Odile's hand for tonight's room."
  zh: "我数出 {coins} 枚铜钱，放到阿芸手里，付今晚的房钱。"
question:
  en: "Good morning, Odile. What is my horse called? And how long is your hair these days?"
  zh: "早啊，阿芸。还记得我的马叫什么名字吗？你的头发现在有多长？"

begins:
  en: "\nPlaying three turns in a scratch story: a haircut, a payment and, after a restart, a question."
  zh: "\n在临时故事里试演三个回合：剪发、付钱，以及重启之后的一次提问。"
no_such_model:
  en: "There is no model called “{name}” in the settings. Choose from: {names}."
  zh: "配置里没有名为“{name}”的模型。可选：{names}。"
part_replies:
  en: "replies"
  zh: "回复"
part_facts:
  en: "facts"
  zh: "事实"
part_recall:
  en: "recall"
  zh: "回忆"
part_tools:
  en: "tools"
  zh: "工具"
part_provider:
  en: "provider"
  zh: "服务商"
part_cost:
  en: "cost"
  zh: "花费"
part_long_prompts:
  en: "long prompts"
  zh: "长提示词"

replied:
  en: "Turn {number}, in {seconds} s: “{text}”"
  zh: "第 {number} 回合，用时 {seconds} 秒：“{text}”"
no_reply:
  en: "Turn {number} got no reply. {why}"
  zh: "第 {number} 回合没有得到回复。{why}"
empty:
  en: "The model wrote nothing that could be shown. Try another model."
  zh: "模型没有写出任何可显示的内容。请换一个模型试试。"

facts_off:
  en: "This model records no facts. Set model.state to inline or sidecar to have it do so."
  zh: "这个模型不记录事实。如需记录，请把 model.state 设为 inline 或 sidecar。"
haircut_recorded:
  en: "The haircut was recorded. It reads “{fact}”."
  zh: "剪发已记录：“{fact}”。"
haircut_wrong:
  en: "The hair was recorded as “{fact}”, which does not say that it was cut short. If the first reply has her cut it, use a stronger model."
  zh: "头发被记成了“{fact}”，看不出已经剪短。如果第一条回复里她确实剪了，请换用更强的模型。"
haircut_missed:
  en: "The haircut was not recorded. {why}"
  zh: "剪发没有被记录。{why}"
paid:
  en: "The payment was recorded, in both purses."
  zh: "付款已记录，双方的钱都对得上。"
payment_half:
  en: "The payment was recorded in only one of the two purses. A moderator can mend such slips with /rp state set; a stronger model makes fewer."
  zh: "付款只记在了一方的账上。管理员可以用 /rp state set 改正这类疏漏；更强的模型会少犯一些。"
payment_wrong:
  en: "The payment was recorded wrongly: the innkeeper has {innkeeper} coins and the guest {guest}, where they should have {hers} and {theirs}. Use a stronger model, or lower model.temperature."
  zh: "付款记错了：掌柜有 {innkeeper} 枚、客人有 {guest} 枚，本应是 {hers} 枚和 {theirs} 枚。请换用更强的模型，或调低 model.temperature。"
payment_missed:
  en: "The payment was not recorded. {why}"
  zh: "付款没有被记录。{why}"
why_evidence:
  en: "What the model proposed had no real quote from the turn, or too little confidence. Use a stronger model, or lower model.temperature."
  zh: "模型的提案没有引用本回合的原话，或者置信度太低。请换用更强的模型，或调低 model.temperature。"
why_refused:
  en: "What the model proposed was malformed, or did not fit the story. Use a stronger model, or set model.state to sidecar."
  zh: "模型的提案格式有误，或与故事对不上。请换用更强的模型，或把 model.state 设为 sidecar。"
why_not_proposed:
  en: "The model did not propose it. If that happens again, use a stronger model, or set model.state to off and save the requests."
  zh: "模型没有提出这项变化。如果再试仍是这样，请换用更强的模型，或把 model.state 设为 off 以节省请求。"

recalled:
  en: "After the restart the facts were as before, and the reply named {horse}, the horse from the first turn."
  zh: "重启后事实保持不变，回复也说出了第一回合提到的马“{horse}”。"
forgot:
  en: "After the restart the facts were as before, but the reply did not name {horse}, the horse from the first turn. Unless the prompt was cut (see below), use a stronger model."
  zh: "重启后事实保持不变，但回复没有说出第一回合提到的马“{horse}”。如果提示词没有被截断（见下文），请换用更强的模型。"
facts_lost:
  en: "The facts changed across the restart. That is a fault in Talekeep or the disk, and not in the model. Please report it."
  zh: "重启前后的事实不一致。这是 Talekeep 或磁盘的问题，与模型无关。请反馈给我们。"

tools_work:
  en: "The model calls its tool along with each reply, so facts need no second request."
  zh: "模型每次回复时都会调用工具，记录事实不需要第二次请求。"
tools_sometimes:
  en: "The model called its tool in {called} of {turns} turns. The others took a second request for their facts."
  zh: "{turns} 个回合里，模型有 {called} 次调用了工具。其余回合靠第二次请求记录事实。"
tools_ignored:
  en: "The model never called its tool, so facts take a second request. Set model.state to sidecar to stop sending the tool. A local model needs a chat template with tools."
  zh: "模型从未调用工具，记录事实需要第二次请求。把 model.state 设为 sidecar 就不再发送工具。本地模型需要支持工具的对话模板。"
tools_refused:
  en: "The provider refuses tools for this model, so facts take a second request, and the model cannot look things up. Choose a model that takes tools, or set model.state to sidecar."
  zh: "服务商不允许这个模型使用工具，所以记录事实需要第二次请求，模型也无法自行查找回忆。请换用支持工具的模型，或把 model.state 设为 sidecar。"
tools_unused:
  en: "Not tried, since model.state is not inline."
  zh: "model.state 不是 inline，未作测试。"
tools_no_room:
  en: "Not tried, since the context has no room for them. Raise model.context_tokens to 4096 or more."
  zh: "上下文太短，放不下工具，未作测试。请把 model.context_tokens 调到 4096 以上。"
sidecar_works:
  en: "The second request gave an answer in the right shape in {count} of the turns, by {route}."
  zh: "有 {count} 个回合的第二次请求得到了格式正确的回答，方式是{route}。"
route_tool:
  en: "a forced tool"
  zh: "强制调用工具"
route_schema:
  en: "a JSON schema"
  zh: "指定 JSON 结构"
route_prompt:
  en: "asking for JSON"
  zh: "在提示词里要求 JSON"

turn_takes:
  en: "A turn took, on average: requests {calls}, prompt tokens {input} ({cached} cached), output tokens {output}. Prompts grow with the card and the story."
  zh: "平均每回合：请求 {calls} 次，提示词 {input} 个 token（缓存命中 {cached}），输出 {output} 个 token。提示词会随角色卡和故事变长。"
turn_costs:
  en: "That is {money} a turn. Once a story fills model.context_tokens, a reply costs about {full} before caching."
  zh: "即每回合 {money}。故事用满 model.context_tokens 后，不计缓存，每条回复约 {full}。"
no_price:
  en: "Set model.price to see this in money."
  zh: "设置 model.price 后可以看到金额。"
estimated:
  en: "The provider did not count every request's tokens, so some are estimated."
  zh: "服务商没有报告全部请求的 token 数，部分数字是估算的。"

read_whole:
  en: "A prompt of {read} tokens was read whole."
  zh: "{read} 个 token 的提示词被完整读入。"
truncated:
  en: "The server silently cuts prompts: it was sent at least {sent} tokens, and read {read}. Characters would forget their cards. Raise the server's context (for Ollama, OLLAMA_CONTEXT_LENGTH), or set model.context_tokens to {fitting}."
  zh: "服务端会悄悄截断提示词：发送了至少 {sent} 个 token，它只读了 {read} 个。角色会因此忘记自己的设定。请调高服务端的上下文长度（Ollama 用 OLLAMA_CONTEXT_LENGTH），或把 model.context_tokens 设为 {fitting}。"
cannot_count:
  en: "The server does not count tokens, so neither cutting nor caching can be seen. Check by hand that its context is at least model.context_tokens."
  zh: "服务端不报告 token 数，无法判断是否截断或缓存。请自行确认它的上下文长度不小于 model.context_tokens。"
cached_in_play:
  en: "Caching works: {share} of the scene's prompt tokens came from the cache."
  zh: "缓存有效：试演中 {share} 的提示词来自缓存。"
cached:
  en: "Caching works: {share} of a repeated long prompt came from the cache. The scene's own prompts were mostly too short or too new for it."
  zh: "缓存有效：重复发送的长提示词有 {share} 来自缓存。试演本身的提示词大多太短或太新，用不上缓存。"
cache_off:
  en: "Caching was not tried, since model.cache is off."
  zh: "model.cache 为 off，未测试缓存。"
not_cached:
  en: "No cached tokens were reported for a repeated prompt. A local server may cache without saying so. Elsewhere each turn pays for the whole prompt: lower model.context_tokens, or for Claude set model.api to anthropic."
  zh: "重复发送的提示词没有报告缓存命中。本地服务可能有缓存但不报告。其他服务商则每回合都按完整提示词计费：可以调低 model.context_tokens；如果是 Claude，请把 model.api 设为 anthropic。"
