domain_appearance:
  en: "appearance"
  zh: "外貌"
domain_location:
  en: "location"
  zh: "位置"
domain_inventory:
  en: "inventory"
  zh: "物品"
domain_conditions:
  en: "conditions"
  zh: "状况"
domain_goals:
  en: "goals"
  zh: "目标"
domain_questFlags:
  en: "progress"
  zh: "进展"
domain_relationship:
  en: "relationships"
  zh: "关系"
domain_knowledge:
  en: "knowledge"
  zh: "所知"
field:
  en: "{domain} {field}"
  zh: "{domain} {field}"
owned:
  en: "{name}'s {label}"
  zh: "{name}的{label}"
change:
  en: "{label}: {before} → {after}{lasting}"
  zh: "{label}: {before} → {after}{lasting}"
temporary:
  en: " (temporary)"
  zh: "（暂时）"
event:
  en: "event: {summary}"
  zh: "事件：{summary}"
memory:
  en: "memory: {summary}"
  zh: "记忆：{summary}"
one_event:
  en: "{count} event"
  zh: "{count} 个事件"
many_event:
  en: "{count} events"
  zh: "{count} 个事件"
one_change:
  en: "{count} change"
  zh: "{count} 项变化"
many_change:
  en: "{count} changes"
  zh: "{count} 项变化"
one_memory:
  en: "{count} memory"
  zh: "{count} 条记忆"
many_memory:
  en: "{count} memories"
  zh: "{count} 条记忆"
incomplete:
  en: "✗ The reply stands, but its facts were not recorded. A moderator can use /rp turn repair; /rp status lists any further such turns."
  zh: "✗ 回复有效，但其中的事实没能记下。管理员可用 /rp turn repair 补记；之后类似的回合见 /rp status。"
details:
  en: "Details"
  zh: "详情"
turn:
  en: "Turn {turn}: {status} ({source})"
  zh: "第 {turn} 回合：{status}（{source}）"
commit:
  en: "rev {revision} · {id}"
  zh: "rev {revision} · {id}"
quoted:
  en: "• {what}{quote}"
  zh: "• {what}{quote}"
uncertain:
  en: "? Uncertain: {summary}"
  zh: "? 存疑：{summary}"
issue:
  en: "• [{kind}] {item}: {reason}"
  zh: "• [{kind}] {item}：{reason}"
no_such_turn:
  en: "There are no details: they are kept for the last ten turns that changed anything. /rp state show has the result."
  zh: "没有明细：只保留最近十个有变化的回合。结果可用 /rp state show 查看。"
empty:
  en: "Nothing is recorded yet: everyone is as their card or their player says."
  zh: "还没有任何记录：每个人都还是角色卡或玩家描述的样子。"
subject:
  en: "【{name}】"
  zh: "【{name}】"
sheet_line:
  en: "• {domain} — {facts}"
  zh: "• {domain} — {facts}"
sheet_fact:
  en: "{text}{left}"
  zh: "{text}{left}"
secret:
  en: "{text} 🔒"
  zh: "{text} 🔒"
seeming:
  en: "{text} 🔒 (the table sees {seen})"
  zh: "{text} 🔒（大家看到的是 {seen}）"
turns_left:
  en: " (turns left: {count})"
  zh: "（还剩 {count} 回合）"
revision_explained:
  en: "rev {revision}. The revision goes up by one with each commit on this branch; it does not count events."
  zh: "rev {revision}。当前分支每成功提交一次，版本号加一；它不是事件数量。"
provenance:
  en: "• {path} = {value} · rev {revision} · {how} · {quotes} · {commit}"
  zh: "• {path} = {value} · rev {revision} · {how} · {quotes} · {commit}"
by_inline:
  en: "applied by the rules{name}"
  zh: "按规则自动生效{name}"
by_sidecar:
  en: "applied by the rules (sidecar){name}"
  zh: "按规则自动生效（sidecar）{name}"
by_repair:
  en: "repaired by {name}"
  zh: "由 {name} 修复"
by_review_accept:
  en: "approved by {name}"
  zh: "由 {name} 批准"
by_manual:
  en: "written by {name}"
  zh: "由 {name} 写入"
by_correction:
  en: "corrected by {name}"
  zh: "由 {name} 更正"
no_quote:
  en: "no quote"
  zh: "无引文"
newest_events:
  en: "Events (the newest {shown} of {total}):"
  zh: "事件（共 {total} 条，显示最新 {shown} 条）："
newest_memories:
  en: "Memories (the newest {shown} of {total}):"
  zh: "记忆（共 {total} 条，显示最新 {shown} 条）："
status:
  en: "rev {revision} (one for each commit) · events: {events} · changes: {changes} · memories: {memories} · uncertainties: {uncertainties}"
  zh: "rev {revision}（每次提交加一）· {events} 事件 · {changes} 状态变化 · {memories} 记忆 · {uncertainties} 存疑"
status_pending:
  en: "Waiting for review: {count}"
  zh: "等待管理员确认：{count} 项"
status_unsynced:
  en: "Turns whose facts were not recorded (/rp turn repair): {turns}"
  zh: "事实没能记下的回合（/rp turn repair）：{turns}"
status_off:
  en: "The model records no facts here; moderators can write them."
  zh: "这里的模型不记录事实，可由管理员手动记录。"
status_checkpoint:
  en: "Checkpoint: rev {revision}"
  zh: "检查点：rev {revision}"
status_assets_changed:
  en: "Checkpoint: rev {revision}; edited since: {assets}"
  zh: "检查点：rev {revision}；此后修改过：{assets}"
