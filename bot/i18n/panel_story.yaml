tab_transcript:
  en: "Transcript"
  zh: "正文"
tab_review:
  en: "Review"
  zh: "审批"
tab_branches:
  en: "Branches"
  zh: "分支"
tab_sheets:
  en: "Sheets"
  zh: "状态"
tab_relationships:
  en: "Relationships"
  zh: "关系"
tab_timeline:
  en: "Timeline"
  zh: "时间线"
tab_prompt:
  en: "Prompt"
  zh: "提示词"
search_stories:
  en: "Search by title, persona or channel"
  zh: "按标题、角色或频道搜索"
earlier_stories:
  en: "Earlier stories"
  zh: "以往的故事"
to_review:
  en: "{count} to review"
  zh: "{count} 项待审"
damaged:
  en: "This story's record is damaged. `/rp story recover` in its channel saves what is sound."
  zh: "这个故事的记录已损坏。在它的频道里用 `/rp story recover` 可以挽救完好的部分。"
turns:
  en: "{count} turns"
  zh: "{count} 回合"
turns_one:
  en: "1 turn"
  zh: "1 回合"
messages:
  en: "{count} messages"
  zh: "{count} 条消息"
messages_one:
  en: "1 message"
  zh: "1 条消息"
turn:
  en: "Turn {number}"
  zh: "第 {number} 回合"
is_shelved:
  en: "Not in play"
  zh: "未在进行"
is_off:
  en: "Turned off"
  zh: "已关闭"
is_paused:
  en: "Paused"
  zh: "已暂停"
is_being_written:
  en: "A reply is being written…"
  zh: "正在写回复……"
shelved:
  en: "The channel is playing another story. This one can be read, and not changed."
  zh: "频道正在进行另一个故事。这个故事可以阅读，不能改动。"
resume:
  en: "Resume it"
  zh: "继续这个故事"
resume_confirm:
  en: "Have the channel go on with “{title}”? The story that it is playing now is kept."
  zh: "让频道继续《{title}》吗？现在进行的故事会保留。"
resumed:
  en: "The story goes on, and the channel has been told."
  zh: "故事已继续，并已告知频道。"
read_as:
  en: "Read as"
  zh: "视角"
show:
  en: "Show"
  zh: "查看"
as_yourself:
  en: "Yourself"
  zh: "你自己"
as_table:
  en: "The whole table"
  zh: "全体玩家"
as_everything:
  en: "All, with secrets"
  zh: "全部，含秘密"
characters:
  en: "Characters"
  zh: "角色"
players:
  en: "Players"
  zh: "玩家"
reading_as:
  en: "As {name} knows it. What they did not witness is left out."
  zh: "这是 {name} 所知道的故事，未曾目睹的内容都不显示。"
reading_as_table:
  en: "As the whole table knows it, with no whisper and no secret."
  zh: "这是全体玩家都知道的故事，不含悄悄话和秘密。"
reading_as_everything:
  en: "Every whisper and secret is shown. Take care if you are playing, or sharing your screen."
  zh: "所有悄悄话和秘密都会显示。如果你也在扮演角色或正在共享屏幕，请留意。"
back_to_yours:
  en: "Back to your own view"
  zh: "回到自己的视角"
secret:
  en: "Secret"
  zh: "秘密"
narration:
  en: "Narration"
  zh: "旁白"
whisper_among:
  en: "Whisper: {names}"
  zh: "悄悄话：{names}"
recorded:
  en: "What this turn recorded"
  zh: "本回合记下的内容"
search_transcript:
  en: "Search the story"
  zh: "搜索正文"
turn_label:
  en: "Turn"
  zh: "回合"
turn_number:
  en: "Go to a turn, by its number"
  zh: "按序号跳到某个回合"
go:
  en: "Go"
  zh: "跳转"
earlier:
  en: "Earlier"
  zh: "更早"
later:
  en: "Later"
  zh: "之后"
from_the_start:
  en: "From the beginning"
  zh: "从头读起"
to_the_newest:
  en: "To the newest"
  zh: "跳到最新"
read_from_here:
  en: "Read from here"
  zh: "从这里读起"
search_earlier:
  en: "Search further back"
  zh: "继续向前搜索"
looking_back:
  en: "Looking further back…"
  zh: "正在向前查找……"
searched_all:
  en: "Nothing more, back to the beginning of the story."
  zh: "已查到故事开头，没有更多了。"
nothing_said:
  en: "Nothing has been said yet"
  zh: "还没有人开口"
nothing_said_hint:
  en: "What is said in the channel appears here as it happens."
  zh: "频道里的发言会即时出现在这里。"
