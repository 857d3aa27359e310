# The panel's library. A form's input has a `box_` and perhaps a `hint_`; a choice has an `is_`.
cards:
  en: "Cards"
  zh: "角色卡"
worlds:
  en: "Worlds"
  zh: "世界"
presets:
  en: "Presets"
  zh: "预设"
scripts:
  en: "Scripts"
  zh: "正则脚本"
entries:
  en: "Entries"
  zh: "条目"
prompts:
  en: "Prompts"
  zh: "提示词"
tab_persona:
  en: "Card"
  zh: "角色卡"
tab_world:
  en: "Core"
  zh: "核心设定"
tab_preset:
  en: "Settings"
  zh: "设置"
tab_regex:
  en: "Name"
  zh: "名称"
tester:
  en: "Test the lore"
  zh: "测试设定"
chat:
  en: "Try a chat"
  zh: "试聊"
lede_persona:
  en: "The characters that the bot can play."
  zh: "机器人可以扮演的角色。"
lede_world:
  en: "Lore that joins a story when it is mentioned."
  zh: "被提到时就会加入故事的设定。"
lede_preset:
  en: "Ways to order a prompt, with the samplers that go with them."
  zh: "提示词的编排方式，以及配套的采样参数。"
lede_regex:
  en: "Regular expressions that hide, restyle or trim what is written."
  zh: "用正则表达式隐藏、改写或精简文字。"
lede_shared:
  en: "Every server can use these."
  zh: "所有服务器和群都可以使用。"
import:
  en: "Import"
  zh: "导入"
export:
  en: "Export"
  zh: "导出"
export_png:
  en: "Export as PNG"
  zh: "导出 PNG"
export_json:
  en: "Export as JSON"
  zh: "导出 JSON"
new_persona:
  en: "New card"
  zh: "新建角色卡"
new_world:
  en: "New world"
  zh: "新建世界"
new_preset:
  en: "New preset"
  zh: "新建预设"
new_regex:
  en: "New file of scripts"
  zh: "新建脚本文件"
new_entry:
  en: "New entry"
  zh: "新建条目"
new_prompt:
  en: "New prompt"
  zh: "新建提示词"
new_script:
  en: "New script"
  zh: "新建脚本"
search_persona:
  en: "Search names, tags and texts"
  zh: "搜索名字、标签和正文"
search_world:
  en: "Search worlds by name"
  zh: "按名称搜索世界"
search_preset:
  en: "Search presets by name"
  zh: "按名称搜索预设"
search_regex:
  en: "Search files by name"
  zh: "按名称搜索脚本文件"
search_entry:
  en: "Search names, keys and texts"
  zh: "搜索名称、关键词和正文"
search_prompt:
  en: "Search names and texts"
  zh: "搜索名称和正文"
search_script:
  en: "Search names and patterns"
  zh: "搜索名称和正则"
show:
  en: "Show"
  zh: "显示"
only_:
  en: "All"
  zh: "全部"
only_own:
  en: "This ⟦server|group⟧’s own"
  zh: "⟦本服务器|本群⟧自有"
only_yours:
  en: "Without the examples"
  zh: "不含示例"
only_on:
  en: "Switched on"
  zh: "已启用"
only_off:
  en: "Switched off"
  zh: "已停用"
only_constant:
  en: "Always sent"
  zh: "常驻"
only_secret:
  en: "Secret"
  zh: "秘密"
only_keyless:
  en: "Without keys"
  zh: "没有关键词"
in_all:
  en: "{count} in all"
  zh: "共 {count} 项"
none_persona:
  en: "No cards of your own yet"
  zh: "还没有自己的角色卡"
none_world:
  en: "No worlds of your own yet"
  zh: "还没有自己的世界"
none_preset:
  en: "No presets yet"
  zh: "还没有预设"
none_regex:
  en: "No scripts yet"
  zh: "还没有正则脚本"
none_hint:
  en: "Make one here, or import a file from SillyTavern."
  zh: "可以在这里新建，也可以导入 SillyTavern 的文件。"
none_entry:
  en: "This world has no entries yet"
  zh: "这个世界还没有条目"
none_hint_entry:
  en: "An entry is a place, a person or a thing. It is sent when someone mentions one of its keys."
  zh: "条目可以是地点、人物或物品。有人提到它的关键词时，它就会发送给模型。"
none_prompt:
  en: "This preset has no prompts"
  zh: "这个预设没有提示词"
none_hint_prompt:
  en: "Add one to tell the model how to write."
  zh: "添加一条，告诉模型该怎么写。"
