# The simulation, as players and moderators meet it.
narrator:
  en: "Narrator"
  zh: "旁白"
stranger:
  en: "the stranger"
  zh: "陌生人"
time_passes:
  en: "Time passes."
  zh: "时间流逝。"
checking:
  en: "Checking the world “{id}”."
  zh: "正在检查世界“{id}”。"
no_world:
  en: "No world is chosen. These have a simulation, which /rp sim start <world> begins: {worlds}."
  zh: "还没有选择世界。以下世界带有模拟，可用 /rp sim start <世界> 开始：{worlds}。"
lacks_player:
  en: "Missing: a player's character (simulation/subjects/<id>/subject.md, with kind: player)."
  zh: "缺少：玩家角色（simulation/subjects/<id>/subject.md，写明 kind: player）。"
lacks_npc:
  en: "Missing: someone to meet (simulation/subjects/<id>/subject.md and soul.md)."
  zh: "缺少：一个 NPC（simulation/subjects/<id>/subject.md 和 soul.md）。"
lacks_place:
  en: "Missing: a place (simulation/runs/current.md)."
  zh: "缺少：当前地点（simulation/runs/current.md）。"
lacks_opening:
  en: "Missing: an opening (simulation/runs/ticks/000000-initial-state/prose.md)."
  zh: "缺少：开场（simulation/runs/ticks/000000-initial-state/prose.md）。"
lacks_danger:
  en: "Missing: a secret or a danger to rule on (agent-context/simulator.leader/context.md)."
  zh: "缺少：需要裁决的悬念或危险（agent-context/simulator.leader/context.md）。"
misnamed_file:
  en: "This file is not read. Rename it to {name}."
  zh: "该文件不会被读取。请改名为 {name}。"
offer_draft:
  en: "/rp sim draft [premise] drafts what is missing, and shows it to you before anything is written."
  zh: "/rp sim draft [题材] 会起草缺少的部分，写入前先给你过目。"
button_draft:
  en: "Draft it"
  zh: "起草"
button_write:
  en: "Write these files"
  zh: "写入这些文件"
drafted:
  en: "Nothing is written yet. /rp sim draft --yes writes these {count} files into this ⟦server|group⟧'s library; drafting again replaces them."
  zh: "还没有写入任何内容。/rp sim draft --yes 会把这 {count} 个文件写入本⟦服务器|群⟧的库；再次起草则会替换它们。"
no_draft:
  en: "Nothing could be drafted. {advice}"
  zh: "没能起草。{advice}"
no_draft_yet:
  en: "There is no draft to write. Make one with /rp sim draft."
  zh: "没有可写入的草稿。请先用 /rp sim draft。"
nothing_to_draft:
  en: "That world lacks nothing. Begin with /rp sim start, or choose another with /rp sim setup <world>."
  zh: "这个世界什么都不缺。用 /rp sim start 开始，或用 /rp sim setup <世界> 换一个。"
ready:
  en: "Ready. Begin with /rp sim start {id}."
  zh: "准备好了。用 /rp sim start {id} 开始。"
not_ready:
  en: "“{id}” is not ready to be simulated. /rp sim setup {id} says what it needs."
  zh: "“{id}”还不能用于模拟。/rp sim setup {id} 会列出需要补齐的内容。"
other_world:
  en: "This story simulates “{id}”. For another world, begin with /rp story new."
  zh: "这个故事模拟的是“{id}”。要换世界，请先 /rp story new。"
started:
  en: "{title} begins. Join with /rp sim join [role], or by addressing me. From then on all that you write here is your character's action, unless it starts with // or ((."
  zh: "《{title}》开始了。用 /rp sim join [角色] 或直接 @我 加入。此后你在这里写的每句话都是角色的行动；以 // 或（（ 开头的除外。"
role:
  en: "• {id}: {name}. {about}"
  zh: "• {id}：{name}。{about}"
resumed:
  en: "{title} goes on."
  zh: "《{title}》继续。"
