# Discord shows these too, and allows 100 characters for each.
intro:
  en: "To talk with a persona, say their name or nickname, mention the bot, or reply to them."
  zh: "想和角色说话：叫名字或昵称、@机器人，或者回复角色的消息。"
for_anyone:
  en: "Anyone:"
  zh: "所有人："
for_moderator:
  en: "Moderators:"
  zh: "管理员："
line:
  en: "{usage} — {about}"
  zh: "{usage} — {about}"
group_rp:
  en: "Roleplay"
  zh: "角色扮演"
group_story:
  en: "This channel's story"
  zh: "这里的故事"
group_library:
  en: "Personas and worlds"
  zh: "角色和世界"
group_settings:
  en: "Channel and server settings"
  zh: "⟦频道和服务器|本群⟧设置"
help:
  en: "Show first steps, or the commands of a topic"
  zh: "查看入门提示，或某个主题的命令"
status:
  en: "Show who is playing and where the story stands"
  zh: "查看当前角色和故事进度"
list:
  en: "List, search or preview the personas"
  zh: "列出、搜索或预览角色"
use:
  en: "Start or resume play with a persona"
  zh: "让角色登场，或继续游玩"
"off":
  en: "Stop listening here; the story is kept"
  zh: "在这里停用，故事会保留"
story_new:
  en: "Start over with a new story"
  zh: "开始一个新故事"
inspect:
  en: "See privately what the model is sent"
  zh: "私下查看发给模型的内容"
library_create:
  en: "Make a persona or a world from a name and a few words"
  zh: "用名字和几句话创建角色或世界"
library_draft:
  en: "Have the model draft the rest of a persona or a world"
  zh: "让模型起草角色或世界的其余部分"
library_portrait:
  en: "Give a persona a picture"
  zh: "给角色设置头像"
argument_new_name:
  en: "Leave it out to get a form"
  zh: "留空则打开表单"
argument_few_words:
  en: "A few words. Players can read a persona's"
  zh: "几句介绍。角色的介绍对玩家公开"
argument_kind:
  en: "A persona, if left out"
  zh: "默认创建角色"
argument_picture:
  en: "The persona's portrait"
  zh: "角色的头像"
argument_wish:
  en: "What you want of it; or accept, or edit"
  zh: "你的要求；或“确认”“修改”"
argument_topic:
  en: "A topic, a command, or all"
  zh: "主题、命令，或“全部”"
argument_fact:
  en: "Such as: Lin gold 12. Empty opens a form"
  zh: "例如：阿青 金币 12。留空则打开表单"
argument_memory:
  en: "What is remembered. Empty opens a form"
  zh: "要记住的事。留空则打开表单"
library_init:
  en: "Copy the examples into the library, to edit"
  zh: "把示例复制到库里以便修改"
library_reload:
  en: "Read the library's files again"
  zh: "重新读取库文件"
library_validate:
  en: "Check personas and worlds for mistakes"
  zh: "检查角色和世界有没有写错"
library_path:
  en: "Show where each persona and world comes from"
  zh: "查看每个角色和世界的来源"
settings_show:
  en: "Show the settings in force here"
  zh: "查看这里生效的设置"
settings_prompts:
  en: "Switch the preset's prompts"
  zh: "开关预设的条目"
argument_switch:
  en: "Such as: off 3 5"
  zh: "例如：关 3 5"
settings_panel:
  en: "Get a link to the web panel"
  zh: "获取网页面板的链接"
settings_set:
  en: "Change a setting"
  zh: "修改设置"
argument_persona:
  en: "A persona's name or id"
  zh: "角色的 id、名字或昵称"
argument_search:
  en: "Words to find, or a name to preview; p2 is page 2"
  zh: "要找的词，或要预览的名字；p2 表示第 2 页"
argument_title:
  en: "The story's title"
  zh: "故事的标题"
argument_what:
  en: "Which part"
  zh: "查看哪一部分"
argument_id:
  en: "An id in the library"
  zh: "库里的 id"
argument_key:
  en: "The setting"
  zh: "设置项"
argument_value:
  en: "Its new value, or default"
  zh: "新的值，或 default"
group_state:
  en: "The story's facts"
  zh: "故事里的事实"
group_turn:
  en: "One turn"
  zh: "单个回合"
group_review:
  en: "Changes that wait for a moderator"
  zh: "等待管理员确认的变化"
group_event:
  en: "Events"
  zh: "事件"
group_memory:
  en: "Memories"
  zh: "记忆"
state_vars:
  en: "Show a card's variables"
  zh: "查看角色卡的变量"
argument_variable:
  en: "One part of them"
  zh: "只看其中一部分"