none_script:
  en: "No scripts here yet"
  zh: "这里还没有脚本"
none_hint_script:
  en: "A script finds a pattern in a message, and replaces it."
  zh: "脚本会在消息里查找某种模式，并把它替换掉。"
none_such:
  en: "There are none of that kind"
  zh: "没有符合条件的项目"
origin_server:
  en: "Ours"
  zh: "自有"
origin_home:
  en: "Shared"
  zh: "共享"
origin_bundled:
  en: "Example"
  zh: "示例"
origin_built_in:
  en: "Built in"
  zh: "内置"
broken:
  en: "Cannot be read"
  zh: "无法读取"
broken_hint:
  en: "Mend its file, or import it again. `/rp library validate` names the line."
  zh: "请修正它的文件，或重新导入。`/rp 校验` 会指出具体的行。"
problems:
  en: "Its files have problems"
  zh: "它的文件有问题"
opening:
  en: "Opening a large book. The first time takes a few seconds."
  zh: "正在打开一本很大的世界书，第一次需要几秒钟。"
tokens:
  en: "{count} tokens"
  zh: "{count} token"
one_token:
  en: "1 token"
  zh: "1 token"
total_tokens:
  en: "tokens on every turn, before examples and lore"
  zh: "每回合发送的 token 数，不含示例和设定"
total_always:
  en: "{count} tokens on every turn"
  zh: "每回合发送 {count} token"
total_all:
  en: "{count} tokens altogether"
  zh: "合计 {count} token"
total_on:
  en: "{count} tokens switched on"
  zh: "已启用 {count} token"
how_to_play:
  en: "To play it in a chat: `/rp use {id}`"
  zh: "在聊天里使用：`/rp 使用 {id}`"
how_to_world:
  en: "Choose it on a card, or add it to a story with `/rp story world {id}`."
  zh: "可在角色卡上选用，或用 `/rp 故事 世界 {id}` 加入故事。"
how_to_preset:
  en: "To use it in a chat: `/rp settings set preset {id}`"
  zh: "在聊天里使用：`/rp 设置 修改 preset {id}`"
how_to_regex:
  en: "Choose it on a card, or add it to a chat with `/rp story scripts attach {id}`."
  zh: "可在角色卡上选用，或用 `/rp 故事 正则 附加 {id}` 加入聊天。"
mark_off:
  en: "Off"
  zh: "已停用"
mark_constant:
  en: "Always sent"
  zh: "常驻"
mark_secret:
  en: "Secret"
  zh: "秘密"
mark_keyless:
  en: "No keys"
  zh: "没有关键词"
mark_marker:
  en: "Placeholder"
  zh: "占位"
mark_user:
  en: "As the user"
  zh: "以用户身份"
mark_assistant:
  en: "As the persona"
  zh: "以角色身份"
mark_in_chat:
  en: "In the history"
  zh: "在聊天记录中"
mark_store:
  en: "Stored"
  zh: "改存档"
mark_display:
  en: "Shown"
  zh: "改显示"
mark_prompt:
  en: "Prompted"
  zh: "改提示词"
mark_invalid:
  en: "Invalid pattern"
  zh: "正则无效"
tick:
  en: "Tick {name}"
  zh: "勾选 {name}"
tick_page:
  en: "Tick this page"
  zh: "勾选本页"
tick_all:
  en: "All {count} that match"
  zh: "全部 {count} 个结果"
ticked:
  en: "{count} ticked"
  zh: "已勾选 {count} 项"
with_ticked:
  en: "With those ticked"
  zh: "对勾选的项目"
action:
  en: "What to do"
  zh: "操作"
action_value:
  en: "Value"
  zh: "值"
apply:
  en: "Apply"
  zh: "应用"
do_tag:
  en: "Add tags"
  zh: "添加标签"
do_untag:
  en: "Take off tags"
  zh: "移除标签"
do_link:
  en: "Add a world, by name"
  zh: "添加世界（填名称）"
do_unlink:
  en: "Take off a world, by name"
  zh: "移除世界（填名称）"
do_on:
  en: "Switch on"
  zh: "启用"
do_off:
  en: "Switch off"
  zh: "停用"
do_move:
  en: "Move to place"
  zh: "移到第几位"
do_constant:
  en: "Send always"
  zh: "设为常驻"
do_keyed:
  en: "Send only when mentioned"
  zh: "仅在提到时发送"
do_secret:
  en: "Make secret"
  zh: "设为秘密"