stopped:
  en: "The simulation is stopped. /rp sim start goes on with it."
  zh: "模拟已停止。用 /rp sim start 可以继续。"
not_running:
  en: "No simulation is running here. A moderator can begin one with /rp sim start."
  zh: "这里没有正在进行的模拟。管理员可以用 /rp sim start 开始。"
joined:
  en: "{player} plays {name}."
  zh: "{player}扮演{name}。"
joined_with_sheet:
  en: "{player} plays {name}. /rp sim me shows what only you know."
  zh: "{player}扮演{name}。用 /rp sim me 查看只有你知道的事。"
no_such_role:
  en: "That role is not free. These are: {roles}. Or name your own character with /rp me name, and then /rp sim join."
  zh: "没有这个空缺角色。可选：{roles}。也可以先用 /rp me name 给自己的角色起名，再 /rp sim join。"
not_joined:
  en: "You have no character here yet. Join with /rp sim join."
  zh: "你在这里还没有角色。请用 /rp sim join。"
your_role:
  en: "You are {name}."
  zh: "你是{name}。"
left:
  en: "{name} leaves the scene, and ticks no longer wait for them. /rp sim join brings them back."
  zh: "{name}离开了场景，之后不再等待其行动。用 /rp sim join 回来。"
added:
  en: "{name} is now the subject “{id}”, and knows only their own card. The leader brings them in when the story calls for it, or when you say so in /rp sim tick."
  zh: "{name}已加入模拟（{id}），只知道自己角色卡上的内容。剧情需要时主管会安排登场，你也可以在 /rp sim tick 里指示。"
already_subject:
  en: "{name} is a subject already."
  zh: "{name}已经在模拟里了。"
full:
  en: "A simulation has room for {most} actors."
  zh: "一个模拟最多容纳 {most} 个演员。"
waiting:
  en: "Waiting up to {seconds} s for {names}."
  zh: "等待{names}行动，最多 {seconds} 秒。"
ticking:
  en: "The world moves on."
  zh: "世界继续运转。"
under_way:
  en: "A tick is under way. Wait for it to end."
  zh: "正在推进中，请等它结束。"
progress_once:
  en: "The scene unfolds…"
  zh: "场景展开中……"
progress_plan:
  en: "▰▱▱▱ The world stirs…"
  zh: "▰▱▱▱ 世界动了起来……"
progress_act:
  en: "▰▰▱▱ People react…"
  zh: "▰▰▱▱ 众人有所反应……"
progress_rule:
  en: "▰▰▰▱ Things take their course…"
  zh: "▰▰▰▱ 结果逐渐分明……"
progress_write:
  en: "▰▰▰▰ Writing…"
  zh: "▰▰▰▰ 正在落笔……"
failed:
  en: "The tick failed, and nothing has changed. {again} A moderator can see why with /rp inspect model."
  zh: "这一步没有成功，一切照旧。{again}管理员可用 /rp inspect model 查看原因。"
cannot_recall:
  en: "The tick stopped, because its subjects cannot recall their past. {reason} {again}"
  zh: "这一步已中止，因为角色无法回忆过去。{reason}{again}"
retry_actions:
  en: "Your actions are kept, and /rp retry tries again."
  zh: "你们的行动都还在，可用 /rp retry 再来一次。"
tick_again:
  en: "/rp sim tick tries again."
  zh: "可用 /rp sim tick 再来一次。"
no_embedding:
  en: "Subjects recall with an embedding model, and none is set. The operator can add “embedding” to talekeep.yaml, or choose “recall: keywords” under “simulation”; if “embeddings” lists some, choose one with /rp settings set embedding."
  zh: "角色靠嵌入模型回忆，但目前没有配置。机器人主人可以在 talekeep.yaml 中添加 embedding，或在 simulation 下选择 recall: keywords；如果 embeddings 里已有模型，可用 /rp settings set embedding 选择。"
