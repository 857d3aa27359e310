# Results, for people.
stage_all:
  en: "From the story so far:"
  zh: "此前的故事里："
stage_related:
  en: "More from the stories that the question names"
  zh: "问题提到的故事里的其他内容"
line:
  en: "• {who}{day}{where}: {text}{link}"
  zh: "• {who}{day}{where}：{text}{link}"
numbered:
  en: "{line} [{number}]"
  zh: "{line} [{number}]"
how_to_expand:
  en: "/rp memory around 1 shows what was said before and after the first."
  zh: "用 /rp memory around 1 可查看第一条的前后文。"
around:
  en: "Before and after it:"
  zh: "它的前后文："
the_hit:
  en: "{line} ◀"
  zh: "{line} ◀"
no_such_hit:
  en: "Your last search here has no result {number}. Search with /rp recall, and use a number in brackets."
  zh: "你在这里的上次搜索没有第 {number} 条结果。请先用 /rp recall 搜索，再使用方括号里的编号。"
hit_is_gone:
  en: "That is no longer in the story. Search again with /rp recall."
  zh: "这条内容已不在故事里。请用 /rp recall 重新搜索。"
elsewhere:
  en: " · in “{title}”"
  zh: " · 出自《{title}》"
message:
  en: "(message)"
  zh: "（消息）"
event:
  en: "(event)"
  zh: "（事件）"
memory:
  en: "(memory)"
  zh: "（记忆）"
nothing:
  en: "Nothing was found. Try a name, or other words that were used."
  zh: "没有找到。请试试人名，或当时用过的其他说法。"
question_too_long:
  en: "A question can have at most {limit} characters. Shorten it."
  zh: "问题最多 {limit} 个字符，请缩短。"
no_such_story:
  en: "There is no story “{id}”. `talekeep stories` lists them."
  zh: "没有故事“{id}”。`talekeep stories` 可列出所有故事。"
note_stage:
  en: "## {heading}\n\nEntities: {entities}\n\nResults: {count}\n"
  zh: "## {heading}\n\n实体：{entities}\n\n结果数：{count}\n"

# Pinned facts, and the summary.
pinned:
  en: "Every persona keeps these in mind. /rp memory unpin 1 removes the first."
  zh: "所有角色都会始终记得这些事。用 /rp memory unpin 1 可移除第一条。"
no_pins:
  en: "Nothing is pinned. To pin a fact: /rp memory pin The bridge is down."
  zh: "没有置顶的事实。置顶示例：/rp memory pin 桥已经断了。"
empty_pin:
  en: "There is nothing to pin. Write the fact in a sentence."
  zh: "没有可置顶的内容。请用一句话写出这条事实。"
no_room_to_pin:
  en: "The pinned facts would take too much of the prompt. Shorten this one, or make room with /rp memory unpin."
  zh: "置顶的事实会占用过多提示词。请缩短这一条，或用 /rp memory unpin 腾出位置。"
no_such_pin:
  en: "No pinned fact has the number {number}. /rp memory pin lists them."
  zh: "没有编号为 {number} 的置顶事实。用 /rp memory pin 可列出全部。"
story_so_far:
  en: "The story so far, as {name} knows it:"
  zh: "{name}所知的此前的故事："
summary_corrected:
  en: "The summary is corrected. {name} now reads:"
  zh: "摘要已更正。{name}现在读到的是："
no_summary:
  en: "{name} has no summary yet. One is written once the story outgrows the prompt. Until then, use /rp memory pin."
  zh: "{name}还没有摘要。故事长到提示词放不下时才会生成。在此之前请用 /rp memory pin。"
not_in_summary:
  en: "The summary does not have “{words}”. Copy the words exactly from /rp memory summary."
  zh: "摘要里没有“{words}”。请从 /rp memory summary 里原样复制。"
nothing_before_arrow:
  en: "There is nothing before the arrow. Name the persona, then write: wrong words => right words"
  zh: "箭头前没有内容。请先写角色名，再写：错的内容 => 对的内容"
empty_summary:
  en: "That would leave the summary empty. Write what the persona should remember."
  zh: "这样摘要就空了。请写出角色应当记得的内容。"
summary_too_long:
  en: "That summary is longer than the prompt has room for. Shorten it."
  zh: "这份摘要超出了提示词的容量，请缩短。"

# What did not work. Players see these, so the details are in the log.
embedding_failed:
  en: "The embedding model failed, so words count for more. It will be tried again; the log says why."
  zh: "嵌入模型出错，这次主要按字面匹配。稍后会重试，原因见日志。"
embedding_behind:
  en: "Embeddings are not all ready yet, so words count for more."
  zh: "嵌入向量尚未全部就绪，这次主要按字面匹配。"
reranker_failed:
  en: "The reranker failed or is not ready, so these are in their first order. The log says why."
  zh: "重排模型出错或尚未就绪，结果保持初始顺序。原因见日志。"
filter_failed:
  en: "The relevance filter failed, so these are unfiltered. It will be tried again; the log says why."
  zh: "相关性筛选出错，以上结果未经筛选。稍后会重试，原因见日志。"