nothing_witnessed:
  en: "{name} has witnessed none of these messages"
  zh: "{name} 没有目睹这里的任何消息"
another_branch:
  en: "You are reading along another branch. The story in the channel has not moved."
  zh: "你正在查看另一条分支，频道里的故事没有改变。"
see_in_tree:
  en: "See it in the tree"
  zh: "在分支树中查看"
back_to_played:
  en: "Back to the branch in play"
  zh: "回到正在进行的分支"
queue_is_whole:
  en: "The queue lists all that waits. Only the turns beside it follow this point of view."
  zh: "队列总会列出全部待审项，只有旁边的回合原文随视角变化。"
queue_shelved:
  en: "Resume this story to review what waits in it"
  zh: "继续这个故事后，才能审批其中的待审项"
nothing_waits:
  en: "Nothing waits for you"
  zh: "没有待审项"
nothing_waits_hint:
  en: "When the model proposes something weighty, it appears here beside the words that it rests on."
  zh: "模型提出重要的改动时，它会连同所依据的原文一起出现在这里。"
none_of_this_kind:
  en: "Nothing of this kind waits"
  zh: "没有这一类待审项"
risk_all:
  en: "All"
  zh: "全部"
risk_high:
  en: "Weighty"
  zh: "重要"
risk_medium:
  en: "Ordinary"
  zh: "一般"
weighty:
  en: "Weighty"
  zh: "重要"
in_the_story:
  en: "In the story"
  zh: "在正文中查看"
in_the_chat:
  en: "In the chat"
  zh: "在聊天中查看"
accept_turn:
  en: "Accept all {count}"
  zh: "{count} 项全部同意"
reject_turn:
  en: "Reject all {count}"
  zh: "{count} 项全部拒绝"
words_removed:
  en: "Its words have been removed."
  zh: "原文已被删除。"
show_secrets:
  en: "Show it, with all secrets"
  zh: "连同所有秘密一起显示"
now:
  en: "Now: {value}"
  zh: "现在：{value}"
reason:
  en: "Reason given: {reason}"
  zh: "给出的理由：{reason}"
amend:
  en: "Amend…"
  zh: "修改……"
save_amendment:
  en: "Save the amendment"
  zh: "保存修改"
amended:
  en: "Amended. It still waits to be accepted or rejected."
  zh: "已修改，仍需同意或拒绝。"
field_value:
  en: "Value"
  zh: "值"
field_from:
  en: "In place of"
  zh: "原来的值"
field_subject:
  en: "Whose"
  zh: "属于谁"
field_to:
  en: "Who receives it"
  zh: "交给谁"
field_payer:
  en: "Who pays it"
  zh: "由谁付出"
field_op:
  en: "Change"
  zh: "改动方式"
field_durability:
  en: "Lasts"
  zh: "持续"
field_summary:
  en: "Wording"
  zh: "内容"
choice_replace:
  en: "Set it"
  zh: "设为"
choice_add:
  en: "Add"
  zh: "增加"
choice_remove:
  en: "Take away"
  zh: "减少或移除"
choice_persistent:
  en: "Until changed"
  zh: "直到再次改动"
choice_temporary:
  en: "For a while"
  zh: "暂时"
choose_all:
  en: "All on this page"
  zh: "全选本页"
chosen:
  en: "{count} ticked"
  zh: "已选 {count} 项"
accept_chosen:
  en: "Accept ticked"
  zh: "同意所选"
reject_chosen:
  en: "Reject ticked"
  zh: "拒绝所选"
none_chosen:
  en: "Tick the items to decide first."
  zh: "请先勾选要处理的项。"
tree_key:
  en: "The red thread is the branch in play. Retries and rewinds leave the others, and none is ever deleted."
  zh: "红线是正在进行的分支。重试和回退会留下其他分支，它们都不会被删除。"
to_the_head:
  en: "To where the story stands"
  zh: "跳到故事当前位置"
beginning:
  en: "The beginning"
  zh: "开头"
unanswered:
  en: "Between turns"
  zh: "回合之间"
stands_here:
  en: "The story stands here"
  zh: "故事在这里"
read:
  en: "Read"
  zh: "阅读"
go_here:
  en: "Play from here"
  zh: "从这里继续"
go_confirm:
  en: "Move the story in the channel to here ({where})? Nothing is deleted, and the channel is told."
  zh: "把频道里的故事跳到这里（{where}）吗？不会删除任何内容，并会告知频道。"
moved:
  en: "The story has moved, and the channel has been told."
  zh: "故事已跳转，并已告知频道。"