do_open:
  en: "Make commonly known"
  zh: "取消秘密"
do_addKeys:
  en: "Add keys"
  zh: "添加关键词"
do_order:
  en: "Set the order"
  zh: "设置顺序"
do_position:
  en: "Position: {choice}"
  zh: "位置：{choice}"
do_depth:
  en: "Set the depth"
  zh: "设置深度"
do_probability:
  en: "Set the chance"
  zh: "设置概率"
do_sticky:
  en: "Set how long it stays"
  zh: "设置黏性"
do_cooldown:
  en: "Set how long it rests"
  zh: "设置冷却"
do_group:
  en: "Set the group"
  zh: "设置分组"
changed:
  en: "Changed: {count}."
  zh: "已修改 {count} 项。"
removed:
  en: "Removed: {count}."
  zh: "已删除 {count} 项。"
list_changed:
  en: "Nothing was changed, because {count} rows match now. Reload the list, and tick them again."
  zh: "没有做任何修改：现在符合条件的是 {count} 项。请刷新列表后重新勾选。"
remove:
  en: "Remove"
  zh: "删除"
remove_persona:
  en: "Remove the card"
  zh: "删除角色卡"
remove_world:
  en: "Remove the world"
  zh: "删除世界"
remove_preset:
  en: "Remove the preset"
  zh: "删除预设"
remove_regex:
  en: "Remove the file"
  zh: "删除文件"
revert:
  en: "Go back to the original"
  zh: "恢复原版"
sure_many:
  en: "Remove all that are ticked? This cannot be undone."
  zh: "删除所有勾选的项目？此操作无法撤销。"
sure_cards:
  en: "Remove the ticked cards, and the books that were imported with them? This cannot be undone."
  zh: "删除勾选的角色卡，以及随卡导入的世界书？此操作无法撤销。"
sure_remove:
  en: "Remove “{name}”? This cannot be undone."
  zh: "删除“{name}”？此操作无法撤销。"
sure_remove_card:
  en: "Remove “{name}”, and any book that was imported with it? This cannot be undone."
  zh: "删除“{name}”，以及随卡导入的世界书？此操作无法撤销。"
sure_revert:
  en: "Drop this copy of “{name}” with all its edits, and use the original again?"
  zh: "丢弃“{name}”的这份副本和所有修改，改用原版？"
sure_revert_card:
  en: "Drop this copy of “{name}” and of any book that was imported with it, and use the original again?"
  zh: "丢弃“{name}”及随卡世界书的副本和所有修改，改用原版？"
will_copy:
  en: "This is not your ⟦server|group⟧’s own. Saving makes a copy for it alone, which no longer follows the original."
  zh: "这不是⟦本服务器|本群⟧自有的内容。保存后会生成一份专属副本，之后不再跟随原版更新。"
will_copy_shared:
  en: "This came with Talekeep. Saving makes a copy of your own, which every server then uses."
  zh: "这是 Talekeep 自带的内容。保存后会生成你自己的副本，所有服务器和群都将改用它。"
create:
  en: "Create"
  zh: "创建"
create_another:
  en: "Create, and add another"
  zh: "创建并继续添加"
unsaved:
  en: "Not saved yet"
  zh: "尚未保存"
not_saved:
  en: "Not saved"
  zh: "没有保存"
rescue:
  en: "Here is all that the form held, so that you can copy it."
  zh: "下面是表单里的全部内容，可以复制保留。"
gone_save_anew:
  en: "Nothing was saved, because someone has removed this meanwhile. Your text is below, and can be saved as a new one."
  zh: "还没有保存：这一项刚被别人删除。你写的内容还在下面，可以另存为新的一项。"
theirs:
  en: "Someone else has saved this meanwhile:"
  zh: "别人刚刚保存的版本："
theirs_empty:
  en: "(nothing)"
  zh: "（空）"
portrait:
  en: "Portrait"
  zh: "立绘"
choose_portrait:
  en: "Choose a portrait"
  zh: "选择立绘"
upload:
  en: "Upload"
  zh: "上传"
remove_portrait:
  en: "Remove"
  zh: "移除"
sure_portrait:
  en: "Remove this portrait?"
  zh: "移除这张立绘？"
choose_picture:
  en: "Choose a PNG, JPEG, GIF or WebP first."
  zh: "请先选择一张 PNG、JPEG、GIF 或 WebP 图片。"
another_greeting:
  en: "Add another greeting"
  zh: "再添加一条开场白"