filter_limited:
  en: "Today's spending limit is reached, so these are unfiltered."
  zh: "已达到今天的用量上限，以上结果未经筛选。"
filter_not_ready:
  en: "The relevance filter's model is still being fetched, so these are unfiltered."
  zh: "相关性筛选的模型仍在下载，以上结果未经筛选。"
filter_over_budget:
  en: "The question leaves no room in the relevance filter's context, so these are unfiltered. Shorten it, or raise recall.filter.context_tokens."
  zh: "问题太长，超出了相关性筛选的输入预算，以上结果未经筛选。请缩短问题，或调高 recall.filter.context_tokens。"
note_not_written:
  en: "The Obsidian note could not be written. The log says why."
  zh: "Obsidian 笔记写入失败，原因见日志。"

# The filter.
some_dropped:
  en: "Dropped by the relevance filter: {count}."
  zh: "相关性筛选去掉了 {count} 条。"
dropped:
  en: "Dropped from this story's last search, with the filter's scores:"
  zh: "本故事上次搜索中被去掉的内容及其筛选得分："
scored:
  en: "{line} ({score})"
  zh: "{line}（{score}）"
none_dropped:
  en: "The filter dropped nothing from this story's last search."
  zh: "本故事上次搜索中没有内容被筛掉。"
no_filter:
  en: "There is no relevance filter. The operator can set one up as recall.filter."
  zh: "没有启用相关性筛选。机器人主人可以通过 recall.filter 配置。"

# The index.
scope_story:
  en: "This story recalls its current branch alone."
  zh: "本故事只回忆当前分支。"
scope_server:
  en: "This story also recalls the server's other stories, from every channel. Anyone who plays here can search them."
  zh: "本故事也会回忆本⟦服务器所有频道|群⟧的其他故事。在这里游玩的人都能搜索到它们。"
totals:
  en: "In scope: stories {stories}, messages {message}, events {event}, memories {memory}."
  zh: "范围内：故事 {stories} 个，消息 {message} 条，事件 {event} 条，记忆 {memory} 条。"
unembedded:
  en: "Waiting to be embedded: {count}."
  zh: "等待嵌入：{count} 条。"
summary_config:
  en: "Config · filter={filter} · Obsidian={obsidian} · manageOllama={ollama} · embedding={embedding} · reranker={reranker} · limit={limit}"
  zh: "配置 · 筛选={filter} · Obsidian={obsidian} · 托管 Ollama={ollama} · 嵌入={embedding} · 重排={reranker} · 数量上限={limit}"
summary_environment:
  en: "Env · {variables}"
  zh: "环境 · {variables}"
"on":
  en: "on"
  zh: "开"
"off":
  en: "off"
  zh: "关"
on_with:
  en: "on ({name})"
  zh: "开（{name}）"
is_set:
  en: "{name}=set"
  zh: "{name}=已设置"
is_unset:
  en: "{name}=unset"
  zh: "{name}=未设置"
placeholder_key:
  en: "API key=local-placeholder"
  zh: "API 密钥=本地占位值"
overridden:
  en: "{variable} (managed override)"
  zh: "{variable}（托管时覆盖）"
indexing:
  en: "Indexing"
  zh: "正在建立索引"
embedding:
  en: "Embedding"
  zh: "正在生成嵌入向量"
rebuilt:
  en: "[{number}/{of}] {id}: messages {message}, events {event}, memories {memory}"
  zh: "[{number}/{of}] {id}：消息 {message} 条，事件 {event} 条，记忆 {memory} 条"
no_stories:
  en: "There are no stories to index."
  zh: "没有可建立索引的故事。"

# For the model.
pinned_for_model:
  en: "These facts hold in this story, whatever else was said:\n{facts}"
  zh: "无论别处怎么说，以下事实在本故事中始终成立：\n{facts}"
unasked:
  en: "Earlier moments that come back to you. They are past, and may not matter now:"
  zh: "你想起的往事。它们已经过去，现在未必用得上："
label:
  en: "- [{ref}] {day}{where}, {who}: "
  zh: "- [{ref}] {day}{where}，{who}："
found_all:
  en: "You recall:"
  zh: "你想起了："
found_related:
  en: "And from the stories that you named:"
  zh: "以及你提到的故事里的："
forgotten:
  en: "You recall nothing about that."
  zh: "关于这件事，你什么也想不起来。"
bad_search:
  en: "recall_memory needs `entities`, a list of 2 to 8 strings, and a `question`."
  zh: "recall_memory 需要 `entities`（2 到 8 个字符串）和 `question`。"
bad_reference:
  en: "Nothing has that `ref`. Use a code that stands in brackets before something recalled."
  zh: "没有这个 `ref`。请使用回忆内容前方括号里的代码。"
unavailable:
  en: "Recall is not working just now. Reply without it."
  zh: "现在无法回忆，请直接回复。"
dated:
  en: " · {day}"
  zh: " · {day}"
duplicates:
  en: "Found by both stages, and shown once: {count}."
  zh: "两个阶段都找到、只显示一次的有 {count} 条。"
in_full:
  en: "Add --full to the question to read these whole."
  zh: "在问题后加上“全文”可查看完整内容。"