state_show:
  en: "Show the character sheets"
  zh: "查看角色的当前状态"
argument_who:
  en: "Only this one's"
  zh: "只看这个人"
state_set:
  en: "Set a fact by hand"
  zh: "手动设定状态"
state_correct:
  en: "Correct a fact that was recorded wrongly"
  zh: "更正记错的状态"
turn_show:
  en: "Show what a recent turn changed"
  zh: "查看最近某回合改变了什么"
turn_repair:
  en: "Record the facts of a turn that failed"
  zh: "为失败的回合补交事实"
event_add:
  en: "Add an event by hand"
  zh: "手动添加事件"
memory_add:
  en: "Add a memory by hand"
  zh: "手动添加记忆"
story_checkpoint:
  en: "Save a checkpoint now"
  zh: "立即建立检查点"
story_archive:
  en: "Gather events and memories, without repeats"
  zh: "把事件和记忆去重归档"
review_list:
  en: "List what is waiting"
  zh: "列出待审项"
review_accept:
  en: "Accept one item, or all"
  zh: "同意一项或全部"
review_reject:
  en: "Reject one item, or all"
  zh: "拒绝一项或全部"
review_amend:
  en: "Change an item's value before deciding"
  zh: "在决定之前修改某一项的值"
argument_turn:
  en: "Its number; the latest if left out"
  zh: "回合编号，默认最近一次"
argument_ref:
  en: "A number, #alias, id or all; may add --risk=high, --yes"
  zh: "序号、#短别名、id 或 all；可加 --risk=high 或 --yes"
argument_json:
  en: "Empty opens a form"
  zh: "留空则打开表单"
for_player:
  en: "The last turn's only player, or a moderator:"
  zh: "上一回合唯一的玩家，或管理员："
retry:
  en: "Write the last reply again"
  zh: "重新生成上一条回复"
swipe:
  en: "Show another of the last turn's replies"
  zh: "切换上一回合的其他回复"
undo:
  en: "Take back the last turn"
  zh: "撤销上一回合"
turn_continue:
  en: "Make the last reply go on"
  zh: "让上一条回复接着写"
turn_omit:
  en: "Leave a player's line out of the story, and play on"
  zh: "从故事中略去某条玩家发言，然后继续"
turn_edit:
  en: "Rewrite the last reply yourself"
  zh: "亲自改写上一条回复"
tree:
  en: "Draw the story's branches, or go to a place"
  zh: "查看故事的分支，或跳到某处"
story_list:
  en: "List this ⟦channel|group⟧'s stories"
  zh: "列出这里的故事"
story_resume:
  en: "Go on with another story"
  zh: "继续另一个故事"
story_fork:
  en: "Start a separate story from a place in this one"
  zh: "从某处分出一个独立的故事"
story_delete:
  en: "Delete a story for good"
  zh: "永久删除一个故事"
story_recover:
  en: "Carry on a damaged story from its last sound point"
  zh: "从损坏的故事最后完好的位置继续"
story_clone:
  en: "Copy this branch into a new story"
  zh: "把当前分支复制成新故事"
argument_hint:
  en: "What to do differently"
  zh: "希望怎么改"
argument_n:
  en: "Its number"
  zh: "编号"
argument_words:
  en: "A few of its words. Without any, all since the last reply but the newest call"
  zh: "那句话里的几个字。不填则略去上一条回复之后、除最新呼叫以外的全部发言"
argument_text:
  en: "The words to post"
  zh: "要发出的内容"
argument_story:
  en: "Its number, title or id"
  zh: "故事的序号、标题或 id"
argument_page:
  en: "1 has the newest"
  zh: "页码，第 1 页是最新的"
argument_where:
  en: "A number from /rp tree, or “before” and one; then a title"
  zh: "/rp tree 里的编号，前面可加 before；后面可写标题"
recall:
  en: "Search what has been said and done in this story"
  zh: "搜索这个故事里说过、发生过的事"
memory_around:
  en: "Read around something that recall found"
  zh: "查看某条回忆的前后文"
memory_pin:
  en: "Keep a fact in every prompt"
  zh: "置顶一条事实，让角色始终记得"
memory_unpin:
  en: "Unpin a fact"
  zh: "取消置顶一条事实"
memory_summary:
  en: "Read or correct a persona's summary"
  zh: "查看或更正角色的故事摘要"
argument_pin:
  en: "The fact. Empty lists them"
  zh: "要置顶的事实。留空则列出全部"
argument_listed:
  en: "Its number"
  zh: "它的编号"
argument_summary:
  en: "A new summary, or: wrong => right"
  zh: "新的摘要，或：错的 => 对的"