add_worlds:
  en: "Add a world…"
  zh: "添加世界…"
add_scripts:
  en: "Add a file of scripts…"
  zh: "添加脚本文件…"
nothing_to_link:
  en: "The library has none yet."
  zh: "资料库里还没有。"
group_greetings:
  en: "Greetings"
  zh: "开场白"
group_links:
  en: "Worlds and scripts"
  zh: "世界与脚本"
group_voice:
  en: "Examples and traits"
  zh: "对话示例与特质"
group_instructions:
  en: "Instructions to the model"
  zh: "给模型的指令"
group_more:
  en: "More"
  zh: "更多"
group_budgets:
  en: "Budgets"
  zh: "预算"
group_matching:
  en: "How keys are matched"
  zh: "关键词匹配"
group_placing:
  en: "Place in the prompt"
  zh: "在提示词中的位置"
group_timing:
  en: "Chance and timing"
  zh: "概率与时机"
group_rivals:
  en: "One of a group"
  zh: "分组互斥"
group_recursion:
  en: "From entry to entry"
  zh: "递归触发"
group_knowers:
  en: "Who knows it"
  zh: "谁知道它"
group_samplers:
  en: "Samplers"
  zh: "采样参数"
group_wording:
  en: "Wording around the parts"
  zh: "各部分的衔接措辞"
box_name:
  en: "Name"
  zh: "名称"
box_persona_name:
  en: "Name"
  zh: "名字"
box_nicknames:
  en: "Nicknames"
  zh: "昵称"
hint_nicknames:
  en: "What else players call them, with commas between."
  zh: "玩家对角色的其他称呼，用逗号分隔。"
box_tags:
  en: "Tags"
  zh: "标签"
box_description:
  en: "Description"
  zh: "简介"
hint_persona_description:
  en: "Players can read this, so keep secrets out of it."
  zh: "玩家可以看到这一项，请不要写秘密。"
hint_world_description:
  en: "For people. It is never sent."
  zh: "只给人看，不会发送。"
box_prompt:
  en: "Who they are"
  zh: "角色设定"
hint_prompt:
  en: "Their past, their situation, what they want and what they hide."
  zh: "角色的过去、处境、愿望和秘密。"
box_personality:
  en: "Personality"
  zh: "性格"
box_scenario:
  en: "Scenario"
  zh: "场景"
box_greeting:
  en: "Greeting"
  zh: "开场白"
box_numbered_greeting:
  en: "Greeting {number}"
  zh: "开场白 {number}"
hint_greeting:
  en: "The first message of a story."
  zh: "故事的第一条消息。"
box_groupGreeting:
  en: "On joining a cast"
  zh: "加入多人场景时"
box_worlds:
  en: "Worlds"
  zh: "世界"
box_scripts:
  en: "Scripts"
  zh: "正则脚本"
box_examples:
  en: "Sample dialogue"
  zh: "对话示例"
hint_examples:
  en: "Begin each sample with `<START>`, so that it can be dropped whole when room is short."
  zh: "每段示例以 `<START>` 开头，空间不够时就能整段舍弃。"
box_traits:
  en: "Traits"
  zh: "特质"
hint_traits:
  en: "One on each line."
  zh: "每行一项。"
box_systemPrompt:
  en: "System prompt"
  zh: "系统提示词"
hint_systemPrompt:
  en: "Replaces the opening “You are …”."
  zh: "替换开头的“你是……”。"
box_postHistory:
  en: "After the last message"
  zh: "聊天记录之后的指令"
box_depthPrompt:
  en: "A note within the history"
  zh: "插入聊天记录的备注"
box_depthPromptDepth:
  en: "Messages after the note"
  zh: "备注之后的消息数"
box_depthPromptRole:
  en: "The note speaks as"
  zh: "备注的身份"
box_notes:
  en: "Author’s notes"
  zh: "作者备注"
hint_notes:
  en: "For people. They are never sent."
  zh: "只给人看，不会发送。"
box_language:
  en: "Language"
  zh: "语言"
box_voice:
  en: "Voice"
  zh: "声音"
hint_voice:
  en: "The name of a voice of the operator's speech service, which reads this persona's lines aloud."
  zh: "机器人主人的语音服务中某个声音的名称，用来朗读这个角色的台词。"
box_macroName:
  en: "Name in macros"
  zh: "宏里的名字"
hint_macroName:
  en: "What `{{{{char}}}}` gives in place of the name."
  zh: "`{{{{char}}}}` 会用它代替名字。"
