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
  en: "left out, as maxEntries was reached"
  zh: "未发送：已达到 maxEntries"
over_budget:
  en: "left out, as it does not fit the budget"
  zh: "未发送：超出预算"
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
