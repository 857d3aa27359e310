# Rewinding, and a channel's stories.
no_turn:
  en: "There is no turn to rewind yet."
  zh: "还没有可以回退的回合。"
not_yours:
  en: "Only a moderator can rewind a turn that answered someone else, or several players."
  zh: "上一回合回应的是别人或多位玩家，只有管理员可以回退。"
decided:
  en: "A moderator has decided on this turn's changes or rewritten it, so only a moderator can rewind it."
  zh: "管理员已经审批或改写过这个回合，只有管理员可以回退。"
old_buttons:
  en: "That is no longer the last turn, so nothing changed. A moderator can go back with /rp tree."
  zh: "这已经不是最新的回合，未作改动。管理员可用 /rp tree 回到过去。"
is_off:
  en: "Play is off here. /rp use {id} turns it on."
  zh: "这里已停用。用 /rp use {id} 重新启用。"
question_deleted:
  en: "The message that this reply answered has been deleted. Use /rp undo, and say something new."
  zh: "这条回复所回应的消息已被删除。请用 /rp undo，然后重新发言。"
retrying:
  en: "Writing it again…"
  zh: "正在重写……"
continuing:
  en: "Going on…"
  zh: "正在续写……"
redo_failed:
  en: "{name} cannot write just now, so the reply stays as it was. (Moderators: /rp inspect model)"
  zh: "{name}暂时无法生成，回复保持原样。（管理员可用 /rp inspect model 查看原因）"
no_sibling:
  en: "Give a number from 1 to {count}, or next or previous."
  zh: "请写 1 到 {count} 之间的编号，或“上一个”“下一个”。"
only_reply:
  en: "This turn has only one reply. /rp retry writes another."
  zh: "这个回合只有一条回复。用 /rp retry 再生成一条。"
swiped:
  en: "Reply {number} of {count}."
  zh: "第 {number} 条回复，共 {count} 条。"
undone:
  en: "Turn {turn} is undone, with all that came of it. /rp tree still has it."
  zh: "已撤销第 {turn} 回合及其带来的一切。它仍保留在 /rp tree 里。"
took_back:
  en: "The unanswered message is taken back."
  zh: "已撤回尚未得到回复的消息。"
edited:
  en: "Rewritten, as reply {number}. Facts dropped because their quotes are gone: {dropped}."
  zh: "已改写为第 {number} 条回复。因引文消失而去掉的事实：{dropped} 项。"
skipped:
  en: "A moderator's change does not hold on this branch, and is set aside until it does: {what}"
  zh: "管理员的一项改动在这个分支上不成立，暂时搁置：{what}"
evidence_edited:
  en: "⚠ For moderators: {name} edited a message, and recorded facts quote words that are gone ({count}). The facts stand; see /rp inspect state, and /rp state correct to change them."
  zh: "⚠ 请管理员注意：{name} 修改了一条消息，有 {count} 项记录引用的原话已不存在。记录仍然有效；可用 /rp inspect state 查看，用 /rp state correct 更正。"
evidence_deleted:
  en: "⚠ For moderators: {name} deleted a message that recorded facts quote ({count}). The facts stand; see /rp inspect state, and /rp state correct to change them."
  zh: "⚠ 请管理员注意：{name} 删除或撤回了一条消息，有 {count} 项记录引用了它。记录仍然有效；可用 /rp inspect state 查看，用 /rp state correct 更正。"
no_place:
  en: "This story has no place “{number}”. /rp tree shows the numbers."
  zh: "这个故事里没有“{number}”这个位置。用 /rp tree 查看编号。"
start:
  en: "the beginning"
  zh: "故事开头"
row:
  en: "○ {number} · turn {turn} · {excerpt}"
  zh: "○ {number} · 第 {turn} 回合 · {excerpt}"
here:
  en: "● {number} · turn {turn} · {excerpt} ← here"
  zh: "● {number} · 第 {turn} 回合 · {excerpt} ← 当前"
aside:
  en: "├─ {number} · turn {turn} · {excerpt}"
  zh: "├─ {number} · 第 {turn} 回合 · {excerpt}"
earlier:
  en: "⋮ earlier: /rp tree page {page} (of {pages})"
  zh: "⋮ 更早：/rp tree page {page}（共 {pages} 页）"