box_macros:
  en: "Expand macros"
  zh: "展开宏"
hint_macros:
  en: "Such as `{{{{user}}}}`. It also shows HTML as text."
  zh: "例如 `{{{{user}}}}`。同时会把 HTML 转成文字显示。"
box_narrator:
  en: "Is a narrator"
  zh: "作为旁白"
hint_narrator:
  en: "Answers actions, and plays minor characters."
  zh: "回应玩家的行动，并扮演次要角色。"
box_budgets_examples:
  en: "Tokens of examples"
  zh: "示例的 token 上限"
box_budgets_worldCore:
  en: "Tokens of worlds’ cores"
  zh: "世界核心的 token 上限"
box_budgets_worldEntries:
  en: "Tokens of entries"
  zh: "条目的 token 上限"
box_budgets_contextTotal:
  en: "Tokens of all lore"
  zh: "全部设定的 token 上限"
box_budgets_maxEntries:
  en: "Entries at a time"
  zh: "同时发送的条目数"
box_core:
  en: "Core"
  zh: "核心设定"
hint_core:
  en: "Sent on every turn: the tone, the rules and the present trouble."
  zh: "每回合都会发送：基调、规则和眼下的麻烦。"
box_budgetPercent:
  en: "Share of the prompt, in %"
  zh: "占提示词的份额（%）"
box_scanDepth:
  en: "Messages searched"
  zh: "扫描的消息数"
hint_entry_scanDepth:
  en: "Empty follows the world."
  zh: "留空则跟随世界的设置。"
hint_world_scanDepth:
  en: "Empty leaves the usual number."
  zh: "留空则使用默认值。"
box_recursiveDepth:
  en: "Steps from entry to entry"
  zh: "递归层数"
box_wholeWords:
  en: "Whole words only"
  zh: "整词匹配"
box_caseSensitive:
  en: "Capitals matter"
  zh: "区分大小写"
box_includeNames:
  en: "Search speakers’ names"
  zh: "扫描说话人的名字"
box_groupScoring:
  en: "Most keys wins a group"
  zh: "按命中数决定分组胜者"
box_keys:
  en: "Keys"
  zh: "关键词"
hint_keys:
  en: "With commas between, or one on each line if they have commas. `/pattern/i` is a regular expression."
  zh: "用逗号分隔；关键词本身含逗号时请每行一个。`/pattern/i` 表示正则表达式。"
box_text:
  en: "Text"
  zh: "正文"
box_enabled:
  en: "Switched on"
  zh: "启用"
box_constant:
  en: "Always sent"
  zh: "常驻"
hint_constant:
  en: "It needs no key."
  zh: "不需要关键词。"
box_secret:
  en: "Secret"
  zh: "秘密"
hint_secret:
  en: "Personas only hint at it."
  zh: "角色只会暗示，不会明说。"
box_secondaryKeys:
  en: "Secondary keys"
  zh: "次要关键词"
box_secondaryLogic:
  en: "Of the secondary keys"
  zh: "次要关键词的条件"
box_alsoScan:
  en: "Also look for keys in"
  zh: "同时在这些内容里找关键词"
box_order:
  en: "Order"
  zh: "顺序"
hint_order:
  en: "Higher is chosen first, and placed later."
  zh: "数值越大越优先入选，位置越靠后。"
box_position:
  en: "Position"
  zh: "位置"
box_depth:
  en: "Messages after it"
  zh: "之后的消息数（深度）"
hint_depth:
  en: "For a place in the history."
  zh: "位置在聊天记录中时生效。"
box_role:
  en: "Speaks as"
  zh: "身份"
box_outlet:
  en: "Outlet"
  zh: "出口名称"
hint_outlet:
  en: "It goes where a prompt has `{{{{outlet::name}}}}`."
  zh: "条目会放在提示词里 `{{{{outlet::名称}}}}` 所在的位置。"
box_ignoreBudget:
  en: "Ignore the budget"
  zh: "不受预算限制"
box_probability:
  en: "Chance, in %"
  zh: "概率（%）"
box_sticky:
  en: "Stays for, in messages"
  zh: "黏性（消息数）"
box_cooldown:
  en: "Rests for, in messages"
  zh: "冷却（消息数）"
box_delay:
  en: "Waits for, in messages"
  zh: "延迟（消息数）"
box_triggers:
  en: "Only for"
  zh: "仅用于"
hint_triggers:
  en: "With none ticked, it is for every reply."
  zh: "都不勾选表示用于所有回复。"
