# Why a lore entry was or was not sent.
hit:
  en: "• {name} ({id}): {cause}; {outcome}"
  zh: "• {name}（{id}）：{cause}；{outcome}"
unmatched:
  en: "• {name} ({id}): {outcome}"
  zh: "• {name}（{id}）：{outcome}"
by_constant:
  en: "constant"
  zh: "常驻条目"
by_keys:
  en: "the talk mentions {keys}"
  zh: "对话提到了 {keys}"
by_recursive:
  en: "another entry mentions {keys}"
  zh: "另一个条目提到了 {keys}"
by_sticky:
  en: "still sticky from an earlier turn"
  zh: "仍处于之前触发的黏性期"
by_forced:
  en: "it has @@activate"
  zh: "带有 @@activate"
by_called:
  en: "a template activated it"
  zh: "由模板激活"
not_run:
  en: "left out, as its template did not run: {detail}"
  zh: "未发送，它的模板没有运行：{detail}"
not_for_model:
  en: "not sent, as it holds initial variables, or a page for a browser"
  zh: "未发送：它是初始变量，或是给浏览器看的页面"
included:
  en: "sent"
  zh: "已发送"
disabled:
  en: "not sent, as it is disabled"
  zh: "未发送：条目已停用"
no_key:
  en: "not sent, as none of its keys ({keys}) is in the last {detail} messages or in an entry that fired. Keys match whole words unless set otherwise"
  zh: "未发送：最近 {detail} 条消息和已触发的条目里都没有它的关键词（{keys}）。除非另行设置，关键词按整词匹配"
slow_pattern:
  en: "not sent, as its pattern ({keys}) ran out of time. Simplify it"
  zh: "未发送：它的正则（{keys}）匹配超时，请简化"
secondary:
  en: "left out, as the condition on its secondary keys ({detail}) does not hold"
  zh: "未发送：次要关键词（{detail}）的条件不成立"
other_trigger:
  en: "left out, as its triggers do not include this kind of reply"
  zh: "未发送：它的 triggers 不包括这类回复"
other_character:
  en: "left out, as its character filter excludes this persona"
  zh: "未发送：它的角色过滤排除了这个角色"
suppressed:
  en: "left out, as it has @@dont_activate"
  zh: "未发送：带有 @@dont_activate"
delayed:
  en: "left out, as it is delayed for {detail} more messages"
  zh: "未发送：还要延迟 {detail} 条消息"
cooling_down:
  en: "left out, as it is cooling down for {detail} more messages"
  zh: "未发送：还要冷却 {detail} 条消息"
awaits_recursion:
  en: "left out, as it waits for a recursion that did not come"
  zh: "未发送：它只在递归中触发，而递归没有进行到这一步"
no_recursion:
  en: "left out, as other entries may not fire it"
  zh: "未发送：它不允许被其他条目触发"
lost_group:
  en: "left out, as {detail} won its group"
  zh: "未发送：同组的 {detail} 胜出"
lost_roll:
  en: "left out, as it lost its {detail}% roll"
  zh: "未发送：{detail}% 的概率没有命中"
max_entries:
  en: "left out, as maxEntries was reached. {detail}"
  zh: "未发送：已达到 maxEntries。{detail}"
over_budget:
  en: "left out, as it does not fit the budget. {detail}"
  zh: "未发送：超出预算。{detail}"
same_id:
  en: "left out, as a better match has the same id"
  zh: "未发送：另一个同 id 的条目更匹配"
empty:
  en: "left out, as it is empty"
  zh: "未发送：内容为空"
how_to_ask:
  en: "For an entry that is not listed: /rp inspect world <its name>"
  zh: "想了解没有列出的条目：/rp inspect world <条目名>"
no_entry:
  en: "No world of this story has an entry “{name}”.{hint}"
  zh: "这个故事的世界里没有名为“{name}”的条目。{hint}"
no_outlet:
  en: "left out, as nothing in the prompt has {{{{outlet::{detail}}}}}"
  zh: "未发送：提示词里没有 {{{{outlet::{detail}}}}}"
more:
  en: "…and {count} more."
  zh: "……还有 {count} 条。"
dropped_by_context:
  en: "The model's context of {context} tokens has no room for this lore (about {size} tokens): {names}. {remedy}"
  zh: "模型的上下文只有 {context} 个 token，放不下这些设定（约 {size} 个 token）：{names}。{remedy}"
dropped_by_share:
  en: "This lore is left out, as it is past the book's share of the prompt: {names}. {remedy}"
  zh: "这些设定超出了世界书在提示词中的份额，不会发送：{names}。{remedy}"
dropped_by_card:
  en: "This lore is left out by the card's budgets: {names}. {remedy}"
  zh: "这些设定超出了角色卡的预算，不会发送：{names}。{remedy}"
raise_context:
  en: "The operator can raise model.context_tokens, or a moderator can shorten entries or turn some off."
  zh: "可请机器人主人调高 model.context_tokens，或由管理员精简、停用一些条目。"
raise_context_to:
  en: "The operator can raise model.context_tokens in talekeep.yaml to {tokens}, if the model takes that many. Or shorten entries, or turn some off, with /rp library edit."
  zh: "如果模型支持，可请机器人主人把 talekeep.yaml 里的 model.context_tokens 调到 {tokens}；也可用 /rp 库 编辑 精简或停用一些条目。"
raise_share:
  en: "To give the book more: /rp library edit {id} budgetPercent 100"
  zh: "调高份额：/rp 库 编辑 {id} 预算 100"
raise_card:
  en: "Raise maxEntries, worldEntries or contextTotal under budgets in the card's file."
  zh: "请在角色卡文件的 budgets 下调高 maxEntries、worldEntries 或 contextTotal。"
others:
  en: "and {count} more"
  zh: "以及另外 {count} 条"
unnamed:
  en: "{count} of its entries"
  zh: "{count} 个条目"
settings:
  en: "The settings of {name}. To change one: /rp library edit {id} budgetPercent 50. A lone - restores its default."
  zh: "{name} 的设置。修改方法：/rp 库 编辑 {id} 预算 50。只写一个 - 则恢复默认。"
setting:
  en: "• {field}: {value}"
  zh: "• {field}：{value}"
of_the_persona:
  en: "as the persona's"
  zh: "跟随角色"
no_setting:
  en: "A world has no such setting. It has: {fields}."
  zh: "世界没有这项设置。可用的有：{fields}。"
needs_flag:
  en: "{field} takes yes or no, so nothing was changed."
  zh: "{field} 只能填“是”或“否”，因此没有做任何修改。"
needs_number:
  en: "{field} takes a whole number from {least} to {most}, so nothing was changed."
  zh: "{field} 只能填 {least} 到 {most} 的整数，因此没有做任何修改。"
only_for_books:
  en: "budgetPercent is for imported books. This world keeps to the budgets on the persona's card."
  zh: "budgetPercent 只适用于导入的世界书。这个世界遵循角色卡上的 budgets。"
unless_linked:
  en: "If the book is attached to a story, and is no card's own: {warning}"
  zh: "如果这本世界书是附加到故事的，而不是角色卡自带或关联的：{warning}"
