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
  en: "Decide with /rp review accept {number} or /rp review reject {number} (“all” takes every item), or mend one with /rp review amend {number}."
  zh: "用 /rp review accept {number} 或 /rp review reject {number} 处理（序号写“全部”可批量处理），用 /rp review amend {number} 修改。"
how_to_react:
  en: "React with 👍 or ❌, or quote this with “accept” or “reject”; “accept {number}” decides one, and /rp review amend {number} mends it."
  zh: "贴 👍 或 ❌，或引用本条回复“同意”“拒绝”；“同意 {number}”只处理一项，/rp review amend {number} 可修改。"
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
  en: "✅ Accepted by {name}"
  zh: "✅ {name} 已同意"
rejected_by:
  en: "❌ Rejected by {name}"
  zh: "❌ {name} 已拒绝"
already_decided:
  en: "That was already decided, and nothing changed. {verdict}"
  zh: "这一项已经处理过，未作改动。{verdict}"
none_on_notice:
  en: "Those were already decided, or are not waiting on the current branch. Nothing changed."
  zh: "这几项已经处理过，或已不在当前的故事里。未作改动。"
not_on_this_branch:
  en: "That is not waiting on the current branch of this story, so nothing changed. /rp review list shows what is."
  zh: "这一项已不在当前的故事里，未作改动。用 /rp review list 查看还有哪些待确认。"
cannot_accept_no_amount:
  en: "“{what}” has no clear amount. Nothing changed: amend it or reject it."
  zh: "“{what}”的数目不明确。未作改动：请修改或拒绝它。"
cannot_accept_too_little:
  en: "“{what}” is more than the payer has ({now}). Nothing changed: amend it or reject it."
  zh: "“{what}”超出了付款方现有的数目（{now}）。未作改动：请修改或拒绝它。"
cannot_accept_out_of_date:
  en: "“{what}” is out of date, as the value is now {now}. Nothing changed: amend it or reject it."
  zh: "“{what}”已过时，现在是 {now}。未作改动：请修改或拒绝它。"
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
  en: "Name one item or one risk at a time, or use “all”. Nothing changed. A reply to a notice can name several."
  zh: "这条命令一次只处理一项或一个风险等级，或者写“全部”。未作改动。要一次处理几项，可以引用那条通知回复“同意 1 2”。"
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
  en: "“{what}” was amended after the preview, and is still waiting."
  zh: "“{what}”在预览之后被修改过，仍在等待。"
left:
  en: "Still waiting: {count}"
  zh: "还有 {count} 项待审。"
amended:
  en: "Amended, and still waiting for a decision:"
  zh: "已修改，仍需同意或拒绝："
channel_unusable:
  en: "A review card could not be posted in the review channel. Moderators can use /rp review list, and should check the bot's permissions there."
  zh: "待审卡片没能发到审批频道。管理员可用 /rp review list 查看，并请检查机器人在那里的权限。"
indented:
  en: "  {line}"
  zh: "  {line}"
bullet:
  en: "• {what}"
  zh: "• {what}"
recorded:
  en: "{changes}"
  zh: "已记下：{changes}"
waiting:
  en: "Waiting for a moderator"
  zh: "等待管理员确认"
item:
  en: "{number}. {what}"
  zh: "{number}. {what}"
weighty_item:
  en: "{number}. ❗ {what}"
  zh: "{number}.【重要】{what}"
a_secret:
  en: "🔒 a secret"
  zh: "🔒 一项秘密"
grounds:
  en: "“{quote}” — {speaker}"
  zh: "“{quote}”——{speaker}"
doubt_quote:
  en: "Part of what it quotes was never said."
  zh: "它引用的话有一部分没有人说过。"
doubt_short:
  en: "That is more than the payer is known to have."
  zh: "这超出了付款方已知的数目。"
doubt_uneven:
  en: "What is given and what is received differ."
  zh: "付出的和收到的数目不一致。"
doubt_moved:
  en: "The amount on the sheet is not what the model had in mind."
  zh: "角色卡上的数目和模型以为的不一样。"
doubt_whole:
  en: "No amount was named, so this is all of it. Amend it if less was meant."
  zh: "没有写明数目，所以按全部计算。如果没有这么多，请修改。"
doubt_total:
  en: "The number was read as what is left, and may have meant what is paid."
  zh: "这个数字按剩余的总数计算，但它也可能指付出的数目。"
