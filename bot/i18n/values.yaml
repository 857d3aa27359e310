# A card's MVU values and its variables.
is:
  en: "{what}: {value}"
  zh: "{what}：{value}"
turned:
  en: "{what}: {before} → {after}"
  zh: "{what}：{before} → {after}"
shifted:
  en: "{what} {amount}"
  zh: "{what} {amount}"
shifted_to:
  en: "{what} {amount} ({total})"
  zh: "{what} {amount}（{total}）"
gained:
  en: "{what}: + {value}"
  zh: "{what}：获得 {value}"
lost:
  en: "{what}: − {value}"
  zh: "{what}：失去 {value}"
new:
  en: "{what} (new): {value}"
  zh: "{what}（新增）：{value}"
removed:
  en: "{what} is gone"
  zh: "{what} 已移除"
moved:
  en: "{what} is now {target}"
  zh: "{what} 移至 {target}"
of_card:
  en: "— {name} —"
  zh: "— {name} —"
more:
  en: "…and {count} more"
  zh: "……还有 {count} 项"
others:
  en: "More"
  zh: "其他"
ask_for:
  en: "/rp state vars with one of these names shows it: {names}"
  zh: "用 /rp state vars 加上名称查看：{names}"
none:
  en: "No card here has values to show. /rp state shows what the story has recorded."
  zh: "这里的角色卡没有可显示的变量。用 /rp state 查看故事记下的状态。"
unknown:
  en: "There is no value called “{name}”. /rp state vars shows them all."
  zh: "没有叫“{name}”的变量。用 /rp state vars 查看全部变量。"
ambiguous:
  en: "Nothing was written: several values are called “{name}”. Name one of these: {names}."
  zh: "没有写入任何内容：有多个变量叫“{name}”。请写明是哪一个：{names}。"
no_value:
  en: "Nothing was written: say what “{name}” is to be. Give a value, +3 or -3 for an amount, or - to remove it. For a new member of a group, write its name and then = and the value."
  zh: "没有写入任何内容：请写明“{name}”的值。可以写一个值，用 +3、-3 增减，或用 - 删除。要在一组里新增一项，请写“名称 = 值”。"
no_room:
  en: "Nothing was written: the value is too long, or the card has too many variables. Shorten it, or delete one with -."
  zh: "没有写入任何内容：值太长，或变量太多。请缩短，或用 - 删除一些变量。"
unchanged:
  en: "“{name}” has that value already."
  zh: "“{name}”已经是这个值了。"
heading:
  en: "Values"
  zh: "变量"
how_to_see:
  en: "This card keeps values of its own: /rp state vars shows its status."
  zh: "这张卡有自己的变量：可用 /rp state vars 查看状态栏。"
no_initial_values:
  en: "It asks the model to update variables, but has no [initvar] entry. If its lorebook is a separate file, import that too and attach it with /rp story world."
  zh: "它要求模型更新变量，却没有 [initvar] 条目。如果世界书是单独的文件，请一并导入，并用 /rp story world 挂上。"
unreadable:
  en: "Its initial values (“{name}”) cannot be read at line {line}, so it starts without them. Mend that entry's YAML or JSON."
  zh: "它的初始变量（“{name}”）第 {line} 行无法读取，因此开局没有变量。请修正该条目的 YAML 或 JSON。"
too_large:
  en: "Its initial values (“{name}”) are over {most} characters or nested too deeply, so it starts without them. Shorten that entry."
  zh: "它的初始变量（“{name}”）超过 {most} 个字符或嵌套过深，因此开局没有变量。请缩短该条目。"