status_damaged:
  en: "Damaged checkpoints were skipped, and nothing was lost (entries {entries})."
  zh: "已跳过损坏的检查点，没有丢失内容（条目 {entries}）。"
coverage:
  en: "Finalized with the reply: {called} of {offered} ({share}) · sidecars: {sidecar} · incomplete: {incomplete} · finalized-rejected: {rejected} · repairs: {repairs}"
  zh: "随回复提交：{called}/{offered}（{share}）· sidecar {sidecar} 次 · incomplete {incomplete} · finalized-rejected {rejected} · 修复 {repairs} 次"
audit_line:
  en: "turn {turn} · {source} · {status} · tool calls: {calls}{missed} · written {written}, pending {pending}, refused {refused} · {model} · {milliseconds} ms"
  zh: "第 {turn} 回合 · {source} · {status} · 工具调用 {calls} 次{missed} · 写入 {written}，待审 {pending}，被拒 {refused} · {model} · {milliseconds} ms"
missed:
  en: " (missed)"
  zh: "（漏调）"
written:
  en: "Recorded: {what}"
  zh: "已记下：{what}"
unknown_id:
  en: "This branch has no “{id}”, so nothing was written. /rp inspect state shows the ids."
  zh: "当前分支没有“{id}”，没有写入任何内容。用 /rp inspect state 查看 id。"
nothing_to_correct:
  en: "Nothing is recorded at {path}. Use /rp state set, or name the commit as correctsCommitId."
  zh: "{path} 没有记录。请改用 /rp state set，或用 correctsCommitId 指定要更正的提交。"
checkpointed:
  en: "Checkpoint saved after turn {turn}."
  zh: "已在第 {turn} 回合之后建立检查点。"
archived:
  en: "Archived. Events: {events}, memories: {memories}, repeats left out: {repeats}. Nothing was deleted."
  zh: "已归档 {events} 条事件、{memories} 条记忆，略去 {repeats} 条重复。没有删除任何内容。"
nothing_to_repair:
  en: "No turn is open to repair. To add a fact, use /rp state set, /rp event add or /rp memory add."
  zh: "没有可修复的回合。要补录请用 /rp state set、/rp event add 或 /rp memory add。"
repair:
  en: "The facts of turn {turn} were not recorded. Its text is below, and then a command to fill in: replace the kind, the summary and the quote. A quote that will pass: {quote}"
  zh: "第 {turn} 回合的事实没有记下。下面是它的原文和一条命令骨架，请替换 kind、summary 和 quote。可用的引文：{quote}"
repair_button:
  en: "Repair…"
  zh: "修复……"
empty_repair:
  en: "That proposal would write nothing new, so the turn is still open. Give it an event, a change or a memory."
  zh: "这份提案不会写入任何新内容，该回合仍可修复。请至少写一条事件、状态变化或记忆。"
repaired:
  en: "Repaired: {counts}"
  zh: "已补记：{counts}"
repair_spent:
  en: "The repair is spent. Add the rest with /rp state set, /rp event add or /rp memory add."
  zh: "修复机会已用掉。其余内容请用 /rp state set、/rp event add 或 /rp memory add 补录。"
repair_pending:
  en: "Nothing is written yet. Waiting for review: {count}. If all are rejected, the turn can be repaired again."
  zh: "尚未写入任何内容，{count} 项待审。如果全部被拒绝，该回合可以重新修复。"
repair_failed:
  en: "Nothing was written, and the turn can still be repaired:"
  zh: "没有写入任何内容，该回合仍可修复："
nothing_recorded:
  en: "✗ Nothing of this turn could be recorded. A moderator can mend that with /rp turn repair."
  zh: "✗ 这个回合的内容都没能记下。管理员可用 /rp turn repair 补记。"
turn_heading:
  en: "Turn {turn}"
  zh: "第 {turn} 回合"
turn_empty:
  en: "Turn {turn} recorded nothing for you to read."
  zh: "第 {turn} 回合没有可供你查看的记录。"
waiting:
  en: "• Waiting for a moderator: {what}"
  zh: "• 等待管理员确认：{what}"
not_recorded:
  en: "• Not recorded: {reason}"
  zh: "• 没有记下：{reason}"
because_of_schema:
  en: "something that could not be read"
  zh: "一项无法读懂的内容"
because_of_evidence:
  en: "something that the turn's words do not bear out"
  zh: "一项在本回合原文里找不到依据的内容"
because_of_permission:
  en: "something that no sheet holds"
  zh: "一项不属于任何角色卡的内容"
because_of_conflict:
  en: "something that does not fit how things stand"
  zh: "一项与现状不符的内容"
status_recorded:
  en: "Recorded: {events} · {changes} · {memories}"
  zh: "已记下：{events} · {changes} · {memories}"
repair_waits:
  en: "The repair of turn {turn} waits for review: see /rp review list. If all of it is rejected, the turn can be repaired again."
  zh: "第 {turn} 回合的修复正在等待审批，见 /rp review list。若全部被拒绝，该回合可以重新修复。"
last_output:
  en: "{name}'s last structured output: {value}"
  zh: "{name}最近一次的结构化输出：{value}"
whole_record:
  en: "/rp inspect state 1 lists every commit, the newest first."
  zh: "/rp inspect state 1 可列出全部提交，最新的在前。"
history_commit:
  en: "rev {revision} · {how} · {id}"
  zh: "rev {revision} · {how} · {id}"
history_turn:
  en: "Turn {turn}"
  zh: "第 {turn} 回合"
history_empty:
  en: "Page {page} has no commits."
  zh: "第 {page} 页没有提交。"
history_more:
  en: "Earlier: /rp inspect state {page}"
  zh: "更早的记录：/rp inspect state {page}"
