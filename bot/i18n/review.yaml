line:
  en: "[{risk}] {what} · {quote}"
  zh: "[{risk}] {what} · {quote}"
numbered:
  en: "{number}. {line}"
  zh: "{number}. {line}"
reason:
  en: "  Reason: {reason}"
  zh: "  理由：{reason}"
amended_from:
  en: "  Amended. Proposed as: {what}"
  zh: "  已修改，原提案：{what}"
facts:
  en: "  Quoting {speaker} · confidence {confidence} · turn {turn} · #{alias}"
  zh: "  引自 {speaker} · 置信度 {confidence} · 第 {turn} 回合 · #{alias}"
linked:
  en: "{facts} · {link}"
  zh: "{facts} · {link}"
heading:
  en: "⚠ Waiting for a moderator: {count}"
  zh: "⚠ {count} 项等待管理员确认"
unlisted:
  en: "…and {count} newer, which are listed once these are decided."
  zh: "……还有 {count} 项较新的，处理完以上各项后会列出。"
how_to_decide:
  en: "Decide with /rp review accept {number} or /rp review reject {number}; “all” takes every item."
  zh: "同意请用 /rp review accept {number}，拒绝请用 /rp review reject {number}；把序号换成 all 可批量处理。"
how_to_react:
  en: "React with 👍 or ❌ to decide all of these, or quote this with “accept” or “reject” (“accept {number}” for one), or use /rp review accept {number}."
  zh: "贴 👍 或 ❌ 表情可决定以上全部；也可以引用本消息回复“同意”或“拒绝”（“同意 {number}”只处理一项），或输入 /rp 同意 {number}。"
button_accept:
  en: "Accept"
  zh: "同意"
button_reject:
  en: "Reject"
  zh: "拒绝"
button_amend:
  en: "Amend"
  zh: "修改"
button_confirm:
  en: "Confirm"
  zh: "确认"
accepted_by:
  en: "✅ Accepted by {name}{revision}"
  zh: "✅ {name} 已同意{revision}"
rejected_by:
  en: "❌ Rejected by {name}{revision}"
  zh: "❌ {name} 已拒绝{revision}"
decided:
  en: "{verdict}: {line}"
  zh: "{verdict}：{line}"
already_decided:
  en: "#{alias} was already decided, and nothing changed. {verdict}"
  zh: "#{alias} 已经处理过，未作改动。{verdict}"
not_on_this_branch:
  en: "#{alias} is not pending on the current branch of this story, so nothing changed. /rp review list shows what is."
  zh: "#{alias} 不在当前故事分支的待审队列里，未作改动。用 /rp review list 查看队列。"
stale:
  en: "#{alias} ({what}) no longer applies, as the value is now {now}. Nothing changed: amend its “from”, or reject it."
  zh: "#{alias}（{what}）已不再成立，当前的值是 {now}。未作改动：请修改它的“from”，或拒绝它。"
none:
  en: "Nothing is waiting for review."
  zh: "没有待审项。"
none_at_risk:
  en: "Nothing of {risk} risk is waiting."
  zh: "没有风险等级为 {risk} 的待审项。"
unknown:
  en: "No item is “{ref}”. /rp review list shows the numbers."
  zh: "没有“{ref}”这一项。用 /rp review list 查看序号。"
ambiguous:
  en: "“{ref}” could be {aliases}. Type more of it."
  zh: "“{ref}”可能是 {aliases}。请多写几位。"
unknown_option:
  en: "“{option}” is not an option. There are --yes, --risk=medium and --risk=high."
  zh: "没有“{option}”这个选项。可用的有 --yes、--risk=medium 和 --risk=high。"
mixed:
  en: "Name one item, or use “all” and --risk, but not both. Nothing changed."
  zh: "单个待审项不能和“all”或 --risk 混用。未作改动。"
surplus:
  en: "Name one item or one risk at a time, or use “all”. Nothing changed."
  zh: "一次只能指定一项或一个风险等级；批量请用“all”。未作改动。"
which:
  en: "Name an item by its number, #alias or id, or use “all”."
  zh: "请用序号、#短别名或 id 指定一项，或写“all”。"
too_many:
  en: "That is {count} items, and a preview shows at most {most}. Narrow it with --risk, or add --yes to go ahead unseen. Nothing changed."
  zh: "共 {count} 项，而预览最多 {most} 项。请用 --risk 缩小范围，或加上 --yes 不看预览直接执行。未作改动。"
will_accept:
  en: "Nothing has changed yet. To be accepted: {count}"
  zh: "尚未改动。将同意以下 {count} 项："
will_reject:
  en: "Nothing has changed yet. To be rejected: {count}"
  zh: "尚未改动。将拒绝以下 {count} 项："
confirm_by_typing:
  en: "To apply exactly these, type /rp review {words}"
  zh: "确认只处理以上各项，请输入 /rp review {words}"
old_preview:
  en: "That preview has been used or replaced, so nothing changed. Run the command again."
  zh: "这份预览已经用过或被取代，未作改动。请重新执行命令。"
changed_since:
  en: "#{alias} was amended after the preview, and is still waiting."
  zh: "#{alias} 在预览之后被修改过，仍在等待。"
left:
  en: "Still waiting: {count}"
  zh: "还有 {count} 项待审。"
amended:
  en: "Amended, and still waiting for a decision:"
  zh: "已修改，仍需同意或拒绝："
not_a_change:
  en: "Only a state change can be amended. Reject this one, and write your own with /rp event add or /rp memory add."
  zh: "只有状态变化可以修改。请拒绝这一项，再用 /rp event add 或 /rp memory add 自己写。"
channel_unusable:
  en: "A review card could not be posted in the review channel. Moderators can use /rp review list, and should check the bot's permissions there."
  zh: "待审卡片没能发到审批频道。管理员可用 /rp review list 查看，并请检查机器人在那里的权限。"