whisper_failed:
  en: "{name} cannot answer just now, and has not heard you. Whisper again in a moment."
  zh: "{name}现在无法回答，也没有听到你的话。请稍后再说一次。"
moderator_rewinds:
  en: "A tick belongs to the whole table, so only a moderator can rewind it."
  zh: "模拟的每一步属于所有人，只有管理员可以回退。"
no_continuing:
  en: "A tick cannot be continued. Act, or move the world on with /rp sim tick."
  zh: "模拟的一步不能续写。请行动，或用 /rp sim tick 让世界继续。"
scheduled:
  en: "The world moves every {minutes} min. It pauses after {most} such ticks in a row, until a player acts. /rp sim schedule 0 ends this."
  zh: "世界每 {minutes} 分钟自行推进一次。连续 {most} 次无人行动就暂停，直到有玩家行动。用 /rp sim schedule 0 取消。"
unscheduled:
  en: "The world moves only when someone acts. /rp sim schedule <minutes> makes it move by itself."
  zh: "世界只在有人行动时推进。用 /rp sim schedule <分钟> 让它自行运转。"
bad_interval:
  en: "Give from 1 to {most} minutes, or 0 for no schedule."
  zh: "请填 1 到 {most} 分钟；填 0 表示取消。"
no_such_tick:
  en: "No such tick has been played on this branch. It stands at tick {last}."
  zh: "这条分支上没有这一步。目前在第 {last} 步。"
totals:
  en: "Ticks so far: {count} · {bill}"
  zh: "至今共 {count} 步 · {bill}"
cost:
  en: "{bill} · {seconds} s"
  zh: "{bill} · {seconds} 秒"
exported_markdown:
  en: "The manuscript: all the prose of this branch."
  zh: "书稿：这条分支上的全部正文。"
exported_folder:
  en: "The whole simulation, secrets included. Import it to go on from here."
  zh: "完整的模拟，包含秘密。导入后可以从这里继续。"
facts_as_of:
  en: "As of tick {number}"
  zh: "截至第 {number} 步"
domain_mind:
  en: "mind"
  zh: "心理"
domain_entity:
  en: "entity"
  zh: "实体"
by_tick:
  en: "ruled by the simulation's leader{name}"
  zh: "由模拟主管裁决{name}"
report_direction:
  en: "Direction"
  zh: "指示"
report_ruling:
  en: "Ruling"
  zh: "裁决"
report_rolls:
  en: "Dice"
  zh: "骰子"
report_parts:
  en: "Subjects"
  zh: "主体"
report_changes:
  en: "State"
  zh: "状态"
report_reveals:
  en: "Secrets revealed"
  zh: "已揭示的秘密"
report_caught:
  en: "Stopped by the guard"
  zh: "被拦下的泄密"
report_note:
  en: "The leader's note"
  zh: "主管笔记"
report_brief:
  en: "Brief"
  zh: "提纲"
report_cost:
  en: "Cost"
  zh: "开销"
part_perceived:
  en: "perceived: {text}"
  zh: "感知：{text}"
part_does:
  en: "did: {text}"
  zh: "行动：{text}"
part_says:
  en: "said: {text}"
  zh: "台词：{text}"
part_thinks:
  en: "thought: {text}"
  zh: "内心：{text}"
part_outcome:
  en: "witnessed: {text}"
  zh: "目睹：{text}"
part_mind:
  en: "mind: {text}"
  zh: "心理：{text}"
part_beliefs:
  en: "now believes: {text}"
  zh: "新的看法：{text}"
status_running:
  en: "Simulation: {title}, at tick {tick}."
  zh: "模拟：《{title}》，第 {tick} 步。"
status_stopped:
  en: "Simulation: {title}, stopped at tick {tick}."
  zh: "模拟：《{title}》，停在第 {tick} 步。"
nobody_plays:
  en: "No player has the role “{name}”. Check its spelling, or give its id."
  zh: "没有玩家扮演“{name}”。请检查名字，或改用它的 ID。"