memory_stats:
  en: "Show what recall has indexed, and its settings"
  zh: "查看回忆索引的规模和配置"
memory_filtered:
  en: "Show what the relevance filter last dropped"
  zh: "查看上次搜索中被相关性筛选去掉的内容"
memory_scope:
  en: "Open recall to the server's other stories, or close it"
  zh: "允许或禁止本故事回忆本⟦服务器|群⟧的其他故事"
argument_question:
  en: "What you want to find"
  zh: "想找的内容"
argument_scope:
  en: "story: this branch alone; server: other stories too"
  zh: "story：仅当前分支；server：也包括其他故事"
library_import:
  en: "Import cards, lorebooks, presets, chats or a zip"
  zh: "导入角色卡、世界书、预设、聊天记录或压缩包"
library_export:
  en: "Download a card, a world or a preset"
  zh: "导出角色卡、世界书或预设"
story_export:
  en: "Download this story as a page, Markdown or a chat log"
  zh: "把这个故事导出为网页、Markdown 或聊天记录"
argument_file:
  en: "The file to import"
  zh: "要导入的文件"
argument_format:
  en: "The kind of file"
  zh: "文件格式"
argument_secrets:
  en: "Include whispers and other secrets"
  zh: "是否包含悄悄话等秘密"
story_world:
  en: "Attach a world to this story, or: remove <world>"
  zh: "给这个故事附加一个世界，或：移除 <世界>"
story_lore:
  en: "Lore that has grown from play"
  zh: "游玩中积累的设定"
argument_lore:
  en: "A search, or name: text"
  zh: "查找，或 名称：内容"
story_scripts:
  en: "List regex scripts"
  zh: "列出、附加或开关正则脚本"
argument_do:
  en: "on/off <number>, attach/detach <id>"
  zh: "开启/关闭 <序号>，附加/移除 <id>"
scene_unfold:
  en: "Open a reply's folded parts"
  zh: "展开回复里折叠的内容"
story_note:
  en: "Set the author's note, which steers every reply; off removes it"
  zh: "设置引导每条回复的作者备注；“关闭”则清除"
library_edit:
  en: "Change a nickname, a card field, a world's core or an entry for this ⟦server|group⟧"
  zh: "为本⟦服务器|群⟧修改昵称、角色卡字段、世界核心或条目"
library_remove:
  en: "Remove this ⟦server|group⟧'s own persona or world, or undo its edits"
  zh: "移除本⟦服务器|群⟧自己的角色或世界，或撤销对它的修改"
argument_world:
  en: "A world's id"
  zh: "世界的 id"
argument_note:
  en: "The note. Start with depth=2 to move it"
  zh: "注释内容。以“深度=2”开头可调整位置"
argument_entry:
  en: "With world, an entry; with state, a page"
  zh: "配合 world：要解释的条目；配合 state：页码"
argument_field:
  en: "A card's field, a world's entry, core, or new"
  zh: "角色卡的字段、世界的条目、core（核心），或 new"
argument_content:
  en: "The new text. Leave it out to get a form"
  zh: "新的内容。留空则打开表单"
group_cast:
  en: "The personas of this story"
  zh: "这个故事的角色阵容"
group_me:
  en: "Your own character"
  zh: "你自己的角色"
cast_add:
  en: "Bring a persona into this story, who knows only what follows"
  zh: "让一个角色加入故事，只知道此后发生的事"
cast_minor:
  en: "Add a monster or minor character"
  zh: "添加一个怪物或配角"
cast_rename:
  en: "Rename a minor character"
  zh: "给配角改名，或合并两个名字"
argument_names:
  en: "Old: new"
  zh: "原名：新名"
cast_promote:
  en: "Make a persona of a minor character"
  zh: "把配角变成独立角色"
argument_minor:
  en: "Their name"
  zh: "配角的名字"
cast_remove:
  en: "Take a persona out of this story"
  zh: "让一个角色退出故事"
cast_away:
  en: "A persona leaves the scene, and misses what happens"
  zh: "让角色离开场景，错过期间发生的事"
cast_back:
  en: "A persona returns to the scene"
  zh: "让角色回到场景"
cast_list:
  en: "Show the cast, and who is in the scene"
  zh: "查看阵容和谁在场"
me_name:
  en: "Name your character in this story"
  zh: "给你在这个故事里的角色起名"
me_use:
  en: "Play an imported character"
  zh: "扮演导入的玩家角色"
argument_character:
  en: "Its id or name"
  zh: "它的 id 或名字"
me_import:
  en: "Bring your own persona"
  zh: "导入你自己的用户设定"
me_describe:
  en: "Say what others can see of your character"
  zh: "描述别人眼中你的角色"