how_to_move:
  en: "/rp tree <number> goes there. ├─ is another branch."
  zh: "用 /rp tree <编号> 跳转；├─ 表示另一条分支。"
moved:
  en: "The story is now at {number}, after turn {turn}. Last said: {last}"
  zh: "故事已跳到位置 {number}，即第 {turn} 回合之后。最后一句：{last}"
story:
  en: "{number}. {title} · {lead} · {id}{parent}{damaged}{current}"
  zh: "{number}. {title} · {lead} · {id}{parent}{damaged}{current}"
story_elsewhere:
  en: "↳ {title} · {lead} · {id}{parent}{damaged} · in its own thread"
  zh: "↳ {title} · {lead} · {id}{parent}{damaged} · 在单独的子区里"
parent:
  en: " · from {id} at {place}"
  zh: " · 分自 {id} 的位置 {place}"
current:
  en: " ← playing"
  zh: " ← 当前"
damaged:
  en: " · ⚠ damaged"
  zh: " · ⚠ 已损坏"
unreadable:
  en: "⚠ damaged"
  zh: "⚠ 已损坏"
earlier_stories:
  en: "⋮ earlier: /rp story list {page} (of {pages} pages)"
  zh: "⋮ 更早：/rp story list {page}（共 {pages} 页）"
sized:
  en: "{story} · {mib} MiB"
  zh: "{story} · {mib} MiB"
storage:
  en: "The stories here take {used} of {most} MiB. /rp story delete <number> makes room."
  zh: "这里的故事已占用 {used}/{most} MiB。/rp story delete <序号> 可以腾出空间。"
about_to_delete:
  en: "This deletes the story {title} for good, with all its branches. Its forks and clones stay. To keep a copy, export it first."
  zh: "这会永久删除故事 {title} 及其全部分支，它的分叉和克隆会保留。如需留底，请先导出。"
delete_button:
  en: "Delete"
  zh: "删除"
story_deleted:
  en: "The story {title} is deleted."
  zh: "故事 {title} 已删除。"
in_play:
  en: "“{title}” is being played here, so it is not deleted. First leave it with /rp story new or /rp story resume, or stop play with /rp off."
  zh: "“{title}”正在这里进行，不能删除。请先用 /rp story new 或 /rp story resume 换一个故事，或用 /rp off 停用。"
deleted_here:
  en: "A moderator has deleted “{title}”, the story that was played here. /rp use <persona> starts another."
  zh: "管理员删除了这里的故事“{title}”。用 /rp use <角色> 可以开始新故事。"
how_to_resume:
  en: "/rp story resume <number> goes on with one."
  zh: "用 /rp story resume <序号> 继续其中一个。"
no_story:
  en: "This channel has no story “{story}”. /rp story list shows them."
  zh: "这里没有“{story}”这个故事。用 /rp story list 查看。"
played_elsewhere:
  en: "“{title}” is played in its own thread. Go there to go on with it."
  zh: "“{title}”在单独的子区里进行，请到那里继续。"
ambiguous_story:
  en: "Several stories are called “{story}”. Use its number or id from /rp story list."
  zh: "有多个故事叫“{story}”。请改用 /rp story list 里的序号或 ID。"
resumed:
  en: "The story goes on: {title}"
  zh: "继续故事：{title}"
fork_title:
  en: "What if: {title}"
  zh: "如果：{title}"
forked:
  en: "“{title}” has started in a new thread, from place {place}. This story is unchanged."
  zh: "“{title}”已从位置 {place} 起在新的子区开始，这里的故事不受影响。"
forked_here:
  en: "“{title}” goes on here, apart from the story it came from."
  zh: "“{title}”在这里继续，与原来的故事互不影响。"
copied:
  en: "Now playing “{title}”, a copy up to place {place}. /rp story list leads back to the original."
  zh: "现在进行的是副本“{title}”（复制到位置 {place}）。用 /rp story list 可以回到原故事。"
no_more_retries:
  en: "Players may have a reply written again {most} times here, so this one stands. A moderator can still retry it."
  zh: "这里玩家对每条回复最多重试 {most} 次，所以这条回复保持不变。管理员仍然可以重试。"
no_undo:
  en: "Retries are limited here, so only a moderator can undo a turn."
  zh: "这里限制了重试，所以只有管理员可以撤销回合。"