box_group:
  en: "Group"
  zh: "分组"
hint_group:
  en: "Of the entries that fire in one group, only one is sent."
  zh: "同一分组里被触发的条目只会发送一个。"
box_groupWeight:
  en: "Weight in the draw"
  zh: "抽选权重"
box_groupOverride:
  en: "Wins over the others"
  zh: "优先胜出"
box_delayUntilRecursion:
  en: "Waits for this step"
  zh: "等到第几层递归"
hint_delayUntilRecursion:
  en: "From 1 on, only other entries can fire it."
  zh: "填 1 及以上时，只能由其他条目触发。"
box_excludeRecursion:
  en: "Others cannot fire it"
  zh: "不被其他条目触发"
box_preventRecursion:
  en: "It fires no others"
  zh: "不触发其他条目"
box_characters_names:
  en: "Personas, by name"
  zh: "角色（按名字）"
hint_characters_names:
  en: "With no names and no tags, everyone knows it."
  zh: "名字和标签都留空表示所有角色都知道。"
box_characters_tags:
  en: "Personas, by tag"
  zh: "角色（按标签）"
box_characters_exclude:
  en: "All but those"
  zh: "改为排除这些角色"
box_temperature:
  en: "Temperature"
  zh: "温度"
hint_temperature:
  en: "An empty sampler is left to the bot’s settings."
  zh: "留空的采样参数沿用机器人的设置。"
box_top_p:
  en: "Top P"
  zh: "Top P"
box_frequency_penalty:
  en: "Frequency penalty"
  zh: "频率惩罚"
box_presence_penalty:
  en: "Presence penalty"
  zh: "存在惩罚"
box_repetition_penalty:
  en: "Repetition penalty"
  zh: "重复惩罚"
box_top_k:
  en: "Top K"
  zh: "Top K"
box_min_p:
  en: "Min P"
  zh: "Min P"
box_top_a:
  en: "Top A"
  zh: "Top A"
box_seed:
  en: "Seed"
  zh: "随机种子"
box_openai_max_tokens:
  en: "Tokens of a reply"
  zh: "回复的 token 上限"
hint_openai_max_tokens:
  en: "It can only lower the bot’s cap. 300 is ignored."
  zh: "只能调低机器人的上限，300 会被忽略。"
box_openai_max_context:
  en: "Tokens of context"
  zh: "上下文的 token 上限"
hint_openai_max_context:
  en: "It can only lower the bot’s cap. 4095 is ignored."
  zh: "只能调低机器人的上限，4095 会被忽略。"
box_reasoning_effort:
  en: "Reasoning effort"
  zh: "推理强度"
box_wi_format:
  en: "Around lore"
  zh: "设定的格式"
box_personality_format:
  en: "Around the personality"
  zh: "性格的格式"
box_scenario_format:
  en: "Around the scenario"
  zh: "场景的格式"
box_new_chat_prompt:
  en: "Before the history"
  zh: "聊天记录之前"
box_new_group_chat_prompt:
  en: "Before the history, with a cast"
  zh: "聊天记录之前（多角色）"
box_new_example_chat_prompt:
  en: "Before each sample"
  zh: "每段示例之前"
box_group_nudge_prompt:
  en: "After the history, with a cast"
  zh: "聊天记录之后（多角色）"
box_continue_nudge_prompt:
  en: "To ask for more of a reply"
  zh: "续写时的提示"
box_assistant_prefill:
  en: "The start of each reply, for Anthropic"
  zh: "回复的开头（仅 Anthropic）"
box_send_if_empty:
  en: "In place of an empty message"
  zh: "代替空消息的文字"
box_continue_prefill:
  en: "Continue without asking"
  zh: "续写时不加提示"
box_content:
  en: "Text"
  zh: "正文"
box_preset_content:
  en: "Main prompt"
  zh: "主提示词"
hint_preset_content:
  en: "It comes first. The card, the lore and the history follow it."
  zh: "它排在最前面，之后是角色卡、设定和聊天记录。"
box_injection_position:
  en: "Put it in the history"
  zh: "放进聊天记录"
box_injection_depth:
  en: "Messages after it"
  zh: "之后的消息数（深度）"
box_injection_order:
  en: "Order at that depth"
  zh: "同一深度的顺序"
box_injection_trigger:
  en: "Only for"
  zh: "仅用于"
hint_injection_trigger:
  en: "With none ticked, it is for every reply."
  zh: "都不勾选表示用于所有回复。"