roll:
  en: "Roll dice for all to see"
  zh: "公开掷骰"
argument_dice:
  en: "Such as 1d20+5, 4d6kh3 or 1d100<=60"
  zh: "如 1d20+5、4d6kh3 或 1d100<=60"
argument_reason:
  en: "What it is for"
  zh: "为什么掷"
whisper:
  en: "Speak to one persona alone; a moderator may name a player"
  zh: "私下对一个角色说话；管理员也可以对玩家说"
argument_name:
  en: "Leave it out to go by your own name"
  zh: "留空则使用你自己的名字"
argument_description:
  en: "Looks and manner. A lone - removes it"
  zh: "外貌与举止。只写一个 - 则清除"
argument_whispered_picture:
  en: "A picture to show them"
  zh: "给对方看的图片"
argument_message:
  en: "Leave it out to see the persona's last whisper again"
  zh: "留空则重看角色上一次的悄悄话"
story_pause:
  en: "Stop all replies here at once, or go on again"
  zh: "立即暂停这里的所有回复，或恢复"
argument_duration:
  en: "Such as 30m or 2h. off goes on again"
  zh: "例如 30m 或 2h；off 表示恢复"
me_forget:
  en: "Erase all that you have written on this ⟦server|group⟧"
  zh: "抹除你在本⟦服务器|群⟧写过的全部内容"
story_erase:
  en: "Erase all that a player has written on this ⟦server|group⟧"
  zh: "抹除某位玩家在本⟦服务器|群⟧写过的全部内容"
argument_player:
  en: "A mention, an id, or a name in this story"
  zh: "@提及、id，或此故事里的名字"
argument_confirm:
  en: "yes, to go ahead without being asked"
  zh: "填 yes 则不再询问，直接执行"
group_scene:
  en: "Running a scene, and catching up"
  zh: "主持场景与回顾"
scene_narrate:
  en: "Say what is true in the story"
  zh: "以主持人的身份叙述"
scene_say:
  en: "Speak as a persona"
  zh: "替一个角色说话"
scene_cue:
  en: "Have a persona speak next"
  zh: "让一个角色接着发言"
scene_draw:
  en: "Picture the scene or a character"
  zh: "把场景或角色画出来"
argument_drawing:
  en: "A name, a wish, or: portrait <persona>"
  zh: "角色名、具体要求，或：头像 <角色>"
scene_order:
  en: "Keep initiative and rounds"
  zh: "先攻顺序与轮次"
argument_order:
  en: "Lin 15, Orc d20+2; or next, join, ping, end"
  zh: "例如：阿青 15，山贼 d20+2；或下一位、加入、提醒、结束"
scene_recap:
  en: "What you have missed since your last post"
  zh: "你上次发言之后发生了什么"
scene_quests:
  en: "The quests and goals that you know of"
  zh: "你知道的任务与目标"
scene_timeline:
  en: "The events that you know of"
  zh: "你知道的事件"
group_sim:
  en: "A simulated world"
  zh: "模拟世界"
sim_join:
  en: "Take a role in the simulation"
  zh: "在模拟中扮演一个角色"
sim_me:
  en: "Show what your character knows"
  zh: "查看你的角色知道的事"
sim_leave:
  en: "Step out of the scene"
  zh: "离开场景"
sim_setup:
  en: "Check whether a world is ready"
  zh: "检查世界是否准备就绪"
sim_draft:
  en: "Draft what a scene lacks"
  zh: "起草场景缺少的部分"
sim_start:
  en: "Begin or resume a simulation"
  zh: "开始或继续模拟"
sim_tick:
  en: "Move the world on now"
  zh: "立即推进一步"
sim_report:
  en: "Show a tick's ruling and cost"
  zh: "查看某一步的裁决和开销"
sim_add:
  en: "Make a persona a subject"
  zh: "让角色加入模拟"
sim_schedule:
  en: "Let the world move by itself"
  zh: "让世界定时自行推进"
sim_export:
  en: "Export the prose, or every file"
  zh: "导出书稿或全部文件"
sim_stop:
  en: "Stop the simulation"
  zh: "停止模拟"
argument_role:
  en: "A role in the simulation"
  zh: "模拟中的角色"
argument_premise:
  en: "What it is about; --yes writes the draft"
  zh: "题材；填“确认”写入草稿"
argument_direction:
  en: "For the leader alone"
  zh: "只给主管看的指示"
argument_tick:
  en: "Its number"
  zh: "第几步"
argument_minutes:
  en: "Between ticks; 0 for never"
  zh: "间隔分钟数；0 表示取消"
review_show:
  en: "Show one waiting item in full, privately if it is a secret"
  zh: "完整查看一项待审内容；秘密会私下发送"