more_turns:
  en: "{count} more turns"
  zh: "另有 {count} 回合"
more_turns_one:
  en: "1 more turn"
  zh: "另有 1 回合"
more_forks:
  en: "{count} more forks"
  zh: "另有 {count} 处分叉"
more_forks_one:
  en: "1 more fork"
  zh: "另有 1 处分叉"
follow:
  en: "Follow this branch"
  zh: "沿这条分支查看"
other_ways:
  en: "Other ways on from here"
  zh: "从这里分出的其他分支"
unseen:
  en: "This was whispered."
  zh: "这是一段悄悄话。"
unseen_by:
  en: "{name} did not witness this."
  zh: "{name} 没有目睹这一段。"
no_words:
  en: "Nothing was said here."
  zh: "这里没有发言。"
search_sheets:
  en: "Search names and facts"
  zh: "搜索名字和事实"
role_persona:
  en: "Persona"
  zh: "角色"
role_player:
  en: "Player"
  zh: "玩家"
role_minor:
  en: "Minor character"
  zh: "配角"
role_subject:
  en: "Simulated character"
  zh: "模拟角色"
role_entity:
  en: "Thing or place"
  zh: "物件或地点"
role_values:
  en: "The card's own values"
  zh: "角色卡自己的变量"
what_they_know:
  en: "What they know"
  zh: "以其视角查看"
seems:
  en: "Secret: the table sees {value}"
  zh: "秘密：大家看到的是 {value}"
turns_left:
  en: "{count} turns left"
  zh: "还剩 {count} 回合"
turns_left_one:
  en: "1 turn left"
  zh: "还剩 1 回合"
see_source:
  en: "Where it came from"
  zh: "查看出处"
source:
  en: "Where it came from"
  zh: "出处"
no_turn:
  en: "No words of the story are quoted for it."
  zh: "它没有引用故事里的原文。"
more_values:
  en: "{count} more. Search to find one."
  zh: "另有 {count} 项，可用搜索查找。"
in_mind:
  en: "On {name}'s mind"
  zh: "{name} 的心里"
memories:
  en: "Latest memories"
  zh: "最近的记忆"
beliefs:
  en: "Holds to be true"
  zh: "相信的事"
no_facts:
  en: "The sheets are still blank"
  zh: "还没有记下任何状态"
no_facts_hint:
  en: "Facts are recorded as the story is played. `/rp state set` writes one by hand."
  zh: "故事进行时会自动记下事实，也可以用 `/rp state set` 手动写入。"
no_facts_known:
  en: "{name} knows nothing that is on the sheets"
  zh: "{name} 不知道任何已记下的状态"
search_relationships:
  en: "Search names and feelings"
  zh: "搜索名字和感情"
toward:
  en: "toward"
  zh: "对"
web:
  en: "Who has feelings toward whom. The list beside it says the same."
  zh: "人物之间的关系图，旁边的列表有同样的内容。"
web_key:
  en: "An arrow runs from the one who feels it. A broken one holds a secret."
  zh: "箭头从怀有这份感情的一方出发，虚线表示其中有秘密。"
web_left_out:
  en: "{count} more are only in the list."
  zh: "另有 {count} 人只在列表中显示。"
no_relationships:
  en: "No relationship is known yet"
  zh: "还没有已知的关系"
no_relationships_hint:
  en: "They appear here once a moderator has accepted them."
  zh: "管理员同意之后，关系会出现在这里。"
search_timeline:
  en: "Search events"
  zh: "搜索事件"
events:
  en: "Events"
  zh: "事件"
known_to:
  en: "Known to {names}"
  zh: "仅 {names} 知道"
no_events:
  en: "No event is known yet"
  zh: "还没有已知的事件"
no_events_hint:
  en: "The turns that matter leave one here, each with its quote."
  zh: "重要的回合会在这里留下事件，并附上引文。"
reports:
  en: "Simulation reports"
  zh: "模拟报告"
reports_hint:
  en: "A report tells every secret and thought of its tick, so leave them shut if you are playing."
  zh: "报告会写出这一步的全部秘密和想法。如果你也在扮演角色，最好不要打开。"
tick:
  en: "Tick {number}"
  zh: "第 {number} 步"
no_ticks:
  en: "No tick has been played yet"
  zh: "模拟还没有推进过"
no_ticks_hint:
  en: "Each tick leaves a report here."
  zh: "每推进一次，这里就会多一份报告。"
table_read:
  en: "What the table read"
  zh: "玩家读到的内容"
refused:
  en: "Not recorded"
  zh: "未能记下"