box_forbid_overrides:
  en: "No card may replace it"
  zh: "不允许角色卡替换"
box_marker_worldInfoBefore:
  en: "Lore, before the card"
  zh: "设定（角色卡之前）"
box_marker_worldInfoAfter:
  en: "Lore, after the card"
  zh: "设定（角色卡之后）"
box_marker_personaDescription:
  en: "The players’ characters"
  zh: "玩家的角色"
box_marker_charDescription:
  en: "The card’s description"
  zh: "角色设定"
box_marker_charPersonality:
  en: "The card’s personality"
  zh: "角色性格"
box_marker_scenario:
  en: "The card’s scenario"
  zh: "场景"
box_marker_dialogueExamples:
  en: "Sample dialogue"
  zh: "对话示例"
box_marker_chatHistory:
  en: "The history"
  zh: "聊天记录"
box_findRegex:
  en: "Find"
  zh: "查找"
hint_findRegex:
  en: "A JavaScript regular expression, such as `/<status>.*?<\\/status>/gs`."
  zh: "JavaScript 正则表达式，例如 `/<status>.*?<\\/status>/gs`。"
box_replaceString:
  en: "Replace with"
  zh: "替换为"
hint_replaceString:
  en: "`$1` is the first group, and `$0` the whole match. Empty removes what was found."
  zh: "`$1` 是第一个分组，`$0` 是整个匹配。留空则删除找到的内容。"
box_sources:
  en: "Runs on"
  zh: "作用于"
box_passes:
  en: "Changes"
  zh: "修改的是"
box_trimStrings:
  en: "Taken out of each group"
  zh: "从每个分组里去掉"
hint_trimStrings:
  en: "One on each line."
  zh: "每行一项。"
box_minDepth:
  en: "From this message back"
  zh: "最小深度"
hint_minDepth:
  en: "The newest is 0."
  zh: "最新一条消息是 0。"
box_maxDepth:
  en: "Up to this message back"
  zh: "最大深度"
box_substituteRegex:
  en: "Macros in the pattern"
  zh: "正则里的宏"
box_runOnEdit:
  en: "Also after an edit"
  zh: "编辑消息后也运行"
is_:
  en: "As the world has it"
  zh: "跟随世界"
is_yes:
  en: "Yes"
  zh: "是"
is_no:
  en: "No"
  zh: "否"
is_en:
  en: "English"
  zh: "英文"
is_zh:
  en: "Chinese"
  zh: "中文"
is_system:
  en: "The system"
  zh: "系统"
is_user:
  en: "The user"
  zh: "用户"
is_assistant:
  en: "The persona"
  zh: "角色"
is_andAny:
  en: "Any must be there too"
  zh: "还须出现任意一个"
is_andAll:
  en: "All must be there too"
  zh: "还须全部出现"
is_notAny:
  en: "None may be there"
  zh: "一个都不能出现"
is_notAll:
  en: "Not all may be there"
  zh: "不能全部出现"
is_alone:
  en: "Any is enough alone"
  zh: "任意一个即可触发"
is_off:
  en: "None matters"
  zh: "忽略"
is_beforeCharacter:
  en: "Before the card"
  zh: "角色卡之前"
is_afterCharacter:
  en: "After the card"
  zh: "角色卡之后"
is_noteTop:
  en: "Above the author’s note"
  zh: "作者注释之前"
is_noteBottom:
  en: "Below the author’s note"
  zh: "作者注释之后"
is_depth:
  en: "In the history"
  zh: "聊天记录中"
is_beforeExamples:
  en: "Before the samples"
  zh: "示例之前"
is_afterExamples:
  en: "After the samples"
  zh: "示例之后"
is_outlet:
  en: "At an outlet"
  zh: "出口"
is_auto:
  en: "Automatic"
  zh: "自动"
is_description:
  en: "The card’s description"
  zh: "角色设定"
is_personality:
  en: "Its personality"
  zh: "角色性格"
is_scenario:
  en: "Its scenario"
  zh: "场景"
is_depthPrompt:
  en: "Its note in the history"
  zh: "插入的备注"
is_notes:
  en: "Its author’s notes"
  zh: "作者备注"
is_persona:
  en: "The player’s character"
  zh: "玩家的角色"
is_normal:
  en: "A new reply"
  zh: "新回复"
is_continue:
  en: "A continuation"
  zh: "续写"
is_swipe:
  en: "A swipe"
  zh: "换一个回复"
is_regenerate:
  en: "A retry"
  zh: "重新生成"