doubt_half:
  en: "Only one side was recorded clearly. The other is made to match it."
  zh: "只有一方记得清楚，另一方是照着补上的。"
doubt_unpaid:
  en: "Nobody is recorded as giving this. If someone did, amend it to name the payer."
  zh: "没有记下是谁给的。如果有人付出，请修改并写明付款方。"
doubt_twice:
  en: "This may be the same payment, told twice."
  zh: "这可能是同一笔往来被记了两次。"
no_amount:
  en: "The amount is not clear. Amend or reject it."
  zh: "数目不明确。请修改或拒绝。"
too_little:
  en: "That is more than the payer has. Amend or reject it."
  zh: "这超出了付款方现有的数目。请修改或拒绝。"
was_amended:
  en: "Amended by a moderator."
  zh: "管理员修改过。"
proposed_as:
  en: "Proposed as: {what}"
  zh: "原提案：{what}"
out_of_date:
  en: "Out of date: this has changed since. Amend or reject it."
  zh: "已过时：这一项后来变过。请修改或拒绝。"
open_by_button:
  en: "Moderators can open it privately with its button."
  zh: "管理员可点对应的按钮私下查看。"
open_by_command:
  en: "Moderators can read it privately with /rp review list."
  zh: "管理员可用 /rp review list 私下查看。"
accepted:
  en: "✅ Accepted by {name}: {what}"
  zh: "✅ {name} 已同意：{what}"
rejected:
  en: "❌ Rejected by {name}: {what}"
  zh: "❌ {name} 已拒绝：{what}"
accepted_many:
  en: "✅ Accepted by {name}: {count} items"
  zh: "✅ {name} 已同意 {count} 项"
rejected_many:
  en: "❌ Rejected by {name}: {count} items"
  zh: "❌ {name} 已拒绝 {count} 项"
more_failed:
  en: "…and {count} more could not be decided. /rp review list says why."
  zh: "……另有 {count} 项未能处理，原因见 /rp review list。"
unclear_verdict:
  en: "It is not clear which items are meant, so nothing changed. Write it as “accept {number}”, or “accept {number}, reject the rest”."
  zh: "没看明白要处理哪几项，未作改动。请写成“同意 {number}”，或“同意 {number}，其余拒绝”。"
queue_full:
  en: "✗ Part of this turn was not recorded, as no more than {most} items can wait for a moderator. Deciding some makes room: /rp review list"
  zh: "✗ 待审项最多 {most} 项，本回合有内容没能记下。处理一些即可腾出位置：/rp review list"
rewound:
  en: "↩ The story was rewound past this turn, so nothing of it waits any longer."
  zh: "↩ 故事已回退到这个回合之前，它的待审内容不再生效。"
reminder:
  en: "🕯 From earlier turns, still waiting for a moderator: {count}. /rp review list shows them, whenever it suits."
  zh: "🕯 之前的回合还有 {count} 项等待管理员确认，方便时可用 /rp review list 查看。"
roll_made:
  en: "🎲 {attempt}: {total} on {dice}, needing {target} ✓"
  zh: "🎲 {attempt}：{dice} 掷出 {total}，需要 {target} ✓"
roll_missed:
  en: "🎲 {attempt}: {total} on {dice}, needing {target} ✗"
  zh: "🎲 {attempt}：{dice} 掷出 {total}，需要 {target} ✗"
done:
  en: "Done."
  zh: "已处理。"
button_accept_all:
  en: "Accept all"
  zh: "全部同意"
button_reject_all:
  en: "Reject all"
  zh: "全部拒绝"
button_item:
  en: "Item {number}"
  zh: "第 {number} 项"
button_secret:
  en: "🔒 Open {number}"
  zh: "🔒 查看 {number}"
how_to_amend:
  en: "Type the new value after it, as in /rp review amend {number} 3. For a number, +3 and -3 are amounts and =3 is a total. JSON can also change op, subject, payer, to, field, from and durability."
  zh: "在后面写上新的内容，例如 /rp review amend {number} 3。对数字，+3、-3 表示增减，=3 表示总数。用 JSON 还可以修改 op、subject、payer、to、field、from 和 durability。"
secrets:
  en: "🔒 {count} secrets"
  zh: "🔒 {count} 项秘密"