part_perceived:
  en: "Perceived"
  zh: "察觉"
part_thinks:
  en: "Thought"
  zh: "心想"
part_does:
  en: "Did"
  zh: "行动"
part_says:
  en: "Said"
  zh: "说"
part_outcome:
  en: "Witnessed"
  zh: "目睹"
part_mind:
  en: "Mind"
  zh: "心境"
part_believes:
  en: "Now believes"
  zh: "如今相信"
prompt_shelved:
  en: "Only the story in play has a prompt"
  zh: "只有正在进行的故事才有提示词"
ticks_differ:
  en: "A simulation makes several requests for each tick, and they are not kept. This one is for ordinary play."
  zh: "模拟的每一步会发出多个请求，它们不会保留。这里显示的是普通扮演所用的请求。"
last_request:
  en: "The last request"
  zh: "上一次请求"
next_request:
  en: "What the lead would be sent next"
  zh: "主角下一次将收到的请求"
request_hint:
  en: "It may hold secrets. Tokens are estimated, and leave out the tools."
  zh: "其中可能有秘密。token 数是估算值，不含工具定义。"
of_limit:
  en: "of {limit} tokens"
  zh: "/ {limit} token"
tokens:
  en: "tokens"
  zh: "token"
spot_system:
  en: "Before the conversation"
  zh: "对话之前"
spot_system_hint:
  en: "It stays the same from turn to turn, as far as the card allows, so a provider can cache it."
  zh: "只要角色卡允许，这部分每回合都一样，服务商可以缓存。"
spot_history:
  en: "The conversation"
  zh: "对话"
spot_history_hint:
  en: "As much of it as fits, and what is set into it."
  zh: "放得下的历史消息，以及插入其中的内容。"
spot_notes:
  en: "Notes for this turn"
  zh: "本回合的备注"
spot_notes_hint:
  en: "They are written anew each turn, and stand before the newest messages."
  zh: "每回合重新生成，放在最新的消息之前。"
spot_after:
  en: "After the conversation"
  zh: "对话之后"
spot_after_hint:
  en: "The preset puts these last."
  zh: "预设把这些放在最后。"
conversation:
  en: "Messages, and the summary of earlier ones"
  zh: "历史消息，以及更早内容的摘要"
lore_called:
  en: "Lore that was called up"
  zh: "被触发的设定条目"
left_out:
  en: "Left out"
  zh: "未发送"
as_sent:
  en: "Message by message"
  zh: "逐条消息"
section_identity:
  en: "Who the persona is"
  zh: "角色身份"
section_lore_before_character:
  en: "Lore before the card"
  zh: "角色卡之前的设定"
section_character:
  en: "The card"
  zh: "角色卡"
section_lore_after_character:
  en: "Lore after the card"
  zh: "角色卡之后的设定"
section_lore_before_examples:
  en: "Lore before the examples"
  zh: "示例之前的设定"
section_examples:
  en: "Example dialogue"
  zh: "示例对话"
section_lore_after_examples:
  en: "Lore after the examples"
  zh: "示例之后的设定"
section_world:
  en: "The world"
  zh: "世界"
section_rules:
  en: "Rules of play"
  zh: "扮演规则"
section_lore_at_depths:
  en: "Lore within the conversation"
  zh: "插入对话的设定"
section_depth_prompt:
  en: "The card's reminder"
  zh: "角色卡的深度提示"
section_pinned:
  en: "Pinned facts"
  zh: "置顶的事实"
section_authors_note:
  en: "Author's note"
  zh: "作者注释"
section_post_history:
  en: "The card's last instructions"
  zh: "角色卡的末尾指令"
section_setting:
  en: "Time and speakers"
  zh: "时间与发言者"
section_state:
  en: "State"
  zh: "状态"
section_past:
  en: "Events and memories"
  zh: "事件与记忆"
section_lore:
  en: "Lore for this turn"
  zh: "本回合的设定"
section_dice:
  en: "Dice"
  zh: "骰子"
section_style:
  en: "Style"
  zh: "文风"
section_own_pictures:
  en: "The card's pictures"
  zh: "角色卡的图片"
section_unseen_pictures:
  en: "A picture that it cannot see"
  zh: "看不到的图片"
with_pictures:
  en: "Pictures: {count}"
  zh: "图片：{count} 张"
section_turn_order:
  en: "Turn order"
  zh: "行动顺序"
section_reminder:
  en: "Reminder to record facts"
  zh: "记录事实的提醒"
section_recalled:
  en: "Recalled passages"
  zh: "回忆起的片段"
recording:
  en: "Voice message"
  zh: "语音"