is_reasoning_effort_:
  en: "Not set"
  zh: "不设置"
is_min:
  en: "Least"
  zh: "最低"
is_low:
  en: "Low"
  zh: "低"
is_medium:
  en: "Medium"
  zh: "中"
is_high:
  en: "High"
  zh: "高"
is_max:
  en: "Most"
  zh: "最高"
is_player:
  en: "Players’ messages"
  zh: "玩家的消息"
is_reply:
  en: "Replies and greetings"
  zh: "回复和开场白"
is_lore:
  en: "Lore"
  zh: "世界设定"
is_store:
  en: "What is stored"
  zh: "存档的文字"
is_display:
  en: "What is shown"
  zh: "显示的文字"
is_prompt:
  en: "What the model is sent"
  zh: "发给模型的文字"
is_both:
  en: "What is shown and sent"
  zh: "显示和发给模型的文字"
is_none:
  en: "Stay as written"
  zh: "保持原样"
is_raw:
  en: "Are expanded"
  zh: "展开"
is_escaped:
  en: "Are expanded as plain text"
  zh: "展开并转义"
try_script:
  en: "Try it"
  zh: "试一试"
sample:
  en: "A sample text"
  zh: "示例文字"
sample_hint:
  en: "The script runs as it is typed above, saved or not. Macros stay as they are here."
  zh: "按上面当前填写的内容运行，不必先保存。这里不会展开宏。"
run_script:
  en: "Run the script"
  zh: "运行脚本"
result:
  en: "The result"
  zh: "结果"
result_same:
  en: "Nothing was changed"
  zh: "没有任何变化"
result_empty:
  en: "(nothing is left)"
  zh: "（什么都没剩下）"
test_entry:
  en: "Test this entry"
  zh: "测试这个条目"
sentence:
  en: "What a player says"
  zh: "玩家说的话"
sentence_hint:
  en: "It is taken as the first message of a story. No model is called."
  zh: "它会被当作故事的第一条消息，不会调用模型。"
said_to:
  en: "Said to"
  zh: "对谁说"
test:
  en: "Test"
  zh: "测试"
tester_empty:
  en: "Write a sentence"
  zh: "写一句话"
tester_empty_hint:
  en: "You will see which entries it fires, why, and what is left out."
  zh: "这里会显示它触发了哪些条目、原因，以及哪些没有发送。"
this_entry:
  en: "The entry that you asked about"
  zh: "你要测试的条目"
lore_summary:
  en: "Sent: {sent} ({count} tokens). Left out: {left}."
  zh: "发送 {sent} 条（{count} token），未发送 {left} 条"
nothing_fired:
  en: "No entry fired"
  zh: "没有触发任何条目"
nothing_fired_hint:
  en: "Keys match whole words, unless the world says otherwise. To learn why one entry stays quiet, open it and choose “Test this entry”."
  zh: "除非世界另有设置，关键词按整词匹配。想知道某个条目为什么没触发，请打开它，再点“测试这个条目”。"
sent:
  en: "Sent"
  zh: "已发送"
not_sent:
  en: "Left out"
  zh: "未发送"
chat_hint:
  en: "Nobody else sees this chat, and no story is changed. It keeps no facts. Each reply counts toward the day’s limits as a turn does, and uses the card as it was last saved."
  zh: "别人看不到这段试聊，它不会改动任何故事，也不记录事实。每条回复都和普通回合一样计入当天的额度，并使用角色卡最近保存的版本。"
chat_empty:
  en: "{name} waits for you to speak first"
  zh: "{name} 在等你先开口"
chat_forgotten:
  en: "The earlier chat has been forgotten, as it was left too long or the bot has restarted. Send your words again to begin anew."
  zh: "之前的试聊因为搁置太久或机器人重启，已经不在了。再发送一次即可重新开始。"
your_words:
  en: "Your message"
  zh: "你的消息"
send:
  en: "Send"
  zh: "发送"
retry:
  en: "Another reply"
  zh: "重写回复"
writing:
  en: "{name} is writing…"
  zh: "{name} 正在输入…"
silence:
  en: "(says nothing)"
  zh: "（沉默）"
behind_reply:
  en: "Prompt: {count} tokens. Entries of lore: {sent}."
  zh: "提示词 {count} token，设定 {sent} 条"
start_over:
  en: "Start over"
  zh: "重新开始"
preset:
  en: "Preset"
  zh: "预设"
no_preset:
  en: "Talekeep’s own prompt"
  zh: "Talekeep 自带的提示词"
